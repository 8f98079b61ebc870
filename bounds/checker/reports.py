"""What the checker found, as frozen values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from bounds.terms.term import Term


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    GAP = "gap"
    VACUOUS = "vacuous"
    UNKNOWN = "unknown"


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


@dataclass(frozen=True)
class Report:
    """The verdict on a statement."""

    name: str
    statement: str
    hypotheses: tuple[str, ...]
    verdict: Verdict
    axioms: tuple[str, ...]
    witness: Mapping[str, str] | None
    steps: tuple[Step, ...]  # The source's own argument where there is one, and otherwise the proof.
    proof: tuple[Step, ...]
    rests_on: tuple["Report", ...]  # The lemmas that the proof cites.
    note: str = ""
