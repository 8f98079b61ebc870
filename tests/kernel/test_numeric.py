import random
from fractions import Fraction
from itertools import product

import pytest

from bounds.kernel.numeric import by_evaluation, by_intervals
from bounds.kernel.theorem import RuleError
from bounds.terms.binding import substitute
from bounds.terms.parsing import parse
from bounds.terms.term import INT, number, variable
from tests.finite_spaces import Space
from tests.random_terms import SMALL, n, random_formula, x, y


def test_a_true_constant_is_a_theorem():
    theorem = by_evaluation(parse("2.718 < exp(1) < 2.719"))
    assert (theorem.hypotheses, theorem.ledger) == (frozenset(), {"Arb"})


@pytest.mark.parametrize(
    "text", ["exp(1) < 2.718", "1/0 == 1/0", "not log(0) > 0", "x == x", "(1/0)^0 == 1", "not sqrt(2)^2 == 2", "1"]
)
def test_what_is_false_undefined_or_open_is_not(text):
    with pytest.raises(RuleError):
        by_evaluation(parse(text))


def test_a_box_becomes_the_condition():
    assert by_intervals(parse("exp(x) < 3"), {x: (0, 1)}).conclusion is parse("implies(0 <= x <= 1, exp(x) < 3)")


@pytest.mark.parametrize(
    ("text", "box"),
    [
        ("1/x != 0", {x: (-1, 1)}),
        ("(1/x)^0 == 1", {x: (-1, 1)}),
        ("log(x) < 1", {x: (0, 1)}),
        ("not x == 1/2", {x: (0, 1)}),
        ("floor(x) == 0", {x: (0, 1)}),
        ("x^2 > 0", {x: (-1, 1)}),
        ("(-1)^x != 0", {x: (1, 2)}),
        ("x == y", {x: (0, 1), y: (0, 1)}),
        ("x < y", {x: (0, 1)}),
        ("x < 2", {variable("x", INT): (0, 1)}),
        ("x < 2", {x + 0: (0, 1)}),
    ],
)
def test_a_box_hides_no_point(text, box):
    with pytest.raises(RuleError):
        by_intervals(parse(text), box)


def test_what_intervals_show_is_defined_and_true_at_each_point():
    rng, shown = random.Random(6), 0
    for _ in range(600):
        formula = random_formula(rng, 4)
        lows = {x: rng.choice(SMALL), y: rng.choice(SMALL)}
        box = {side: (low, low + rng.choice([0, Fraction(1, 4), 1, 2])) for side, low in lows.items()}
        if n.value in formula.free:
            formula = substitute(formula, {n.value: number(2)})
        try:
            by_intervals(formula, box, rng.choice([8, 64]))
        except RuleError:
            continue
        shown += 1
        for a, b in product(*((low, high, (low + high) / 2, (3 * low + high) / 4) for low, high in box.values())):
            assert Space().world({"x": a, "y": b}).holds(formula), (formula, a, b)
    assert shown > 80
