"""Proofs of quantifier-free goals from given facts."""

from collections.abc import Sequence
from itertools import combinations

from bounds.kernel.smt import Theory, by_smt
from bounds.kernel.theorem import Theorem
from bounds.prover.budget import Budget
from bounds.prover.lemmas import lemma
from bounds.terms.term import INT, Term, subterms


def prove_goal(goal: Term, facts: Sequence[Theorem], budget: Budget) -> Theorem | None:
    """A theorem that concludes exactly the goal, and assumes no more than the facts do."""
    known = list(facts)
    for stage in range(3):
        nodes = list(subterms(goal, *(fact.conclusion for fact in known), inside_binders=False))
        if stage == 1:
            for node in nodes:
                if node.op == "pow" and not (node.args[1].op == "number" and node.args[1].sort is INT):
                    known += [lemma(name, *node.args) for name in ("power-positive", "power-zero")]
                if node.op in ("floor", "ceil"):
                    known.append(lemma("floor" if node.op == "floor" else "ceiling", *node.args))
            nodes = list(subterms(goal, *(fact.conclusion for fact in known), inside_binders=False))
        exps, logs = ([node.args[0] for node in nodes if node.op == op] for op in ("exp", "log"))
        if stage == 1:
            known += [lemma("exp-sign", x) for x in exps] + [lemma("log-sign", x) for x in logs]
            known += [lemma("exp-increasing", *pair) for pair in combinations(exps, 2)]
            known += [lemma("log-increasing", *pair) for pair in combinations(logs, 2)]
            known += [lemma("exp-against-log", x, y) for x in exps for y in logs]
        if stage == 2:
            for name, arguments in (("exp-product", exps[:6]), ("log-product", logs[:6])):
                known += [lemma(name, *pair, z) for pair in combinations(arguments, 2) for z in arguments]
        for theory in (Theory.LINEAR, Theory.REAL, Theory.MIXED):
            if budget.left <= 0:
                return None
            attempt = by_smt(goal, known, theory, min(budget.left, 200_000))
            budget.spend(2000 + attempt.work)
            if attempt.theorem:
                return attempt.theorem
    return None
