"""Powers with a whole exponent, and what shrinks by a constant factor."""

from bounds.checker.derivation import Derivation
from bounds.checker.proof import Proof
from bounds.checker.reasons import at, induction, rule, use


@Derivation("zeroth-power", "x^n == 1", ["x >= 0", "n == 0"], real="x", integer="n")
def zeroth_power(proof: Proof) -> None:
    with proof.suppose("x > 0"):
        proof.step("positive", "x^n == 1", rule("power-positive", y="n"), "exp(n*log(x)) == 1")
    with proof.suppose("x == 0"):
        proof.step("zero", "x^n == 1", rule("power-zero", y="n"))
    proof.conclude("positive", "zero")


@Derivation("next-power", "x^(n + 1) == x*x^n", ["x >= 0", "n >= 0"], real="x", integer="n")
def next_power(proof: Proof) -> None:
    with proof.suppose("x > 0"):
        proof.step("logarithms", "x^(n + 1) == exp((n + 1)*log(x))", rule("power-positive", y="n + 1"))
        proof.step("opened", "... == exp(log(x) + n*log(x))", "(n + 1)*log(x) == log(x) + n*log(x)")
        proof.step("product", "... == exp(log(x))*exp(n*log(x))", rule("exp-sum", x="log(x)", y="n*log(x)"))
        proof.step("positive", "... == x*x^n", rule("log-inverse"), rule("power-positive", y="n"))
    with proof.suppose("x == 0"):
        proof.step("zero", "x^(n + 1) == x*x^n", rule("power-zero", y="n + 1"))
    proof.conclude("positive", "zero")


@Derivation(
    "power-range", "0 <= x^n <= 1 and implies(x > 0, x^n > 0)", ["0 <= x <= 1", "n >= 0"], real="x", integer="n"
)
def power_range(proof: Proof) -> None:
    proof.let("in_range(i)", "0 <= x^i <= 1 and implies(x > 0, x^i > 0)")
    with proof.fix("i in range(oo)"):
        proof.step("next", "implies(in_range(i), in_range(i + 1))", use(next_power, n="i"))
    proof.step("each", "all(in_range(i) for i in range(oo))", induction("next"))
    proof.conclude(at("each", "n"))


@Derivation("log-of-inverse", "log(y) == -log(x)", ["x > 0", "y > 0", "x*y == 1"], real="x y")
def log_of_inverse(proof: Proof) -> None:
    inverses = rule("log-inverse"), rule("log-inverse", x="y")
    proof.step("product", "exp(log(x) + log(y)) == 1", rule("exp-sum", x="log(x)", y="log(y)"), *inverses)
    proof.conclude("product")


@Derivation(
    "least-power",
    "implies(least <= n, x^n <= y) and implies(x^n <= y, least <= n)",
    ["0 < x < 1", "y > 0"],
    real="x y",
    integer="n",
    let={"least": "ceil(log(y)/log(x))"},
)
def least_power(proof: Proof) -> None:
    """The first power of x that is at most y."""
    proof.step("negative", "log(x) < 0", keep=True)
    proof.step("power", "x^n == exp(n*log(x))", rule("power-positive", y="n"))
    rounding = rule("ceiling", x="log(y)/log(x)")
    with proof.suppose("least <= n"):
        proof.step("late", "n*log(x) <= log(y)", rounding)
        proof.step("small", "x^n <= y", "late", "exp(n*log(x)) <= y", "power")
    with proof.suppose("n < least"):
        proof.step("early", "n*log(x) > log(y)", rounding, "n < log(y)/log(x)")
        proof.step("large", "x^n > y", "early", "exp(n*log(x)) > y", "power")
    proof.conclude("small", "large")


@Derivation(
    "self-bounding",
    "all(f(i) <= b/(1 - factor) for i in range(n))",
    {
        "n >= 0": "n >= 0",
        "factor < 1": "factor < 1",
        "improves": "all(implies(capped(c), capped(b + factor*c)) for c in reals)",
    },
    real="f(i) b factor",
    integer="n",
    let={"capped(c: real)": "all(f(i) <= c for i in range(n))"},
)
def self_bounding(proof: Proof) -> None:
    """If each bound c on finitely many numbers gives the bound b + factor*c, then that map's fixed point is a bound."""
    proof.let("limit", "b/(1 - factor)")
    proof.let("caps_from(start, c: real)", "all(f(i) <= c for i in range(start, n))")
    # Drop the numbers one by one from what c must bound: none can be both the largest and above the limit.
    proof.let("enough(start)", "all(implies(c >= limit and caps_from(start, c), capped(c)) for c in reals)")
    proof.step("all of them", "enough(0)")
    with proof.fix("start in range(oo)"), proof.suppose("enough(start)"), proof.fix("c in reals"):
        proof.let("top", "max(c, f(start)) if start < n else c")
        with proof.suppose("c >= limit and caps_from(start + 1, c)"):
            proof.step("above the limit", "top >= limit")
            proof.step("one more", "caps_from(start, top)")
            proof.step("a bound", "capped(top)", "above the limit", "one more", at("enough(start)", "top"))
            proof.step("improved", "implies(start < n, f(start) <= b + factor*top)", "a bound", at("improves", "top"))
            proof.step("not the largest", "top == c", "improved")
            proof.step("one fewer", "capped(c)", "a bound", "not the largest")
    proof.step("each start", "all(enough(start) for start in range(oo))", induction("all of them", "one fewer"))
    proof.step("none of them", "caps_from(n, limit)")
    proof.conclude("none of them", at("each start", "n", "limit"))
