"""The library of lemmas. Each is proved from the axioms when it is first used."""

from functools import cache, lru_cache

from bounds.kernel.axioms import ARITHMETIC, axiom
from bounds.kernel.logic import instantiate
from bounds.kernel.smt import Theory, by_smt
from bounds.kernel.theorem import Theorem
from bounds.terms.parsing import parse, parse_statement
from bounds.terms.term import Operand, Symbol, term_of

_VARIABLES = tuple(Symbol(name) for name in "xyz")
_WORK = 5_000_000

# Each statement, then the instances of axioms and earlier lemmas from which it follows by polynomial arithmetic.
LEMMAS: dict[str, tuple[str, ...]] = {
    "exp-equal": ("implies(x == y, exp(x) == exp(y))",),
    "log-equal": ("implies(x == y, log(x) == log(y))",),
    "exp-product": ("implies(z == x + y, exp(z) == exp(x)*exp(y))", "exp-sum: x; y", "exp-equal: z; x + y"),
    "exp-zero": ("implies(x == 0, exp(x) == 1)", "exp-product: x; x; x", "exp-positive: x"),
    "exp-above-line": (
        "exp(x) > 0 and (x == 0 and exp(x) == 1 or x != 0 and exp(x) > 1 + x)",
        *("exp-positive: x", "exp-zero: x", "exp-tangent: x"),
    ),
    "exp-convex": (
        "exp(x) >= exp(y)*(1 + x - y) and (x == y or exp(x) > exp(y)*(1 + x - y))",
        *("exp-product: y; x - y; x", "exp-above-line: x - y", "exp-positive: y"),
    ),
    "exp-increasing": (
        "x < y and exp(x) < exp(y) or x == y and exp(x) == exp(y) or y < x and exp(y) < exp(x)",
        *("exp-convex: x; y", "exp-convex: y; x", "exp-positive: x", "exp-positive: y"),
    ),
    "exp-below-ratio": (
        "exp(x)*(1 - x) <= 1 and (x == 0 or exp(x)*(1 - x) < 1)",
        *("exp-convex: 0; x", "exp-zero: 0"),
    ),
    "exp-sign": (
        "exp(x) > 0 and (x < 0 and 1 + x < exp(x) < 1 or x == 0 and exp(x) == 1 or x > 0 and exp(x) > 1 + x)",
        *("exp-above-line: x", "exp-below-ratio: x"),
    ),
    "exp-against-log": (
        "implies(y > 0, x < log(y) and exp(x) < y or x == log(y) and exp(x) == y or x > log(y) and exp(x) > y)",
        *("exp-increasing: x; log(y)", "log-inverse: y"),
    ),
    "log-of-exp": ("log(exp(x)) == x", "exp-against-log: x; exp(x)", "exp-positive: x"),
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
        "implies(x > 0, x*log(x) >= x - 1 and (x == 1 or x*log(x) > x - 1))",
        *("exp-below-ratio: log(x)", "log-inverse: x", "log-sign: x"),
    ),
    "log-product": (
        "implies(x > 0 and y > 0 and z == x*y, log(z) == log(x) + log(y))",
        *("exp-sum: log(x); log(y)", "log-inverse: x", "log-inverse: y", "exp-against-log: log(x) + log(y); z"),
    ),
    "log-concave": (
        "implies(x > 0 and y > 0, y*(log(x) - log(y)) <= x - y and (x == y or y*(log(x) - log(y)) < x - y))",
        *("exp-convex: log(x); log(y)", "log-inverse: x", "log-inverse: y"),
    ),
}


@cache
def _general(name: str) -> Theorem:
    if name in ARITHMETIC:
        return axiom(name)
    statement, *uses = LEMMAS[name]
    cited = [use.split(": ") for use in uses]
    premises = [lemma(source, *map(parse, arguments.split("; "))) for source, arguments in cited]
    theorem = by_smt(parse_statement(statement), premises, Theory.REAL if uses else Theory.LINEAR, _WORK).theorem
    if theorem is None:
        raise RuntimeError(f"the lemma {name} does not follow from what it cites")
    return theorem


@lru_cache(maxsize=2**12)
def lemma(name: str, *arguments: Operand) -> Theorem:
    """A lemma or an axiom, with the arguments in place of x, y and z.

    >>> lemma("log-of-exp", 3)
    ⊢ log(exp(3)) == 3
    """
    return instantiate(_general(name), dict(zip(_VARIABLES, map(term_of, arguments), strict=False)))
