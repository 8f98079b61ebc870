"""The laws of exp and log, to cite where their arguments are long."""

from bounds.checker.derivation import Derivation
from bounds.checker.proof import Proof
from bounds.checker.reasons import rule


def _law(name: str, claim: str, *given: str) -> Derivation:
    return Derivation(name, claim, given, real="x y z")


exp_of_negation = _law("exp-of-negation", "exp(x)*exp(-x) == 1 and exp(x) > 0")
log_of_product = _law("log-of-product", "log(z) == log(x) + log(y)", "x > 0", "y > 0", "z == x*y")
log_of_power = _law("log-of-power", "x^y > 0 and log(x^y) == y*log(x)", "x > 0")
log_monotone = _law("log-monotone", "log(x) <= log(y)", "0 < x <= y")
smaller_power = _law("smaller-power", "0 < x^z <= x^y", "0 < x <= 1", "y <= z")
log_above = _law("log-increasing", "log(x) < log(y)", "0 < x < y")
larger_power = _law("larger-power", "0 < x^y <= x^z", "x >= 1", "y <= z")
falling_powers = Derivation("falling-powers", "x^n <= x^m", ["0 <= x <= 1", "0 <= m <= n"], real="x", integer="m n")


@_law("exp-below", "exp(x) < y", "y > 0", "x < log(y)")
def exp_below(proof: Proof) -> None:
    proof.conclude("x < log(y)", "exp(x) < exp(log(y))", rule("log-inverse", x="y"))
