"""How many samples of each of r arms find the best one?"""

from bounds.checker import Derivation, Proof, inclusion, use
from bounds.checker.library.concentration import hoeffding
from bounds.checker.library.events import uniform_union_bound

ROUNDS = "for i in range(r) for t in range(n)"


@Derivation(
    "best-arm",
    integer="r n m",
    real="theta delta d(i)",
    random="X(i, t)",  # Arm i's reward in round t.
    let={
        "mean(i)": "sum(X(i, t) for t in range(n))/n",
        "wrong": "any(i != m and mean(i) >= mean(m) for i in range(r))",
    },
    model={
        "lead": "all(d(i) <= d(m) - theta for i in range(r) if i != m)",
        "past": f"all(known(X(i, t), t + 1) {ROUNDS})",
        "rewards": f"surely(all(0 <= X(i, t) <= 1 and E[t](X(i, t)) == d(i) {ROUNDS}))",
    },
    given=["0 <= m < r", "theta > 0", "0 < delta < 1", "n >= 1", "n >= 2/theta^2*log(2*r/delta)"],
    claim="P(wrong) <= delta",
)
def best_arm(proof: Proof) -> None:
    proof.let("far(i)", "abs(mean(i) - d(i)) >= theta/2")
    proof.step("enough", "2*exp(-2*n*(theta/2)^2) <= delta/r", "n >= 2/theta^2*log(2*r/delta)")
    with proof.fix("i in range(r)"):
        tail = use(hoeffding, "rewards", X="t: X(i, t)", low="0", high="1", mean="d(i)", x="theta/2")
        proof.step("one arm", "P(far(i)) <= 2*exp(-2*n*(theta/2)^2)", tail)
        proof.step("its share", "... <= delta/r", "enough")
    proof.let("some_far", "any(far(i) for i in range(r))")
    proof.step("a mistake needs an error", "P(wrong) <= P(some_far)", inclusion("wrong", "some_far", "lead"))
    proof.step("all arms", "... <= delta", use(uniform_union_bound, "its share", A="far", m="0", n="r", risk="delta/r"))
    proof.conclude("all arms")
