"""From what a user typed to a claim chart, and to their own findings in it."""

import re
from dataclasses import dataclass
from pathlib import Path

from ...graphs.chart.charting import Source, make_chart, quietly
from ...graphs.chart.state import Progress
from ...graphs.context.resources import Resources
from ...tools.chart.types import Chart, Finding
from ...tools.errors import InputError
from .inputs import Located, locate

_OVERRULING = re.compile(
    r"(?P<row>\d+\.\d+)\s*[= ]\s*(?P<finding>found|missing|not[ -]found|unclear)\b[\s:,]*(?P<reason>.*)",
    re.IGNORECASE | re.DOTALL,
)
_FINDINGS: dict[str, Finding] = {"found": "found", "unclear": "unclear"}


@dataclass(frozen=True)
class Overruling:
    row: str
    finding: Finding
    reason: str

    @classmethod
    def read(cls, words: str) -> "Overruling":
        """From "1.3=found: see Fig. 2"."""
        parts = _OVERRULING.fullmatch(words.strip())
        if not parts:
            raise InputError(
                f"Cannot read {words!r}. Give a row, found, missing or unclear, and perhaps why: 1.3=found."
            )
        return cls(parts["row"], _FINDINGS.get(parts["finding"].lower(), "missing"), parts["reason"])

    def applied_to(self, chart: Chart) -> Chart:
        return chart.overrule(self.row, self.finding, self.reason)


@dataclass(frozen=True)
class ChartInputs:
    claims: Located
    reference: Located
    claim: int | None = None

    @classmethod
    def find(cls, claims: str | Path, reference: str | Path, home: Path, claim: int | None = None) -> "ChartInputs":
        """Each is a text, a file or the number of an imported patent. The first may name a claim."""
        if not (isinstance(claims, str | Path) and isinstance(reference, str | Path)):
            raise InputError("The claims and the reference must each be a text, a path or a patent's number.")
        ours = locate(str(claims), home)
        theirs = locate(str(reference), home)
        if ours.claim is not None and claim not in (None, ours.claim):
            raise InputError(f"{claims} and --claim {claim} name different claims. Drop one of them.")
        if theirs.claim is not None:
            raise InputError(f"A chart searches the whole reference. Name {theirs.name} without a claim.")
        return cls(ours, theirs, claim if ours.claim is None else ours.claim)

    @property
    def files(self) -> list[Path]:
        return [side.path for side in (self.claims, self.reference) if side.path]

    def chart(self, resources: Resources, progress: Progress = quietly) -> Chart:
        return make_chart(source_of(self.claims), source_of(self.reference), resources, self.claim, progress)


def source_of(located: Located) -> Source:
    return Source(located.reference, located.name if located.path else "")
