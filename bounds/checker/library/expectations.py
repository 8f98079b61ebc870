"""The laws of E and of E[t] for bounded terms, in the shapes in which they are met."""

from bounds.checker.context import Reason
from bounds.checker.derivation import Derivation
from bounds.checker.reasons import rule, use


def _laws(kind: str, mean: str, factor: str) -> dict[str, Derivation]:
    """`kind` names the axioms, `mean` is the operator, and `factor` the symbol for what it lets out."""
    is_conditional = kind == "conditional"
    fixed = {"W is known": "known(W, t)"} if is_conditional else {}
    bounded = {"X is bounded": "bounded(X)"}
    both = {**bounded, "Y is bounded": "bounded(Y)"}
    scaled = {**fixed, **bounded, "W is bounded": "bounded(W)"}

    def law(name: str, claim: str, given: dict[str, str], *reasons: Reason) -> Derivation:
        symbols = {"random": "X Y W"} if is_conditional else {"random": "X Y", "real": "W"}
        stated = Derivation(f"{kind}-{name}", claim.replace("E", mean), given, integer="t", **symbols)  # type: ignore[arg-type]
        return stated(lambda proof: proof.conclude(*reasons))

    def linear(weight: str, first: str, second: str) -> Reason:
        return rule(f"{kind}-linear", X=first, Y=second, **{factor: weight})

    def ordered(small: str, large: str, *reasons: str) -> Reason:
        return rule(f"{kind}-monotone", *reasons, X=small, Y=large)

    def constant(value: str) -> Reason:
        return rule("conditional-known", X=value) if is_conditional else rule("expectation-constant", c=value)

    same = law(
        "equal",
        "E(X) == E(Y)",
        {**both, "equal": "surely(X == Y)"},
        ordered("X", "Y", "equal"),
        ordered("Y", "X", "equal"),
    )

    def scaling(name: str, product: str, weight: str, given: dict[str, str]) -> Derivation:
        rewritten = use(same, X=product, Y=f"{weight}*X + 0")
        return law(name, f"E({product}) == {weight}*E(X)", given, rewritten, linear(weight, "X", "0"), constant("0"))

    return {
        "eq": same,
        "le": law("ordered", "E(X) <= E(Y)", {**both, "ordered": "surely(X <= Y)"}, ordered("X", "Y", "ordered")),
        "known": law("fixed", "E(W) == W", fixed, constant("W")),
        "add": law("add", "E(X + Y) == E(X) + E(Y)", both, use(same, X="X + Y", Y="1*X + Y"), linear("1", "X", "Y")),
        "sub": law(
            "subtract", "E(X - Y) == E(X) - E(Y)", both, use(same, X="X - Y", Y="-1*Y + X"), linear("-1", "Y", "X")
        ),
        "times": scaling("scale", "W*X", "W", scaled),
        "mul": scaling("scale-right", "X*W", "W", scaled),
        "div": scaling(
            "divide",
            "X/W",
            "(1/W)",
            {
                **scaled,
                "W is not 0": "surely(W != 0)",
                "1/W is bounded": "bounded(1/W)",
                "X/W is bounded": "bounded(X/W)",
            },
        ),
    }


PLAIN = _laws("expectation", "E", "c")
CONDITIONAL = _laws("conditional", "E[t]", "W")
