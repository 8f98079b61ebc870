"""The library of lemmas. Each is proved from the axioms when it is first used."""

from fractions import Fraction
from functools import cache, lru_cache

from bounds.kernel.axioms import ARITHMETIC, SYMBOLS, axiom
from bounds.kernel.logic import discharge, instantiate
from bounds.kernel.numeric import by_evaluation
from bounds.kernel.smt import Theory
from bounds.kernel.theorem import Theorem
from bounds.prover.steps import by_z3, induction, linearly, replaced, with_values
from bounds.terms.binding import Lambda, opened
from bounds.terms.parsing import parse
from bounds.terms.term import INT, Operand, Term, equal, number, term_of, variable

_VARIABLES = tuple(map(variable, "xyzw"))

# Each statement, then the instances of axioms and of earlier lemmas from which it follows by arithmetic.
LEMMAS: dict[str, tuple[str, ...]] = {
    "exp-equal": ("implies(x == y, exp(x) == exp(y))",),
    "exp-product": ("implies(z == x + y, exp(z) == exp(x)*exp(y))", "exp-sum: x; y", "exp-equal: z; x + y"),
    "exp-zero": ("implies(x == 0, exp(x) == 1)", "exp-product: x; x; x", "exp-positive: x"),
    "exp-times": ("implies(x == exp(z), implies(y == exp(w), x*y == exp(z + w)))", "exp-sum: z; w"),
    "exp-over": (
        "implies(x == exp(z), implies(y == exp(w), x/y == exp(z - w)))",
        *("exp-product: z - w; w; z", "exp-positive: w"),
    ),
    "exp-convex": (
        "exp(x) >= exp(y)*(1 + x - y) and (x == y or exp(x) > exp(y)*(1 + x - y))",
        *("exp-product: y; x - y; x", "exp-zero: x - y", "exp-tangent: x - y", "exp-positive: y"),
    ),
    "exp-increasing": (
        "x < y and exp(x) < exp(y) or x == y and exp(x) == exp(y) or y < x and exp(y) < exp(x)",
        *("exp-convex: x; y", "exp-convex: y; x", "exp-positive: x", "exp-positive: y"),
    ),
    "exp-below-ratio": ("x == 0 or exp(x)*(1 - x) < 1", "exp-convex: 0; x", "exp-zero: 0"),
    "exp-sign": (
        "exp(x) > 0 and (x < 0 and 1 + x < exp(x) < 1 or x == 0 and exp(x) == 1 or x > 0 and exp(x) > 1 + x)",
        *("exp-positive: x", "exp-zero: x", "exp-tangent: x", "exp-below-ratio: x"),
    ),
    "exp-above-tangent": (
        "implies(0 <= z <= exp(y), exp(x) >= z*(1 + x - y))",
        *("exp-convex: x; y", "exp-positive: x"),
    ),
    "exp-below-hyperbola": ("implies(exp(y) <= z, exp(x)*(1 + y - x) <= z)", "exp-convex: y; x"),
    "exp-against-log": (
        "implies(y > 0, x < log(y) and exp(x) < y or x == log(y) and exp(x) == y or x > log(y) and exp(x) > y)",
        *("exp-increasing: x; log(y)", "log-inverse: y"),
    ),
    "log-of-exp": ("implies(x == exp(y), log(x) == y)", "exp-against-log: y; x", "exp-positive: y"),
    "log-increasing": (
        "implies(x > 0 and y > 0, x < y and log(x) < log(y) or x == y and log(x) == log(y)"
        " or y < x and log(y) < log(x))",
        *("exp-against-log: log(x); y", "log-inverse: x"),
    ),
    "log-sign": (
        "implies(x > 0, x < 1 and log(x) < x - 1 or x == 1 and log(x) == 0 or x > 1 and 0 < log(x) < x - 1)",
        *("exp-sign: log(x)", "log-inverse: x"),
    ),
    "log-above-ratio": (
        "implies(x > 0, x == 1 or x*log(x) > x - 1)",
        *("exp-below-ratio: log(x)", "log-inverse: x", "log-sign: x"),
    ),
    "log-product": (
        "implies(x > 0 and y > 0 and z == x*y, log(z) == log(x) + log(y))",
        *("exp-sum: log(x); log(y)", "log-inverse: x", "log-inverse: y", "log-of-exp: z; log(x) + log(y)"),
    ),
    "log-concave": (
        "implies(x > 0 and y > 0, y*(log(x) - log(y)) <= x - y and (x == y or y*(log(x) - log(y)) < x - y))",
        *("exp-convex: log(x); log(y)", "log-inverse: x", "log-inverse: y"),
    ),
    "log-below-tangent": (
        "implies(log(y) <= z, implies(x > 0 and y > 0, y*(log(x) - z) <= x - y))",
        "log-concave: x; y",
    ),
    "log-above-hyperbola": (
        "implies(z <= log(y), implies(x > 0 and y > 0, x*(log(x) - z) >= x - y))",
        "log-concave: y; x",
    ),
    "power-sign": (
        "implies(x > 0, x^y > 0) and implies(x == 0 and y > 0, x^y == 0) and implies(x >= 0 and y == 0, x^y == 1)",
        *("power-positive: x; y", "power-zero: x; y", "exp-sign: y*log(x)"),
    ),
    "power-against-one": (
        "implies(x > 0, (x == 1 or y == 0) and x^y == 1 or (x > 1 and y > 0 or x < 1 and y < 0) and x^y > 1"
        " or (x > 1 and y < 0 or x < 1 and y > 0) and x^y < 1)",
        *("power-positive: x; y", "exp-sign: y*log(x)", "log-sign: x"),
    ),
    "power-sum": (
        "implies((x > 0 or x == 0 and y >= 0 and z >= 0) and w == y + z, x^w == x^y*x^z)",
        *(f"power-{case}: x; {exponent}" for case in ("positive", "zero") for exponent in "yzw"),
        "exp-product: y*log(x); z*log(x); w*log(x)",
    ),
    "power-in-exponent": (
        "implies(y <= z, implies(x >= 1, x^y <= x^z) and implies(0 < x <= 1 or x == 0 and y >= 0, x^z <= x^y))",
        *("power-sum: x; y; z - y; z", "power-against-one: x; z - y", "power-sign: x; y", "power-sign: x; z - y"),
    ),
    "power-in-base": (
        "implies(0 <= x <= y and z >= 0, x^z <= y^z) and implies(0 < x <= y and z <= 0, y^z <= x^z)",
        *("power-positive: x; z", "power-positive: y; z", "power-sign: x; z", "power-sign: y; z"),
        *("log-increasing: x; y", "exp-increasing: z*log(x); z*log(y)"),
    ),
    "power-step-above": (
        "implies((x > 0 or x == 0 and y >= 0) and z == y + 1, x^z == x*x^y)",
        "power-sum: x; y; 1; z",
    ),
    "ordered": ("x <= y or y < x",),  # Cited for two integers, it tells Z3 that they are equal or at least 1 apart.
    "parity": (
        "implies(x == floor(x) and y == x + 1, y == floor(y) and"
        " (x == 2*floor(x/2) and y != 2*floor(y/2) or x != 2*floor(x/2) and y == 2*floor(y/2)))",
        *("floor: y", "floor: x/2", "floor: y/2", "ordered: floor(y); floor(x) + 1"),
        *(
            "ordered: floor(x); 2*floor(x/2) + 1",
            "ordered: floor(y/2); floor(x/2)",
            "ordered: floor(y/2); floor(x/2) + 1",
        ),
    ),
    "power-step": (
        "implies((x > 0 or x == 0 and y >= 0 or x < 0 and y == floor(y)) and z == y + 1, x^z == x*x^y)",
        *("power-step-above: x; y; z", "power-step-above: -x; y; z", "parity: y; z"),
        *("power-negative: x; y", "power-negative: x; z"),
    ),
}


@cache
def _general(name: str) -> Theorem:
    if name in ARITHMETIC:
        return axiom(name)
    statement, *uses = LEMMAS[name]
    cited = [use.split(": ") for use in uses]
    premises = [lemma(source, *map(parse, arguments.split("; "))) for source, arguments in cited]
    return by_z3(parse(statement), premises, Theory.REAL if uses else Theory.LINEAR)


@lru_cache(maxsize=2**12)
def lemma(name: str, *arguments: Operand) -> Theorem:
    """A lemma or an axiom, with the arguments in place of x, y, z and w.

    >>> lemma("log-product", 2, 3, 6)
    ⊢ implies(0 < 2 and 0 < 3 and 6 == 2*3, log(6) == log(2) + log(3))
    """
    return with_values(_general(name), dict(zip(_VARIABLES, map(term_of, arguments), strict=False)))


@lru_cache(maxsize=2**8)
def _general_power_of_power(exponent: Fraction, times: int) -> Theorem:
    x = _VARIABLES[0]
    steps = [lemma("power-sum", x, exponent * n, exponent, exponent * (n + 1)) for n in range(1, times)]
    claim = equal((x**exponent) ** times, x ** (exponent * times))
    return by_z3((x >= 0 if exponent > 0 else x > 0) >> claim, steps, Theory.REAL)


def power_of_power(base: Operand, exponent: Fraction, times: int) -> Theorem:
    """⊢ x >= 0 → (x^exponent)^times == x^(exponent*times). For a negative exponent, x > 0."""
    return with_values(_general_power_of_power(exponent, times), {_VARIABLES[0]: term_of(base)})


@cache
def _general_whole_power(base: int) -> Theorem:
    n = variable("n", INT)
    power, below = base**n, Term("floor", base**n)
    claim = equal(power, below)
    known = [lemma("power-step", base, n, n + 1), wholeness(base * below)]
    step = linearly(claim >> replaced(claim, {n: n + 1}), *known)
    first = by_evaluation(replaced(claim, {n: number(0)}))
    return induction(n, number(0), claim, first, discharge(n >= 0, step))


def whole_power(base: int, exponent: Term) -> Theorem:
    """⊢ n >= 0 → base^n == floor(base^n), for an integer n and a positive base."""
    return with_values(_general_whole_power(base), {variable("n", INT): exponent})


def wholeness(integer: Term) -> Theorem:
    """⊢ n == floor(n)."""
    return linearly(equal(integer, Term("floor", integer)), lemma("floor", integer))


def rounding_law(rounding: Term) -> Theorem:
    """⊢ a floor or a ceiling is within 1 of its argument, on its own side."""
    return lemma("floor" if rounding.op == "floor" else "ceiling", *rounding.args)


def sum_law(name: str, total: Term, stop: Term) -> Theorem:
    """The axiom sum-empty or sum-step for the terms and the start of this sum, with n at `stop`."""
    index, body = opened(total)
    values: dict[str, Term | Lambda] = {"f": Lambda((index,), body), "m": total.args[0], "n": stop}
    return instantiate(axiom(name), {SYMBOLS[symbol]: value for symbol, value in values.items()})
