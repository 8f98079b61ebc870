"""The limits that the facts put on one variable, and interval arithmetic between them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from bounds.kernel.logic import assume
from bounds.kernel.numeric import by_evaluation, by_intervals
from bounds.kernel.theorem import Theorem
from bounds.prover.goals import FINAL, FREE, Goal, Move, truth_of, variables_of
from bounds.prover.instances import atoms_within, bracket
from bounds.prover.polynomials import size
from bounds.prover.solving import solutions
from bounds.prover.steps import linearly
from bounds.prover.tactics.logic import from_facts
from bounds.terms.evaluation import holds_throughout
from bounds.terms.term import REAL, Term, all_of, implies, number

_MOST_BOXES = 400
_DEEPEST = 14  # Halvings of each side.

Box = dict[Term, tuple[Fraction, Fraction]]


class Limit(NamedTuple):
    value: Term
    side: int  # 1 if the variable lies above it, and -1 if below.
    goal: Goal  # That it does.
    fact: Term

    @property
    def strict(self) -> bool:
        return self.goal.strict


def ordered(a: Term, b: Term, side: int, strict: bool) -> Term:
    """That b lies on this side of a."""
    return Term("lt" if strict else "le", *(a, b)[::side])


def limits(goal: Goal, x: Term) -> list[Limit]:
    """The limits that the samples bear out. Those that are not facts as they stand are still to be proved."""
    found = []
    for fact in goal.facts:
        if fact.op in ("le", "lt") and x.value in fact.free:
            for value in solutions(*fact.args, x):
                if x not in fact.args and (form := goal.samples.is_defined(value) and goal.normal(value)):
                    value = form.value
                claims = [(side, ordered(value, x, side, fact.op == "lt")) for side in (1, -1)]
                for side, claim in claims if fact not in dict(claims).values() else [c for c in claims if c[1] is fact]:
                    if claim is fact or (goal.samples.is_defined(value) and not goal.samples.refutes(claim)):
                        found.append(Limit(value, side, goal.sub(claim), fact))
    return found


def crossings(found: Sequence[Limit]) -> list[Term]:
    """Each lower limit is below each upper one."""
    pairs = [
        ordered(low.value, high.value, 1, low.strict or high.strict)
        for low in found
        for high in found
        if low.side > 0 > high.side
    ]
    return [pair for pair in pairs if not truth_of(pair)]


def forget(goal: Goal) -> Iterator[Move]:
    """Remove a variable that the claim lacks, and keep what its limits say about the others."""
    if goal.excess is None or not goal.claim.free:
        return
    for x in dict.fromkeys(x for fact in goal.facts for x in variables_of(fact) if x.value not in goal.claim.free):
        own = [fact for fact in goal.facts if x.value in fact.free]
        if any(x.value in atom.free and atom is not x for atom in atoms_within(*own)):
            continue
        found = limits(goal, x)
        if [limit.fact for limit in found] == own and len(crossings(found)) <= len(own):
            if all(limit.goal.solve(0) for limit in found):
                facts = [fact for fact in goal.facts if fact not in own] + crossings(found)

                def build(theorem: Theorem, found: list[Limit] = found, facts: list[Term] = facts) -> Theorem:
                    return from_facts(goal, theorem, facts, *(limit.goal.theorem() for limit in found))

                part = goal.sub(goal.claim, facts)
                if part.is_plausible:
                    yield Move((), [part], build, FREE, deters=FINAL)
                    return


def bisect(goal: Goal) -> Iterator[Move]:
    """Cover a bounded range with boxes, on each of which interval arithmetic shows the claim."""
    variables = variables_of(goal.claim)
    if goal.claim.op not in ("le", "lt") or not 0 < len(variables) <= 3 or any(x.sort is not REAL for x in variables):
        return
    if (not goal.as_written and goal.excess is None) or any(abs(m) < 1e-7 for m in goal.samples.margins(goal.claim)):
        return
    box: Box = {}
    used: list[Limit] = []
    for x in variables:
        ends = [
            (limit, near) for limit in limits(goal, x) if not limit.value.free and (near := bracket(limit.value, 6))
        ]
        lows = [(near[0], limit) for limit, near in ends if limit.side > 0 and limit.goal.solve(0)]
        highs = [(near[1], limit) for limit, near in ends if limit.side < 0 and limit.goal.solve(0)]
        if not lows or not highs:
            return
        low, high = max(lows, key=lambda end: end[0]), min(highs, key=lambda end: end[0])
        box[x] = low[0], high[0]
        used += [low[1], high[1]]
    links = [fact for fact in goal.facts if len(fact.free) > 1 and fact.free <= goal.claim.free]
    formula = implies(all_of(*links), goal.claim)
    if (cover := _cover(goal, formula, box)) is None:
        return

    def build() -> Theorem:
        known = [limit.goal.theorem() for limit in used] + [assume(link) for link in links]
        ends = [
            by_evaluation(ordered(number(box[x][limit.side < 0]), limit.value, limit.side, False))
            for x, limit in zip([x for x in variables for _ in "lh"], used, strict=True)
        ]
        return linearly(goal.claim, *known, *ends, *(by_intervals(formula, piece) for piece in cover))

    yield Move((f"by interval arithmetic on {len(cover)} piece{'s' * (len(cover) > 1)}",), (), build)


def holds_on(goal: Goal, formula: Term, box: Box) -> bool:
    goal.budget.require(40 + 4 * size(formula))
    return holds_throughout(formula, {x.value.name: side for x, side in box.items()})


def _cover(goal: Goal, formula: Term, whole: Box) -> list[Box] | None:
    cover, pending, sides = [], [(whole, 0)], list(whole)
    while pending:
        box, depth = pending.pop()
        if holds_on(goal, formula, box):
            cover.append(box)
        elif depth >= _DEEPEST * len(sides) or len(cover) > _MOST_BOXES:
            return None
        else:
            low, high = box[x := sides[depth % len(sides)]]
            middle = (low + high) / 2
            if low > 0 and high > 16 * low:
                middle = low * 2 ** (int(high / low).bit_length() // 2)
            pending += [({**box, x: half}, depth + 1) for half in ((middle, high), (low, middle))]
    return cover
