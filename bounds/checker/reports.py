"""What the checker found, as frozen values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING

from bounds.terms.binding import Lambda
from bounds.terms.term import Term

if TYPE_CHECKING:
    from bounds.checker.derivation import Derivation


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    GAP = "gap"
    VACUOUS = "vacuous"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class NumericCheck:
    """A line about numbers alone, evaluated rigorously at legal points."""

    points: int
    failures: int
    slack: Decimal | None  # The least ratio of the larger side to the smaller, at the points of Tables I-III if any.


@dataclass(frozen=True)
class Step:
    """One line of an argument."""

    label: str
    statement: str
    verdict: Verdict
    reason: str
    note: str = ""
    witness: Mapping[str, str] | None = None
    blocks: tuple[str, ...] = ()  # The headings of the `fix` and `suppose` blocks that the line is in.
    location: str = ""
    term: Term | None = field(default=None, repr=False)
    assumptions: tuple[Term, ...] = field(default=(), repr=False)  # Those of its blocks.
    names: Mapping[str, Term | Lambda] = field(default_factory=dict, repr=False)  # The abbreviations in scope.
    numeric: NumericCheck | None = None


@dataclass(frozen=True)
class Report:
    """The verdict on a statement. `report["3.29"]` is the line with that label."""

    name: str
    statement: str
    hypotheses: tuple[str, ...] = field(repr=False)
    verdict: Verdict
    axioms: tuple[str, ...] = field(repr=False)
    witness: Mapping[str, str] | None
    steps: tuple[Step, ...] = field(repr=False)  # The source's own argument where there is one, or else the proof.
    proof: tuple[Step, ...] = field(repr=False)
    rests_on: tuple["Report", ...] = field(repr=False)  # The lemmas that the proof cites.
    note: str
    derivation: "Derivation" = field(repr=False)

    @property
    def has_argument(self) -> bool:
        return self.derivation.argument is not None

    @property
    def is_as_relied_on(self) -> bool:
        """Whether the verdict is the one that the calculator takes for granted."""
        result = self.derivation.result
        return self.verdict is (Verdict.PROVED if result is None or result.holds else Verdict.REFUTED)

    def lemmas(self) -> list["Report"]:
        """All that the proof rests on, each once, and each after those that it cites."""
        return list({x.derivation: x for lemma in self.rests_on for x in (*lemma.lemmas(), lemma)}.values())

    def __getitem__(self, label: str) -> Step:
        steps = {step.label: step for step in (*self.proof, *self.steps)}
        if label not in steps:
            raise KeyError(f"{self.name} has no line {label!r}: its labels are {', '.join(steps)}")
        return steps[label]
