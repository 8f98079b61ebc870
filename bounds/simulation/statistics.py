"""What a count of failures says about a claimed probability. Nothing here knows which algorithm ran."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from scipy.special import betainccinv, betaincinv

Verdict: TypeAlias = Literal["consistent", "violated", "inconclusive", "skipped"]

# High, because one report holds many verdicts, and a false "violated" would accuse a theorem.
VERDICT_CONFIDENCE = 0.999
_FAILURES_AT_THE_BOUND = 1000


def clopper_pearson(failures: int, runs: int, confidence: float = 0.95) -> tuple[float, float]:
    """The exact two-sided interval for the probability of failure.

    >>> [round(end, 4) for end in clopper_pearson(0, 100)]
    [0.0, 0.0362]
    """
    tail = (1 - confidence) / 2
    low = betaincinv(failures, runs - failures + 1, tail) if failures else 0
    high = betainccinv(failures + 1, runs - failures, tail) if failures < runs else 1
    return float(low), float(high)


def runs_for(claimed: Fraction) -> int:
    """Enough runs to tell a failure rate from the claimed one when the two differ by a fifth."""
    return math.ceil(_FAILURES_AT_THE_BOUND / claimed)


def fewest_runs(claimed: Fraction) -> int:
    """Enough runs for the verdict "consistent" if none of them fails."""
    return math.ceil(Fraction(-math.log((1 - VERDICT_CONFIDENCE) / 2)) / claimed)


@dataclass(frozen=True, kw_only=True)
class Validation:
    """One result held against runs.

    `claimed` bounds the probability of failure, and is 0 for a result that allows none. `expected_to_hold` is
    False for a statement known to be false. `setting` says what was run, or why nothing was.
    """

    name: str
    claimed: Fraction
    setting: str
    failures: int = 0
    runs: int = 0
    expected_to_hold: bool = True

    @property
    def observed(self) -> float | None:
        return self.failures / self.runs if self.runs else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return clopper_pearson(self.failures, self.runs, VERDICT_CONFIDENCE) if self.runs else None

    @property
    def verdict(self) -> Verdict:
        """Where the interval lies: wholly above the claim, wholly below it, or across it."""
        if self.interval is None:
            return "skipped"
        low, high = self.interval
        if low > self.claimed:
            return "violated"
        # No interval fits below a claim of 0, and a single failure refutes it.
        return "consistent" if high <= self.claimed or not self.claimed else "inconclusive"

    @property
    def contradicts_us(self) -> bool:
        """Whether the runs violate a result that we call true."""
        return self.expected_to_hold and self.verdict == "violated"
