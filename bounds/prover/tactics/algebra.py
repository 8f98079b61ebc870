"""Normal forms, signs of sums and products, and the use of a fact to remove an atom."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, partial

from bounds.kernel.logic import assume
from bounds.kernel.theorem import Theorem
from bounds.prover.goals import FINAL, FREE, SIMPLIFYING, Goal, Move, above_zero
from bounds.prover.instances import atoms_within
from bounds.prover.lemmas import lemma
from bounds.prover.normal_form import is_exponential
from bounds.prover.polynomials import (
    ONE,
    ZERO,
    Polynomial,
    Ring,
    atoms_of,
    divisor_of,
    is_arithmetic,
    product,
    size,
    summands,
)
from bounds.prover.steps import by_rule, linearly, logically
from bounds.prover.tactics.logic import cases, is_new_split
from bounds.prover.tactics.restating import Restatement, exponential, forms_of, logarithmic, simplified, two_sides
from bounds.terms.term import Term, all_of, equal, number, subterms


def difference(comparison: Term) -> Term:
    low, high = comparison.args
    return high if low is ZERO else high - low


def from_one_fact(goal: Goal) -> Iterator[Move]:
    """A bound on one variable that a fact gives. This is the commonest goal of all, and Z3 need not be asked yet."""
    if (mine := _as_bound(goal.claim)) is not None:
        for fact in goal.facts:
            if (theirs := _as_bound(fact)) is not None and theirs[:2] == mine[:2] and theirs[2:] >= mine[2:]:
                yield Move(("since ", fact), (), partial(linearly, goal.claim, assume(fact)))
                return


@lru_cache(maxsize=2**12)
def _as_bound(formula: Term) -> tuple[Term, int, Fraction, bool] | None:
    """x, s, c and the strictness, if the formula is linear in one variable and says that s*x >= c."""
    if formula.op not in ("le", "lt") or len(atoms := atoms_within(formula)) != 1 or atoms[0].args:
        return None
    if any(
        not is_arithmetic(node) or divisor_of(node) is not None or node.op == "pow"
        for node in subterms(*formula.args)
        if node.args
    ):
        return None
    ring = Ring(term := difference(formula))
    weights = {len(powers) and powers[0][1]: weight for powers, weight in ring.monomials(ring.quotient(term)[0])}
    if max(weights, default=0) != 1:
        return None
    return atoms[0], 1 if weights[1] > 0 else -1, -weights.get(0, Fraction(0)) / abs(weights[1]), formula.op == "lt"


def by_structure(goal: Goal) -> Iterator[Move]:
    """An exponential is positive, and so is a sum, a product or a power of positive terms."""
    if goal.claim.op not in ("le", "lt") or goal.claim.args[0] is not ZERO:
        return
    term, combine = goal.claim.args[1], partial(logically, goal.claim)
    if term.op == "exp":
        yield Move(("as exp is positive",), (), lambda: combine(lemma("exp-positive", *term.args)))
    elif is_exponential(term):
        reason = ("as a power of a positive number",)
        yield Move(
            reason, [goal.sub(term.args[0] > 0)], lambda base: combine(base, lemma("power-sign", *term.args)), told=()
        )
    elif term.op in ("mul", "div", "pow") and goal.excess is None and goal.as_written:
        operands = term.args[:1] if term.op == "pow" else term.args

        def rule(*parts: Term) -> Term:
            return all_of(*(part > 0 for part in parts)) >> (term.with_args(*parts, *term.args[len(parts) :]) > 0)

        parts = [goal.sub(operand > 0) for operand in operands]
        if all(part.is_plausible for part in parts) and all(part.solve(0) for part in parts):
            yield Move(
                ("as a product of positive terms",),
                parts,
                lambda *known: combine(by_rule(rule, operands), *known),
                told=(),
            )


def termwise(goal: Goal) -> Iterator[Move]:
    pieces = summands(goal.excess) if goal.excess is not None else []
    if len(pieces) > 1 and all(goal.samples.sign(piece) == sign for piece, sign in pieces):
        terms = [piece if sign > 0 else -piece for piece, sign in pieces]
        firm = next((term for term in terms if goal.strict and goal.sub(term > 0).is_plausible), None)
        if firm is not None or not goal.strict:
            parts = [goal.signed(term, term is firm) for term in terms]
            yield Move(("as no term is negative",), parts, partial(linearly, goal.claim), told=())


def normalise(goal: Goal) -> Iterator[Move]:
    if goal.excess is None and goal.claim.op in ("le", "lt") and (form := simplified(goal, difference(goal.claim))):
        move = form._replace(reason=SIMPLIFYING).move(goal)
        if move.parts[0] is not goal:
            yield move


def factorise(goal: Goal) -> Iterator[Move]:
    """Give each factor its sign."""
    if (term := goal.excess) is None or term is ZERO:
        return
    ring = Ring(term)
    goal.budget.spend(100 + 20 * size(term))
    top, bottom = ring.quotient(term)
    weight, powers = ring.factors(top, bottom)
    if not powers or (len(powers) == 1 and powers[0][1] == 1 and abs(weight) == 1):
        return
    signs = [1 if power % 2 == 0 else goal.samples.sign(ring.term(factor)) for factor, power in powers]
    if None in signs:
        factor = ring.term(powers[signs.index(None)][0])
        yield cases(goal, [factor > 0, factor < 0, equal(factor, 0)], deters=2)
        return
    signs = [sign or 1 for sign in signs]
    for sign in signs:
        weight *= sign or 1
    if weight < 0:  # The samples cannot tell the sign of the last odd factor, or there are none.
        odd = [n for n, (_, power) in enumerate(powers) if power % 2]
        if not odd:
            return
        signs[odd[-1]], weight = -(signs[odd[-1]] or 1), -weight
    factors = [(ring.term(sign * factor), power) for sign, (factor, power) in zip(signs, powers, strict=True)]

    def condition(factor: Term, power: int) -> Term | None:
        strict = goal.strict or power < 0
        return above_zero(factor, strict) if power % 2 else ~equal(factor, 0) if strict else None

    def rule(*parts: Term) -> Term:
        pairs = [(part, power) for part, (_, power) in zip(parts, factors, strict=True)]
        conditions = [needed for pair in pairs if (needed := condition(*pair)) is not None]
        return all_of(*conditions) >> above_zero(product(pairs), goal.strict)

    def build(*theorems: Theorem) -> Theorem:
        same = goal.normal.zero(term - weight * product(factors))
        return linearly(goal.claim, by_rule(rule, [factor for factor, _ in factors]), same, *theorems)

    goal.search.normal_forms.update(factor for factor, _ in factors)
    parts = [goal.sub(needed) for pair in factors if (needed := condition(*pair)) is not None]
    keeps_divisor = not bottom.is_constant() and any(atom.op == "log" and atom.free for atom in ring.atoms_in(top))
    told = [
        part
        for part in parts
        if len(summands(part.claim.args[-1])) > 1 and any(a.args for a in atoms_within(part.claim))
    ]
    reason = (
        ("by the signs of the factors of ", product(factors, weight))
        if len(told) != 1
        else ("as its other factors are not negative",)
    )
    yield Move(reason, parts, build, deters=2 if keeps_divisor else FINAL, told=told)


def take_logarithms(goal: Goal) -> Iterator[Move]:
    if goal.excess is None:
        return
    for form in logarithmic(goal, goal.excess):
        is_last = not any(is_exponential(atom) and atom.free for atom in atoms_within(form.value))
        yield form.move(goal, cost=FREE if is_last else 0, deters=is_last)
    for sides in two_sides(goal.excess):
        for side in sides:
            ring = Ring(side)
            for factor in (ring.term(factor) for factor, _ in ring.factors(ring.quotient(side)[0], ring.one)[1]):
                if is_new_split(goal, factor > 0):
                    yield cases(goal, [factor > 0, factor <= 0], cost=1)
                    return


def take_exponentials(goal: Goal) -> Iterator[Move]:
    if goal.excess is not None and (form := exponential(goal, goal.excess)):
        old = atoms_of(goal.excess)
        brings_exp = any(is_exponential(atom) and atom.free and atom not in old for atom in atoms_of(form.value))
        yield form.move(goal, cost=2 * brings_exp)


def use_fact(goal: Goal) -> Iterator[Move]:
    """Subtract a multiple of a fact h >= 0, chosen so that an atom cancels."""
    if (term := goal.excess) is None:
        return
    options = []
    for fact in goal.facts:
        if fact.op in ("le", "lt") and not fact.free.isdisjoint(term.free):
            for form in forms_of(goal, difference(fact)):
                for weight, cost in _multipliers(goal, term, form.value):
                    if goal.samples.sign(weight) == 1 and not goal.samples.refutes(term >= weight * form.value):
                        if rest := goal.normal(term - weight * form.value):
                            rank = len(rest.value.free), len(atoms_within(rest.value)), size(rest.value)
                            options.append((cost, rank, fact, form, weight, rest.value))
    seen = {term}
    for cost, rank, fact, form, weight, rest in sorted(options, key=lambda option: option[:2]):
        if rest not in seen:
            seen.add(rest)
            is_simple = len(fact.free) == 1 and not any(atom.args for atom in atoms_within(fact))
            without = [other for other in goal.facts if other is not fact or is_simple]
            if not is_simple and goal.signed(rest, False, without, normal=True).is_plausible:
                yield _subtraction(goal, fact, form, weight, rest, without, 0)
            elif not cost:
                yield _subtraction(goal, fact, form, weight, rest, list(goal.facts), 2 * (rank[0] >= len(term.free)))


def _multipliers(goal: Goal, term: Term, known: Term) -> Iterator[tuple[Term, int]]:
    """Weights w for which term - w*known lacks an atom, or a part of a monomial. The latter are long shots."""
    ring = Ring(term, known)
    goal.budget.spend(100 + 10 * (size(term) + size(known)))
    (f, below), (h, divisor) = ring.quotient(term), ring.quotient(known)
    if not below.is_one() or not divisor.is_one():
        return
    for atom in ring.atoms_in(h):
        mine, theirs = ring.coefficients(f, atom), ring.coefficients(h, atom)
        if not atom.free or not mine or max(mine) < max(theirs):
            continue
        lead: Polynomial = theirs[max(theirs)]
        weight, scale, rest = 0 * ring.one, ring.one, f
        while not rest.is_zero() and (degree := max(left := ring.coefficients(rest, atom))) >= max(theirs):
            step = left[degree] * ring.generators[atom] ** (degree - max(theirs))
            weight, scale, rest = weight * lead + step, scale * lead, rest * lead - step * h
        common = weight.gcd(scale)
        yield ring.ratio(weight / common, scale / common), 0
    if len(h) > 1 and any(atom.args and atom.free for atom in ring.atoms_in(h)):
        mine = {tuple(powers): weight for powers, weight in ring.monomials(f)}
        ratios = [mine[tuple(powers)] / weight for powers, weight in ring.monomials(h) if tuple(powers) in mine]
        yield from ((number(r * share), 1) for r in dict.fromkeys(ratios) for share in (1, Fraction(1, 2)) if r > 0)


def _subtraction(
    goal: Goal, fact: Term, form: Restatement, weight: Term, rest: Term, facts: list[Term], cost: int
) -> Move:
    by_fact = goal.strict and fact.op == "lt" and goal.sub(weight > 0).is_plausible
    parts = [goal.signed(weight, by_fact), goal.signed(rest, goal.strict and not by_fact, facts, normal=True)]

    def rule(w: Term, h: Term) -> Term:
        return (above_zero(w, by_fact) & above_zero(h, by_fact)) >> above_zero(w * h, by_fact)

    def build(*theorems: Theorem) -> Theorem:
        assert goal.excess is not None
        same = goal.normal.zero(goal.excess - weight * form.value - rest)
        return linearly(goal.claim, by_rule(rule, [weight, form.value]), assume(fact), form.proof(), same, *theorems)

    return Move(
        (
            "subtracting ",
            weight * form.value if weight is not ONE else form.value,
            ", which is not negative since ",
            fact,
        ),
        parts,
        build,
        cost,
        told=parts[1:],
    )
