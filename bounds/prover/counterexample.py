"""Search for exact points at which a claim fails."""

import random
from collections.abc import Sequence
from fractions import Fraction

from bounds.prover.budget import Budget
from bounds.terms.evaluation import Point, UndecidedError, UndefinedError
from bounds.terms.term import FALSE, INT, Term, symbols_in


def find_counterexample(claim: Term, hypotheses: Sequence[Term], budget: Budget) -> dict[str, Fraction] | None:
    """A point that meets the hypotheses, at which the claim is false or undefined."""
    rng = random.Random(0)
    symbols = symbols_in(claim, *hypotheses)
    for _ in range(2000):
        if budget.left <= 0:
            break
        budget.spend(200)
        values = {
            s.name: Fraction(rng.choice([-1, 0, 1, 1, 2, 3, 9, 100]), 1 if s.sort is INT else rng.choice([1, 2, 10]))
            for s in symbols
        }
        point, met = Point(values, 512), False
        try:
            met = all(map(point.holds, hypotheses))
            if met and not point.holds(claim):
                return values
        except UndefinedError:
            if met:
                return values
        except UndecidedError:
            pass
    return None


def find_example(hypotheses: Sequence[Term], budget: Budget) -> dict[str, Fraction] | None:
    """A point that meets the hypotheses."""
    return find_counterexample(FALSE, hypotheses, budget)
