"""What a hypothesis keeps between two fixed limits on every path is bounded."""

from collections.abc import Iterator
from contextlib import suppress

from bounds.kernel import logic
from bounds.kernel.axioms import SYMBOLS, axiom
from bounds.kernel.structure import bounded_by_parts
from bounds.kernel.theorem import Theorem
from bounds.prover.steps import linearly
from bounds.prover.structural.grounding import parts_of
from bounds.terms.binding import opened
from bounds.terms.term import MalformedError, Term


def boundedness_from(hypothesis: Term) -> list[Theorem]:
    """From `surely(all(low <= X(t) <= high for t ...))` to `all(bounded(X(t)) for t ...)`."""
    if hypothesis.op == "surely":
        with suppress(MalformedError):
            return list(_bounded(logic.on_this_path(logic.assume(hypothesis))))
    return []


def _bounded(fact: Theorem) -> Iterator[Theorem]:
    formula = fact.conclusion
    if formula.op == "forall":
        index, _ = opened(formula, *fact.hypotheses)
        yield from (logic.generalise(index, inner) for inner in _bounded(logic.specialise(fact, index)))
    elif formula.op == "implies" and not (guard := formula.args[0]).random:
        yield from (logic.discharge(guard, inner) for inner in _bounded(logic.modus_ponens(fact, logic.assume(guard))))
    else:
        links = [part.conclusion.args for part in parts_of(fact) if part.conclusion.op in ("le", "lt")]
        lows = {term: low for low, term in links if term.random and not low.random}
        for term, high in links:
            if term in lows and not high.random:
                size = abs(lows[term]) + abs(high)
                rule = logic.instantiate(axiom("bounded"), {SYMBOLS["X"]: term, SYMBOLS["Y"]: size})
                dominated = logic.on_every_path(linearly(abs(term) <= size, fact))
                yield linearly(Term("bounded", term), rule, dominated, bounded_by_parts(size))
