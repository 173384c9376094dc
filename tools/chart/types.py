"""A claim chart, as `chart --json` prints it."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, computed_field

from ..errors import InputError
from ..text import shorten, squeeze

Finding = Literal["found", "missing", "unclear"]
ClaimFinding = Literal["all-found", "missing", "unclear"]
Decider = Literal["checker", "model", "user"]

FINDINGS: tuple[Finding, ...] = ("found", "missing", "unclear")
_SUMMARY_WORDS = 16


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Quote(_Record):
    """Verbatim from the reference. `where` is its paragraph number, claim or page."""

    text: str
    where: str


class Row(_Record):
    """One limitation. Unless it is found, `quote` is only the closest passage, and None if nothing comes close.

    `p` is the software's estimate that it is disclosed. `overruled` is its finding, where the user gave another.
    """

    id: str
    text: str
    finding: Finding
    p: float
    quote: str | None = None
    where: str | None = None
    further: list[Quote] = []  # passages that complete the quote
    note: str = ""
    decided_by: Decider = "checker"
    overruled: Finding | None = None

    @property
    def quotes(self) -> list[Quote]:
        return [Quote(text=self.quote, where=self.where), *self.further] if self.quote and self.where else []

    def quoting(self, quotes: list[Quote]) -> Self:
        if not quotes:
            return self.model_copy(update={"quote": None, "where": None, "further": []})
        first, *further = quotes
        return self.model_copy(update={"quote": first.text, "where": first.where, "further": further})


class ClaimChart(_Record):
    """Its limitations start with those of its `parents`."""

    number: int
    parents: list[int] = []
    limitations: list[Row]

    @computed_field
    @property
    def finding(self) -> ClaimFinding:
        if self.rows_that_are("missing"):
            return "missing"
        return "unclear" if self.rows_that_are("unclear") else "all-found"

    @computed_field
    @property
    def summary(self) -> str:
        parts = []
        if missing := self.rows_that_are("missing"):
            parts.append(f"not found: {'; '.join(map(_named, missing))}")
        if unclear := self.rows_that_are("unclear"):
            parts.append(f"unclear: {'; '.join(map(_named, unclear))}")
        return "; ".join(parts) or "every limitation is found"

    @property
    def own(self) -> list[Row]:
        return [row for row in self.limitations if row.id.startswith(f"{self.number}.")]

    def rows_that_are(self, finding: Finding) -> list[Row]:
        return [row for row in self.limitations if row.finding == finding]


class Named(_Record):
    """What a document is called. Each field is empty where it is not known, and `name` is its file's."""

    number: str = ""
    title: str = ""
    date: str = ""
    name: str = ""

    @property
    def short(self) -> str:
        return self.number or self.name or "the text given"


class Chart(_Record):
    """`searched` says which parts the reference had. `model` is None unless a language model was asked."""

    claims: list[ClaimChart]
    claims_from: Named
    reference: Named
    searched: str
    warnings: list[str] = []
    model: str | None = None
    encoders: list[str] = []
    made: str
    version: str

    @property
    def rows(self) -> list[Row]:
        """Each limitation once, however many claims inherit it."""
        return list({row.id: row for claim in self.claims for row in claim.limitations}.values())

    def overrule(self, row: str, finding: Finding, reason: str = "") -> Self:
        """A chart in which that row has your finding, in every claim that has the row."""
        if finding not in FINDINGS:
            raise InputError(f"A row cannot be {finding!r}. Choose one of: {', '.join(FINDINGS)}.")
        old = next((one for one in self.rows if one.id == row), None)
        if old is None:
            raise InputError(f"The chart has no row {row}. Its rows are: {', '.join(one.id for one in self.rows)}.")
        was = old.overruled or old.finding
        changes = {"finding": finding, "note": squeeze(reason), "decided_by": "user"}
        new = old.model_copy(update=changes | {"overruled": None if was == finding else was})
        claims = [
            claim.model_copy(update={"limitations": [new if one.id == row else one for one in claim.limitations]})
            for claim in self.claims
        ]
        return self.model_copy(update={"claims": claims})


def _named(row: Row) -> str:
    start = shorten(row.text, _SUMMARY_WORDS)
    return f"“{start}{'' if start == row.text else ' …'}” ({row.id})"
