import random
from fractions import Fraction

import pytest

from bounds.kernel.calculus import derivative, mean_value
from bounds.kernel.theorem import RuleError
from bounds.terms.parsing import parse
from bounds.terms.term import REAL, Symbol, Term, number
from tests.finite_spaces import NoValueError, Space, real
from tests.random_terms import n, random_number, random_point, x, y

SMOOTH = ("add", "sub", "mul", "div", "max", "min", "neg", "abs", "whole power", "exp", "log", "pow")
TWELFTHS = [Fraction(k, 12) for k in range(-24, 25)]


def test_the_derivative_matches_difference_quotients_on_both_sides():
    rng, step, compared = random.Random(3), Fraction(1, 10**18), 0
    for _ in range(800):
        function, point = random_number(rng, 3, SMOOTH, (x, x, y, n)), random_point(rng)
        slope, _, smooth = derivative(function, x)
        before, here, after = (Space().world({**point, "x": point["x"] + k * step}) for k in (-1, 0, 1))
        try:
            if not here.value(smooth):
                continue
            value, expected = real(here.value(function)), real(here.value(slope))
        except NoValueError:
            continue
        for side, sign in ((before, -1), (after, 1)):
            quotient = (real(side.value(function)) - value) / real(sign * step)
            assert abs(quotient - expected) <= 1e-9 * (1 + abs(expected)), (function, point)
        compared += expected != 0
    assert compared > 200


@pytest.mark.parametrize(
    ("text", "low", "high", "applies"),
    [
        ("1/x", -1, 1, False),
        ("x^-2", -1, 1, False),
        ("1/x", 0, 1, False),
        ("log(x)", 0, 1, False),
        ("abs(x)", -1, 1, False),
        ("max(x, 0)", -1, 1, False),
        ("min(x, 1/2)", 0, 1, False),
        ("0^x", 0, 1, False),
        ("x^(-1/2)", 0, 1, False),
        ("sqrt(x^2)", -1, 1, False),
        ("0*(1/x)", -1, 1, False),
        ("x", 1, 1, False),
        ("sqrt(x)", 0, 1, True),
        ("abs(x)", 0, 1, True),
        ("1/x", 1, 2, True),
    ],
)
def test_the_mean_value_theorem_does_not_cross_a_pole_or_a_corner(text, low, high, applies):
    conditions, _ = mean_value(parse(text), x, number(low), number(high)).conclusion.args
    assert Space().world(reals=TWELFTHS).holds(conditions) is applies


@pytest.mark.parametrize(("text", "low", "high"), [("x^2", 0, 1), ("sqrt(x)", 0, 1), ("1/x", "1/2", 2)])
def test_the_mean_value_is_taken(text, low, high):
    theorem = mean_value(parse(text), x, parse(str(low)), parse(str(high)))
    assert all(map(Space().world(reals=TWELFTHS).holds, theorem.conclusion.args))
    assert theorem.ledger == {"mean value theorem"}


@pytest.mark.parametrize(
    "text", ["ceil(x)", "x - floor(x)", "[x > 0]", "x if x > 0 else 1", "sum(x for i in range(3))", "E[0](x)"]
)
def test_a_jump_has_no_derivative(text):
    with pytest.raises(RuleError, match="no derivative"):
        mean_value(parse(text), x, number(0), number(2))


@pytest.mark.parametrize("variable", [n, x + 1, Symbol("X", REAL, random=True)(), Term("bound", value=(0, REAL))])
def test_a_derivative_is_in_a_real_variable(variable):
    with pytest.raises(RuleError, match="real variable"):
        derivative(variable * variable, variable)


def test_the_ends_do_not_depend_on_the_variable():
    with pytest.raises(RuleError, match="must not depend"):
        mean_value(x * x, x, x, x + 1)
