"""The part of the paper's argument that Lemmas 3.1 and 4.1 share."""

from collections.abc import Mapping

from bounds.checker import Derivation, Proof, at, expected, inclusion, rule, summed, use
from bounds.checker.library import sums
from bounds.checker.library.events import union_bound
from bounds.results.pursuit_model import ESTIMATOR
from derivations.shared.first_phase import length

EXAMPLE = {"delta": "0.05", "N": "30", "r": "2", "M": "1", "n0": "1", "i": "0", "k": "5000", "j": "30"}


@Derivation(
    "chance-of-missing",
    "P(action(k) != i) <= 1 - q",
    {"k >= 0": "k >= 0", "action": "0 <= i < r", "floor": "surely(p(i, k) >= q)"},
    models=[ESTIMATOR],
    integer="i k",
    real="q",
)
def chance_of_missing(proof: Proof) -> None:
    proof.conclude(
        expected("q <= E[k]([action(k) == i])", "choice", "floor"),
        rule("expectation-tower", X="[action(k) == i]", t="k"),
        rule("probability-indicator", A="action(k) == i"),
        rule("probability-complement", A="action(k) == i"),
    )


def ranges(proof: Proof, steps: str) -> None:
    proof.step(f"{steps} is a time", f"{steps} >= 1", use(length, T=steps, risk="delta", odds="N/delta"))
    proof.step("k is a time", f"k > {steps} >= 1", f"{steps} is a time", f"k > {steps}", keep=True)


def counting_paths(proof: Proof, *, choice: str, each_count: str, counterexample: Mapping[str, str]) -> None:
    """From the chance `miss` of one step to the chance of at most N samples."""
    proof.let("terms", "sum(P(Y(i, k) == j) for j in range(1, N + 1))")
    some_count = inclusion("Y(i, k) <= N", "any(Y(i, k) == j for j in range(1, N + 1))", "Y(i, k) >= 0")
    counted = summed("0 <= [action(t) == i] for t in range(k)")
    proof.step("Y is a count", "Y(i, k) >= 0", counted, "count", keep=True)
    proof.step(
        "sum over j", "P(Y(i, k) <= N) <= terms", some_count, use(union_bound, A="j: Y(i, k) == j", m="1", n="N + 1")
    )
    with proof.fix("j in range(1, N + 1)"):
        proof.step("binomial", "P(Y(i, k) == j) < k^j*miss^(k - j)", choice)
        proof.step(each_count, "k^j*miss^(k - j) < delta/N", at=counterexample)
        proof.step("each term", "P(Y(i, k) == j) < delta/N", "binomial", each_count)
    one_is_less = "P(Y(i, k) == j) <= delta/N - [j == 1]*(delta/N - P(Y(i, k) == 1)) for j in range(1, N + 1)"
    proof.step("N terms", "terms < delta", summed(one_is_less, "each term"), "each term")


def tail_of_the_count(proof: Proof, steps: str) -> None:
    """Equations (3.11) to (3.15), in the order in which they follow from each other."""
    proof.let("L", "log(1/sigma)")
    proof.let("N_0", "N/L")
    proof.let("bracket", "log(N*(N/delta)^(1/N)/(sigma*L))")
    proof.let("a", "log(k/N_0)")
    proof.step("sigma", "3/4 <= sigma < 1", keep=True)
    proof.step("L", "0 < L <= 1/3", "L <= 1/sigma - 1", keep=True)
    proof.step("N >= 6 is enough", "N_0 >= exp(1)", "N_0 >= 18", "exp(1) <= 18")
    with proof.fix("x in reals"), proof.suppose("x > log(2)"):
        proof.step(
            "3.14",
            "exp(x) - x > exp(x)/2",
            "exp(x) == 2*exp(x - log(2))",
            "exp(x - log(2)) >= 1 + x - log(2)",
            "log(2) < 1",
        )
    proof.step("bracket", "bracket == log(N_0) + L + log(N/delta)/N")
    proof.step("a* > ln 2", "bracket > 1", "bracket", "log(N_0) >= 1", "log(N/delta) > 0", keep=True)
    proof.step("3.15", f"{steps} == ceil(N*exp(log(2*bracket))/L)", "exp(log(2*bracket)) == 2*bracket")
    proof.step("past a*", "k/N_0 > 2*bracket", f"k > {steps}", f"{steps} >= 2*N*bracket/L", keep=True)
    proof.step("3.12", "k == N_0*exp(a) and a > log(2)", "exp(a) == k/N_0", "k/N_0 > 2")
    proof.step("3.13", "exp(a) - a > bracket", at("3.14", "a"), "3.12")
    proof.step(
        "logarithm",
        "N*log(k) - (k - N)*L < -log(N/delta)",
        "3.13",
        "bracket",
        "exp(a) == k/N_0",
        "a == log(k) - log(N_0)",
    )
    power = "k^N*sigma^(k - N) == exp(N*log(k) - (k - N)*L)"
    proof.step("3.11", "k^N*sigma^(k - N) < delta/N", power, "exp(-log(N/delta)) == delta/N", "logarithm")
    with proof.fix("j in range(1, N + 1)"):
        factors = "0 < k^j <= k^N", "0 < sigma^(k - j) <= sigma^(k - N)"
        proof.step("smaller j", "k^j*sigma^(k - j) <= k^N*sigma^(k - N)", *factors)
    later = (
        use(sums.split, f="t: [action(t) == i]", m="0", j=steps, n="k"),
        summed(f"0 <= [action(t) == i] for t in range({steps}, k)"),
    )
    proof.step("counts grow", f"Y(i, {steps}) <= Y(i, k)", *later, "count")
    proof.step(
        "later is better",
        f"P(Y(i, k) <= N) <= P(Y(i, {steps}) <= N)",
        inclusion("Y(i, k) <= N", f"Y(i, {steps}) <= N", "counts grow"),
    )
