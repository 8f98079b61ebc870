"""The normal form: one quotient of polynomials in atoms that the laws of exp, log and powers cannot take apart.

A logarithm splits over the positive factors of its argument, and an exponential or a power over the terms of its
exponent. Each form comes with a proof that is carried out only if it is needed.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import NamedTuple, Protocol, TypeAlias

from flint import fmpz

from bounds.kernel.numeric import by_evaluation
from bounds.kernel.smt import MAX_EXPANDED_POWER, Theory
from bounds.kernel.theorem import RuleError, Theorem
from bounds.prover.budget import Budget
from bounds.prover.constants import bracket
from bounds.prover.identities import identity
from bounds.prover.lemmas import lemma, power_of_power, wholeness
from bounds.prover.polynomials import (
    ONE,
    ZERO,
    Factors,
    Ring,
    UnwieldyError,
    atoms_of,
    divisor_of,
    is_arithmetic,
    product,
    size,
    summands,
    total,
)
from bounds.prover.steps import applied, by_rule, linearly, symmetric, transitive
from bounds.terms.term import INT, Term, equal, exp, log, number, subterms

Promise: TypeAlias = Callable[[], Theorem]

_MAX_SPLIT = 12  # exp(12*x) is exp(x)^12, and exp(13*x) an atom of its own.
_MAX_PRIME = 13
_MAX_PASSES = 5


class Equation(NamedTuple):
    value: Term
    proof: Promise  # That the term which it was made for equals the value.


class Oracle(Protocol):
    """Answers easy questions about signs, under some facts."""

    budget: Budget

    def shown(self, claim: Term) -> Promise | None: ...

    def needed(self, claim: Term) -> Theorem: ...


class _Family(NamedTuple):
    """The atoms base^(c*exponent) for rational c. A base of None is e."""

    base: Term | None
    exponent: tuple[tuple[Term, int], ...]

    def member(self, weight: Fraction) -> Term:
        exponent = product(self.exponent, weight)
        return exp(exponent) if self.base is None else self.base if exponent is ONE else self.base**exponent


def is_exponential(atom: Term) -> bool:
    return atom.op == "exp" or (atom.op == "pow" and not is_arithmetic(atom))


def is_root(atom: Term) -> bool:
    exponent = atom.args[1] if atom.op == "pow" else ZERO
    return exponent.op == "number" and exponent.value.numerator == 1 and 1 < 1 / exponent.value <= MAX_EXPANDED_POWER


def logarithm_of(term: Term) -> Term:
    return term.args[0] if term.op == "exp" else term.args[1] * log(term.args[0]) if term.op == "pow" else log(term)


class Normaliser:
    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle
        self._forms: dict[Term, Equation | None] = {}
        self._laws: dict[Term, Equation | None] = {}
        self._families: dict[Term, tuple[_Family, Fraction]] = {}

    def __call__(self, term: Term) -> Equation | None:
        """The normal form, unless it is too large or a divisor is not seen to differ from 0."""
        if term not in self._forms:
            try:
                self._forms[term] = self._normal(term)
            except UnwieldyError:
                self._forms[term] = None
        return self._forms[term]

    def zero(self, term: Term) -> Theorem:
        """⊢ term == 0, for a term that is known to have that normal form."""
        form = self(term)
        if form is None or form.value is not ZERO:
            raise RuleError(f"{term!r} does not simplify to 0")
        return form.proof()

    def nonzero(self, term: Term) -> Theorem:
        return self._oracle.needed(~equal(term, 0))

    def sign(self, term: Term) -> int | None:
        """1 or -1, if the term is easily shown to be positive or negative."""
        return 1 if self._oracle.shown(term > 0) else -1 if self._oracle.shown(term < 0) else None

    def _required(self, term: Term) -> Equation:
        if (form := self(term)) is None:
            raise UnwieldyError
        return form

    def _normal(self, term: Term) -> Equation:
        form = self._pass(term, {})
        for _ in range(_MAX_PASSES):
            if not (laws := self._common_roots(form.value) or self._whole_powers_of_roots(form.value)):
                break
            form = _chained(form, self._pass(form.value, laws))
        return form

    def _pass(self, term: Term, laws: dict[Term, Equation]) -> Equation:
        seen, pending = set(), [term]
        while pending:
            if (node := pending.pop()) in seen:
                continue
            seen.add(node)
            if node not in laws and not is_arithmetic(node) and (law := self._law(node)):
                laws[node] = law
            if node in laws:
                pending.append(laws[node].value)
            elif is_arithmetic(node):
                if (divisor := divisor_of(node)) is not None and not self._oracle.shown(~equal(divisor, 0)):
                    raise UnwieldyError
                pending += node.args
        self._oracle.budget.require(80 + 15 * len(seen))
        ring = Ring(term, laws={node: law.value for node, law in laws.items()})
        value = ring.ratio(*ring.quotient(term))
        self._oracle.budget.spend(12 * size(value))
        return _equation(value, lambda: identity(term, value, self.nonzero, {n: law.proof for n, law in laws.items()}))

    def _law(self, atom: Term) -> Equation | None:
        if atom.args and atom not in self._laws:
            try:
                law = self._found_law(atom)
            except UnwieldyError:
                law = None
            self._laws[atom] = law if law and atom not in atoms_of(law.value) else None
        return self._laws.get(atom)

    def _found_law(self, atom: Term) -> Equation | None:
        if not atom.free and (ends := bracket(atom, 3)) and ends[0] == ends[1] and _is_short(ends[0]):
            return _evaluated(atom, number(ends[0]))
        if atom.op == "log":
            return self._split_number(atom) if atom.args[0].op == "number" else self._split_logarithm(atom)
        if atom.op == "exp" or (atom.op == "pow" and self._oracle.shown(atom.args[0] > 0)):
            return self._split_exponential(atom)
        if atom.op in ("pow", "floor", "ceil"):
            return self._with_normal_arguments(atom) or (self._power_of_any_base(atom) if atom.op == "pow" else None)
        return None

    def _with_normal_arguments(self, atom: Term) -> Equation | None:
        forms = [self._required(arg) for arg in atom.args]
        if (value := atom.with_args(*(form.value for form in forms))) is atom:
            return None

        def congruence(a: Term, b: Term, c: Term, d: Term) -> Term:
            old, new = atom.with_args(*(a, c)[: len(forms)]), atom.with_args(*(b, d)[: len(forms)])
            return equal(a, b) >> (equal(c, d) >> equal(old, new))

        sides = [atom.args[0], value.args[0], atom.args[-1], value.args[-1]]
        return _equation(
            value, lambda: applied(by_rule(congruence, sides, Theory.LINEAR), forms[0].proof(), forms[-1].proof())
        )

    def _power_of_any_base(self, atom: Term) -> Equation | None:
        base, exponent = atom.args
        shown, needed = self._oracle.shown, self._oracle.needed
        if base is ZERO and shown(exponent > 0):
            return _equation(
                ZERO, lambda: linearly(equal(atom, 0), lemma("power-sign", base, exponent), needed(exponent > 0))
            )
        if exponent.op == "number":
            times, unit = exponent.value.numerator, Fraction(1, exponent.value.denominator)
            if not (0 < times <= _MAX_SPLIT and is_root(base**unit) and shown(base >= 0)):
                return None
            self._families[base**unit] = _Family(base, ()), unit
            return _equation((base**unit) ** times, lambda: symmetric(self._root_power(base**unit, times)))
        constant = sum(sign * part.value for part, sign in summands(exponent) if part.op == "number")
        lower = self._required(exponent - 1).value
        if not 1 <= constant <= _MAX_SPLIT or not shown(lower >= 0):
            return None
        if not (allowed := shown(base >= 0)) and lower.sort is not INT:
            return None

        def proof() -> Theorem:
            conditions = [
                needed(lower >= 0),
                self.zero(exponent - lower - 1),
                allowed() if allowed else wholeness(lower),
            ]
            return linearly(equal(atom, base * base**lower), lemma("power-step", base, lower, exponent), *conditions)

        return _equation(base * base**lower, proof)

    def _split_number(self, atom: Term) -> Equation | None:
        value = atom.args[0].value
        if value <= 0:
            return None
        parts = [
            (int(prime), sign * int(power))
            for whole, sign in ((value.numerator, 1), (value.denominator, -1))
            for prime, power in fmpz(whole).factor_smooth(15, proved=0)
        ]
        if any(prime > _MAX_PRIME for prime, _ in parts):
            return _evaluated(atom, -log(1 / value)) if value < 1 else None
        return _evaluated(atom, total([(power * log(prime), 1) for prime, power in parts]))

    def _split_logarithm(self, atom: Term) -> Equation | None:
        [argument] = atom.args
        inside = self._required(argument).value
        ring = Ring(inside)
        weight, powers = ring.factors(*ring.quotient(inside))
        factors: Factors = []
        top = bottom = ring.one  # The factors of unknown sign stay together.
        for factor, power in powers:
            if sign := self.sign(ring.term(factor)):
                factors.append((ring.term(sign * factor), power))
                weight *= sign ** abs(power)
            else:
                top, bottom = top * factor ** max(power, 0), bottom * factor ** max(-power, 0)
        if top != bottom:
            factors.append((ring.ratio(top if weight > 0 else -top, bottom), 1))
        if not weight or (top == bottom and weight < 0) or (top != bottom and self.sign(factors[-1][0]) != 1):
            return self._with_normal_arguments(atom)
        factors += [(number(abs(weight)), 1)] * (abs(weight) != 1)
        for factor, _ in factors:
            if factor.op not in ("exp", "pow", "number") and factor is not argument:
                self._laws.setdefault(log(factor), None)
        multiplied, added, are_equal = self._as_exponential(factors)

        def proof() -> Theorem:
            is_exp = linearly(equal(argument, exp(added)), are_equal(), self.zero(argument - multiplied))
            return applied(lemma("log-of-exp", argument, added), is_exp)

        return _equation(added, proof)

    def _split_exponential(self, atom: Term) -> Equation | None:
        exponent = self._required(logarithm_of(atom)).value
        ring = Ring(exponent)
        top, bottom = ring.quotient(exponent)
        whole, rest = divmod(top, bottom)
        factors: Factors = []
        for piece, below in [(m, ring.one) for m in ring.pieces(whole)] + [(m, bottom) for m in ring.pieces(rest)]:
            common = piece.gcd(below)
            weight, powers = ring.factors(piece / common, below / common)
            family = self._family([(ring.term(factor), power) for factor, power in powers])
            times = abs(weight.numerator) if abs(weight.numerator) <= _MAX_SPLIT else 1
            member = family.member(abs(weight) / times)
            if member is not family.base:
                self._families[member] = family, abs(weight) / times
                self._laws.setdefault(member, None)
            factors.append((member, times if weight > 0 else -times))
        return self._as_product(atom, factors)

    def _family(self, powers: Factors) -> _Family:
        for factor, power in powers:
            if factor.op == "log" and power == 1 and self._oracle.shown(factor.args[0] > 0):
                return _Family(factor.args[0], tuple(pair for pair in powers if pair[0] is not factor))
        return _Family(None, tuple(powers))

    def _as_product(self, atom: Term, factors: Factors) -> Equation:
        multiplied, added, are_equal = self._as_exponential(factors)

        def proof() -> Theorem:
            same_exponent = self.zero(logarithm_of(atom) - added)
            return linearly(equal(atom, multiplied), self._is_exp(atom), are_equal(), same_exponent)

        return _equation(multiplied, proof)

    def _as_exponential(self, factors: Factors) -> tuple[Term, Term, Promise]:
        """A product of positive factors, the sum of their logarithms, and a proof that it is exp of that sum."""
        steps = [(factor, power > 0) for factor, power in factors for _ in range(abs(power))]
        multiplied, added = ONE, ZERO
        stages = []
        for factor, up in steps:
            stages.append(("exp-times" if up else "exp-over", multiplied, factor, added, logarithm_of(factor)))
            multiplied = multiplied * factor if up else multiplied / factor
            added = added + logarithm_of(factor) if up else added - logarithm_of(factor)

        def proof() -> Theorem:
            theorem = by_evaluation(equal(1, exp(0)))
            for stage in stages:
                theorem = applied(lemma(*stage), theorem, self._is_exp(stage[2]))
            return theorem

        return multiplied, added, proof

    def _is_exp(self, term: Term) -> Theorem:
        """⊢ term == exp(its logarithm)."""
        if term.op == "exp":
            return by_rule(lambda a: equal(a, a), [term])
        if term.op == "pow":
            return applied(lemma("power-positive", *term.args), self._oracle.needed(term.args[0] > 0))
        return symmetric(applied(lemma("log-inverse", term), self._oracle.needed(term > 0)))

    def _common_roots(self, term: Term) -> dict[Term, Equation]:
        """Laws that write exp(x) and exp(x/2), or x^(1/2) and x^(1/3), as powers of one atom."""
        groups: dict[_Family, list[tuple[Term, int]]] = {}
        for atom in atoms_of(term):
            if atom in self._families and (entry := self._families[atom])[1].numerator == 1:
                groups.setdefault(entry[0], []).append((atom, entry[1].denominator))
        laws: dict[Term, Equation] = {}
        for family, members in groups.items():
            common = math.lcm(*(degree for _, degree in members))
            if len(members) > 1 and common <= _MAX_SPLIT * min(degree for _, degree in members):
                unit = family.member(Fraction(1, common))
                self._families[unit], self._laws[unit] = (family, Fraction(1, common)), None
                laws |= {atom: self._as_power(atom, unit, common // n) for atom, n in members if n != common}
        return laws

    def _as_power(self, atom: Term, unit: Term, times: int) -> Equation:
        if not is_root(unit):
            return self._as_product(atom, [(unit, times)])
        return _equation(unit**times, lambda: symmetric(self._root_power(unit, times)))

    def _root_power(self, root: Term, times: int) -> Theorem:
        base, exponent = root.args
        return applied(power_of_power(base, exponent.value, times), self._oracle.needed(base >= 0))

    def _whole_powers_of_roots(self, term: Term) -> dict[Term, Equation]:
        """Laws such as sqrt(x)^3 == x*sqrt(x)."""
        roots = [atom for atom in atoms_of(term) if is_root(atom) and atom in self._families]
        powers = (
            [n for n in subterms(term) if n.op == "pow" and n.args[0] in roots and is_arithmetic(n)] if roots else []
        )
        return {n: self._lowered(n) for n in powers if n.args[1].value * n.args[0].args[1].value >= 1}

    def _lowered(self, power: Term) -> Equation:
        root, times = power.args[0], int(power.args[1].value)
        degree = root.args[1].value.denominator
        whole, rest = divmod(times, degree)

        def rule(s: Term, x: Term) -> Term:
            return equal(s**degree, x**1) >> equal(s**times, x**whole * s**rest)

        value = root.args[0] ** whole * root**rest
        return _equation(value, lambda: applied(by_rule(rule, [root, root.args[0]]), self._root_power(root, degree)))


def _equation(value: Term, proof: Promise) -> Equation:
    return Equation(value, cache(proof))


def _chained(first: Equation, second: Equation) -> Equation:
    return _equation(second.value, lambda: transitive(first.proof(), second.proof()))


def _evaluated(constant: Term, value: Term) -> Equation:
    return _equation(value, lambda: by_evaluation(equal(constant, value)))


def _is_short(value: Fraction) -> bool:
    return value.numerator.bit_length() + value.denominator.bit_length() < 400
