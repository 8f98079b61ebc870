"""Legal values for a statement's variables: at the edge of what is allowed, or at random."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import TypeAlias

from bounds.terms.binding import Lambda
from bounds.terms.evaluation import Point, UndecidedError, UndefinedError
from bounds.terms.term import INT, OVER_OUTCOMES, Term, conjuncts, is_variable, number, subterms

Values: TypeAlias = Mapping[str, Term | Lambda]  # Each is closed.

PRECISION = 2048
_DIGITS = 8


def is_evaluable(term: Term, values: Values) -> bool:
    return all(symbol.name in values and not symbol.random for symbol in term.free) and not any(
        node.op in OVER_OUTCOMES for node in subterms(term)
    )


def completed(values: Values, conditions: Sequence[Term], wanted: Term | None, random: Random | None) -> Values | None:
    """The values, with one more for each variable that lacks one, if that meets each condition that can be evaluated.

    Without `random`, a variable sits at a limit that depends on the others, such as the least k above K.
    """
    values = dict(values)
    links = [link for condition in conditions for link in conjuncts(condition)]
    terms = [*links, *([] if wanted is None else [wanted])]
    unset = [x for x in subterms(*terms) if is_variable(x) and x.value.name not in values]
    try:
        while unset:
            waiting = {x: sum(not is_evaluable(limit, values) for limit, _, _ in _limits(x, links)) for x in unset}
            x = min(unset, key=lambda x: (waiting[x] > 0, waiting[x] == len(list(_limits(x, links)))))
            unset.remove(x)
            values[x.value.name] = _chosen(x, links, values, random)
        point = Point(values, PRECISION)
        return values if all(point.holds(link) for link in links if is_evaluable(link, values)) else None
    except (UndefinedError, UndecidedError):
        return None


def _limits(x: Term, links: Sequence[Term]) -> Iterator[tuple[Term, bool, str]]:
    """Each term that the variable is compared with, whether that is above it, and how."""
    for link in links:
        if link.op in ("le", "lt", "eq") and x in link.args:
            is_upper = link.args[0] is x
            limit = link.args[is_upper]
            if x.value not in limit.free:
                yield limit, is_upper, link.op


def _chosen(x: Term, links: Sequence[Term], values: Values, random: Random | None) -> Term:
    point = Point(values, PRECISION)
    lows: list[tuple[Fraction, bool]] = []
    highs: list[tuple[Fraction, bool]] = []
    for limit, is_upper, relation in _limits(x, links):
        if not is_evaluable(limit, values):
            continue
        if x.sort is INT:
            rounding = "floor" if is_upper != (relation == "lt") else "ceil"
            edge = Fraction(point.integer(Term(rounding, limit)) + (relation == "lt") * (-1 if is_upper else 1))
        else:
            edge = point.rational(limit) or point.rounded(limit, _DIGITS, up=not is_upper)
            edge += (relation == "lt") * (-1 if is_upper else 1) * abs(edge) / 10**_DIGITS
        if relation == "eq":
            return number(edge)
        (highs if is_upper else lows).append((edge, bool(limit.free)))
    (low, low_moves), (high, high_moves) = max(lows, default=(None, False)), min(highs, default=(None, False))
    if random is None and (low_moves or high_moves):
        return number(high if high_moves and high is not None else low or 0)
    share = Fraction(1, 2) if random is None else Fraction(random.randint(1, 99), 100 * 10 ** random.randint(0, 1))
    if low is not None and high is not None:
        value = low + share * (high - low)
    elif high is not None:
        value = high - 10 * share * (1 + abs(high))
    else:
        value = (low or 0) + (10 * share * (1 + abs(low or 0)) if random or x.sort is not INT else 0)
    return number(math.floor(value) if x.sort is INT else value)
