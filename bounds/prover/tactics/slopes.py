"""Arguments from the sign of a derivative, on the mean value theorem."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from bounds.kernel.calculus import Derivative, derivative, mean_value
from bounds.kernel.logic import assume, discharge, generalise
from bounds.kernel.smt import Theory
from bounds.kernel.theorem import RuleError, Theorem
from bounds.prover.goals import Goal, Move, above_zero, variables_of
from bounds.prover.instances import atoms_within
from bounds.prover.normal_form import is_exponential
from bounds.prover.polynomials import ONE, ZERO, Ring, atoms_of, product, size
from bounds.prover.solving import solutions
from bounds.prover.steps import by_rule, discharged, linearly, replaced, with_values
from bounds.prover.tactics.logic import cases, from_facts, is_new_split
from bounds.prover.tactics.ranges import Limit, crossings, limits, ordered
from bounds.prover.tactics.restating import Restatement, divided, forms_of
from bounds.terms.binding import fresh, instance
from bounds.terms.term import REAL, Term, equal, number

_LONGEST_CROSSING = 25
_HALF = Fraction(1, 2)


class Shape(NamedTuple):
    """A function of x with the same sign as the goal's excess."""

    x: Term
    form: Restatement
    rules: Derivative
    slope: Term  # In normal form.

    @property
    def function(self) -> Term:
        return self.form.value

    @property
    def subject(self) -> tuple[str | Term, ...]:
        return (*self.form.reason, ", the left side") if self.form.reason else ("as the left side",)

    @property
    def difficulty(self) -> tuple[int, int]:
        ring = Ring(self.slope)
        _, powers = ring.factors(ring.quotient(self.slope)[0], ring.one)
        atoms = [[a for a in ring.atoms_in(f) if a.args and self.x.value in a.free] for f, _ in powers if len(f) > 1]
        return max(map(len, atoms), default=0), sum(len(factor) for factor, _ in powers)


def divisors(term: Term, x: Term) -> list[Term]:
    """What to divide by so that a logarithm, an exponential or x stands alone, and one derivative removes it."""
    ring = Ring(term)
    top, bottom = ring.quotient(term)
    found = [ONE]
    moving = [atom for atom in ring.atoms if x.value in atom.free]
    for atom in reversed(moving) if bottom.is_one() and moving != [x] else ():
        weights = ring.coefficients(top, atom)
        for power in (max(weights), min(weights)) if is_exponential(atom) else (max(weights),):
            weight = weights[power] * ring.generators[atom] ** (power if is_exponential(atom) else 0)
            factors = [(ring.term(factor), n) for factor, n in ring.factors(weight, ring.one)[1]]
            found.append(product(pair for pair in factors if x.value in pair[0].free))
    return list(dict.fromkeys(found))[:6]


def shapes(goal: Goal) -> list[Shape]:
    """The easiest first."""
    if "shapes" not in goal.notes:
        term = goal.excess
        found = []
        for x in variables_of(term) if term is not None else ():
            for divisor in divisors(term, x) if x.sort is REAL else ():
                if not (form := divided(goal, term, divisor)):
                    continue
                try:
                    rules = derivative(form.value, x)
                except RuleError:
                    break
                goal.budget.spend(40 * size(form.value))
                if slope := _open_setting(goal, x).normal(rules.slope):
                    found.append(Shape(x, form, rules, slope.value))
        goal.notes["shapes"] = sorted(found, key=lambda shape: shape.difficulty)
    return list(goal.notes["shapes"])


def _open_setting(goal: Goal, x: Term) -> Goal:
    """The goal away from the ends of x's range, where a root of x may have no derivative."""
    if not any(atom.op == "pow" and x.value in atom.args[0].free for atom in atoms_within(goal.claim)):
        return goal
    is_end = [fact.op == "le" and x.value in fact.free for fact in goal.facts]
    return goal.sub(goal.claim, [Term("lt", *f.args) if end else f for f, end in zip(goal.facts, is_end, strict=True)])


def anchors(goal: Goal, shape: Shape) -> list[Term]:
    """Values of x from which the function may rise: its limits, its stationary points, and where logs vanish."""
    x = shape.x
    found = [limit.value for limit in reversed(limits(goal, x))]
    if goal.samples.sign(shape.slope) is None or size(shape.slope) < 40:
        inside = _open_setting(goal, x)
        for factor in _factors(shape.slope, x):
            roots = solutions(factor, ZERO, x)
            found += roots or [r for form in forms_of(inside, factor) for r in solutions(form.value, ZERO, x)]
    found += [ZERO, ONE, *(y for y in variables_of(goal.claim) if y is not x), number(_HALF)]
    found += [r for a in atoms_of(shape.function) if a.op == "log" for r in solutions(a.args[0], ONE, x)]
    found += [r for factor in _coefficients(shape.function, x) for r in solutions(factor, ZERO, x)]
    defined = [value for value in dict.fromkeys(found) if goal.samples.is_defined(value)]
    by_value: dict[tuple[str, ...], Term] = {}
    for value in defined:
        by_value.setdefault(tuple(v.str(25, radius=False) for v in goal.samples.values(value)[:4]), value)
    return list(by_value.values())


def _factors(term: Term, x: Term) -> list[Term]:
    ring = Ring(term)
    factors = [ring.term(factor) for factor, _ in ring.factors(ring.quotient(term)[0], ring.one)[1]]
    return [factor for factor in factors if x.value in factor.free]


def _coefficients(term: Term, x: Term) -> list[Term]:
    """The factors of the part that has no exp or log of x, which must vanish too where the two sides touch."""
    others = {atom: ZERO for atom in atoms_of(term) if atom.args and x.value in atom.free}
    ring = Ring(term)
    top = ring.quotient(term)[0]
    for atom in others:
        top = ring.coefficients(top, atom).get(0, 0 * top)
    return _factors(ring.term(top), x) if others and len(top) < 12 else []


def value_at(goal: Goal, shape: Shape, anchor: Term) -> set[int] | None:
    """The signs of the function at the anchor, or None if it has no value there."""
    moved = goal.samples.moved(shape.x, goal.samples.values(anchor))
    return moved.signs(shape.function) - {0} if moved.is_defined(shape.function) else None


def from_anchor(goal: Goal) -> Iterator[Move]:
    """The function is at least 0 at an anchor, and rises as x moves away from it."""
    options, served = [], []
    for rank, shape in enumerate(shapes(goal) if goal.samples.count else ()):
        ends = [limit.value for limit in limits(goal, shape.x)]
        for anchor in anchors(goal, shape):
            if goal.samples.sign(shape.slope * (shape.x - anchor)) in (0, 1):
                if (signs := value_at(goal, shape, anchor)) is not None and -1 not in signs:
                    is_detour = bool(signs) and anchor not in ends and goal.samples.sign(shape.slope) is not None
                    options.append(((is_detour, shape.difficulty[0], bool(signs), rank), shape, anchor))
    for (is_detour, _, is_loose, _), shape, anchor in sorted(options, key=lambda option: option[0]):
        if not is_detour or shape not in served:
            served.append(shape)
            yield _rising(goal, shape, anchor, is_loose, 2 * is_detour)


class _Stretch(NamedTuple):
    """Facts that hold wherever x is between an anchor and its own value."""

    closed: list[Term]
    inside: list[Term]
    known: list[Limit]


def _stretch(goal: Goal, x: Term, anchor: Term, side: int) -> _Stretch:
    known = [limit for limit in limits(goal, x) if limit.goal.solve(0)]
    far = [limit for limit in known if limit.side != side]
    rest = [fact for fact in goal.facts if x.value not in fact.free]
    rest += [f for f in crossings([k for k in known if k.value is not anchor]) if size(f) <= _LONGEST_CROSSING]
    closed = [ordered(anchor, x, side, False), *(limit.goal.claim for limit in far)]
    return _Stretch(rest + closed, rest + [Term("lt", *fact.args) for fact in closed], known)


def _rising(goal: Goal, shape: Shape, anchor: Term, is_loose: bool, cost: int) -> Move:
    x, function = shape.x, shape.function
    sign = goal.samples.sign(x - anchor)
    sides = [sign] if sign else [1, -1]
    start = replaced(function, {x: anchor})
    at_anchor = goal.signed(start, goal.strict)
    by_slope = goal.strict and not (is_loose and at_anchor.is_plausible)
    parts = [goal.signed(start, False) if by_slope else at_anchor]
    if sign or by_slope:
        parts.append(goal.sub(ordered(anchor, x, sign, by_slope) if sign else ~equal(x, anchor)))
    checks = len(parts)
    stretches = [_stretch(goal, x, anchor, side) for side in sides]
    for side, stretch in zip(sides, stretches, strict=True):
        parts += [
            goal.sub(shape.rules.continuous, stretch.closed),
            goal.sub(shape.rules.smooth, stretch.inside),
            goal.signed(shape.rules.slope if side > 0 else -shape.rules.slope, by_slope, stretch.inside),
        ]

    def build(*theorems: Theorem) -> Theorem:
        t = fresh("t", REAL, [goal.claim, anchor, *goal.facts])
        known = [*theorems[:checks], shape.form.proof(), _same_value(function, x, anchor)]
        for n, (side, stretch) in enumerate(zip(sides, stretches, strict=True)):
            shown = [limit.goal.theorem() for limit in stretch.known]
            at_t = _mover(goal, x, t, [*stretch.closed, *stretch.inside], shown)
            continuous, *inner = theorems[checks + 3 * n : checks + 3 * n + 3]
            low, high = (anchor, x)[::side]
            known.append(
                comparison(
                    replaced(function, {x: t}),
                    (t, low, high),
                    (side, by_slope),
                    lambda where, at_t=at_t, continuous=continuous: [at_t(continuous, where)],
                    lambda where, at_t=at_t, inner=inner: [at_t(theorem, where) for theorem in inner],
                )
            )
        return linearly(goal.claim, *known)

    trend = "falls and then rises" if not sign else "rises" if sign > 0 else "falls"
    reason = (
        *shape.subject,
        f" {trend} with ",
        x,
        ", by its value at ",
        x,
        " = ",
        anchor,
        " and the sign of its slope",
    )
    return Move(reason, parts, build, cost, told=[parts[0], *parts[checks + 2 :: 3]])


def _same_value(function: Term, x: Term, value: Term) -> Theorem:
    """⊢ x == value → f(x) == f(value)."""

    def rule(a: Term, b: Term) -> Term:
        return equal(a, b) >> equal(replaced(function, {x: a}), replaced(function, {x: b}))

    return by_rule(rule, [x, value], Theory.LINEAR)


def _mover(goal: Goal, x: Term, t: Term, facts: Sequence[Term], shown: Sequence[Theorem]) -> Callable[..., Theorem]:
    """Turns a theorem about x under these facts into one about t, under the goal's and some on where t lies."""
    moved = [replaced(fact, {x: t}) for fact in facts]

    def move(theorem: Theorem, *where: Theorem) -> Theorem:
        return from_facts(goal, with_values(theorem, {x: t}), moved, *shown, *where)

    return move


def comparison(
    function: Term,
    interval: tuple[Term, Term, Term],
    trend: tuple[int, bool],
    on_closed: Callable[[Theorem], Sequence[Theorem]],
    on_open: Callable[[Theorem], Sequence[Theorem]],
) -> Theorem:
    """⊢ low < high → f(low) <= f(high), or the reverse for a trend of -1, and strictly if asked.

    The two callbacks take the assumption that t is in the closed or the open interval. They give theorems that
    show the function continuous there, and smooth with a slope of the right sign.
    """
    (t, low, high), (sign, strict) = interval, trend
    rule = mean_value(function, t, low, high)
    (is_interval, continuous, smooth), exists = rule.conclusion.args[0].args, rule.conclusion.args[1]

    def throughout(formula: Term, source: Callable[[Theorem], Sequence[Theorem]]) -> tuple[Theorem, Sequence[Theorem]]:
        where, claim = instance(formula, t).args
        known = source(assume(where))
        return generalise(t, discharge(where, linearly(claim, *known))), known

    (is_continuous, _), (is_smooth, inner) = throughout(continuous, on_closed), throughout(smooth, on_open)
    witness = instance(exists.args[0], t).args[0]
    inside, (rise, step) = witness.args[0], witness.args[1].args
    claim = above_zero(rise if sign > 0 else -rise, strict)

    def scaled(slope: Term, width: Term) -> Term:
        signed = [above_zero(term if sign > 0 else -term, strict) for term in (slope, slope * width)]
        return (signed[0] & (width > 0)) >> signed[1]

    at_witness = linearly(~witness, assume(~claim), by_rule(scaled, step.args), *(discharge(inside, k) for k in inner))
    no_witness = discharge(~claim, generalise(t, at_witness))
    return linearly(is_interval >> claim, rule, is_continuous, is_smooth, no_witness)


def by_concavity(goal: Goal) -> Iterator[Move]:
    """A concave function that is at least 0 at both ends of an interval is so between them."""
    for shape in shapes(goal) if goal.samples.count else ():
        if goal.samples.sign(shape.slope) is not None:
            continue
        bend = derivative(shape.rules.slope, shape.x)
        goal.budget.spend(40 * size(shape.rules.slope))
        if goal.samples.sign(bend.slope) == -1:
            ends = [k for k in reversed(limits(goal, shape.x)) if value_at(goal, shape, k.value) in (set(), {1})]
            low, high = (next((limit for limit in ends if limit.side == side), None) for side in (1, -1))
            if low and high:
                yield _concave(goal, shape, bend, low, high)


def _concave(goal: Goal, shape: Shape, bend: Derivative, low: Limit, high: Limit) -> Move:
    x, function, slope = shape.x, shape.function, shape.rules.slope
    rest = [fact for fact in goal.facts if x.value not in fact.free]
    closed, inside = [*rest, low.value <= x, x <= high.value], [*rest, low.value < x, x < high.value]
    parts = [
        *(goal.signed(replaced(function, {x: end.value}), goal.strict) for end in (low, high)),
        *(low.goal, high.goal, goal.sub(shape.rules.continuous, closed), goal.sub(shape.rules.smooth, inside)),
        *(goal.sub(bend.continuous, inside), goal.sub(bend.smooth, inside), goal.signed(-bend.slope, False, inside)),
    ]

    def build(*theorems: Theorem) -> Theorem:
        continuous, smooth, slope_continuous, *bending = theorems[4:]
        t = fresh("t", REAL, [goal.claim, *goal.facts])
        u = fresh("u", REAL, [goal.claim, t, *goal.facts])
        interior = [assume(fact) for fact in inside[-2:]]
        at_t, at_u = (_mover(goal, x, name, closed + inside, interior) for name in (t, u))
        known = [*theorems[:4], shape.form.proof(), *(_same_value(function, x, end.value) for end in (low, high))]
        for side, end in ((1, low.value), (-1, high.value)):
            here = above_zero(slope if side > 0 else -slope, False)

            def on_open(where: Theorem, side: int = side, here: Term = here) -> list[Theorem]:
                falls = comparison(
                    replaced(slope, {x: u}),
                    (u, *(t, x)[::side]),
                    (-1, False),
                    lambda between: [at_u(slope_continuous, where, between)],
                    lambda between: [at_u(theorem, where, between) for theorem in bending],
                )
                return [at_t(smooth, where), falls, assume(here)]

            rises = comparison(
                replaced(function, {x: t}),
                (t, *(end, x)[::side]),
                (side, False),
                lambda where: [at_t(continuous, where)],
                on_open,
            )
            known.append(discharged([*inside[-2:], here], rises))
        return linearly(goal.claim, *known)

    ends = (", by its values at ", low.value, " and at ", high.value, " and the sign of its second derivative")
    return Move((*shape.subject, " is concave in ", x, *ends), parts, build, told=[*parts[:2], parts[-1]])


def split_at_anchor(goal: Goal) -> Iterator[Move]:
    """Treat the two sides of a point of contact apart, or ask whether a stationary point is within the limits."""
    seen = set()
    for shape in shapes(goal) if goal.samples.count else ():
        x, found = shape.x, limits(goal, shape.x)
        for anchor in anchors(goal, shape):
            conditions = []
            if goal.samples.sign(shape.slope * (x - anchor)) == 1:
                conditions = [limit.value <= anchor for limit in found]
            if is_new_split(goal, anchor <= x) and (
                value_at(goal, shape, anchor) == set() or _is_root(goal, shape, anchor)
            ):
                conditions.append(anchor <= x)
            for condition in conditions:
                if condition not in seen and is_new_split(goal, condition):
                    opposite = condition.with_args(*reversed(condition.args))
                    seen |= {condition, opposite}
                    yield cases(goal, [condition, opposite])


def _is_root(goal: Goal, shape: Shape, anchor: Term) -> bool:
    moved = goal.samples.moved(shape.x, goal.samples.values(anchor))
    return moved.is_defined(shape.slope) and moved.sign(shape.slope) == 0
