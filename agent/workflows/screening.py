"""Screening a draft against an export: shortlist, judge, and chart it against each patent's whole text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import numpy as np

from ...graphs.chart.charting import Source, make_chart
from ...graphs.schema.records import Document
from ...graphs.schema.result import Result, failure
from ...tools.chart.types import Chart
from ...tools.checker.calibration import Calibration
from ...tools.checker.types import Side
from ...tools.errors import InputError
from ...tools.patents.claims import ClaimSet
from ...tools.patents.exports import Export
from ...tools.patents.links import link_to
from ...tools.patents.record import Patent
from ...tools.patents.references import WHERE_TO_GET, Part, Reference
from ...tools.patents.store import PatentStore
from ...tools.retrieval.bm25 import KeywordIndex
from ...tools.retrieval.embeddings import cached_vectors
from ...tools.text import counted
from ..workspace import Workspace
from .batch import judge_once, result_cells

LEGEND = (
    "draft_covered is the share of the draft that the patent discloses.",
    "The verdict is on the part under `compared`. Limitations were looked for in all that is under `searched`.",
    "The differences are what the draft has and the patent lacks. Not found does not prove that it is not there.",
)

_KEYWORD_WEIGHT = 0.15
_LONGEST_CHARTED = 800  # words of a draft; a longer one is a description, which has no limitations
_ORDER = ("judged", "failed", "not shortlisted", "not before the date", "without text", "unreadable row")
_GRANT_ONLY = "Only its grant date is known, and it may have been published earlier."


@dataclass
class Entry:
    """One patent of the export, with the rows that it came from."""

    patent: Patent
    rows: list[int] = field(default_factory=list)
    outcome: str = "not shortlisted"
    part: str = ""
    text: str = ""
    similarity: float | None = None
    result: Result | None = None
    chart: Chart | None = None
    note: str = ""

    @property
    def covered(self) -> float | None:
        """The share of the draft that its compared text entails or, if that is more, that its chart finds."""
        shares = []
        if self.result and self.result.coverage:
            shares.append(self.result.coverage["a_in_b"])
        if self.chart:
            found = sum(len(row.text) for row in self.chart.rows if row.finding == "found")
            shares.append(found / sum(len(row.text) for row in self.chart.rows))
        return round(max(shares), 2) if shares else None

    @property
    def differences(self) -> list[str]:
        """What the draft has and the patent lacks. What only the patent has does not make the draft new."""
        if self.result is None:
            return []
        if self.chart is None:
            lacking = [point for point in self.result.points if point["finding"] in ("differs", "a_narrower")]
            return [f"Not found: {point['a_words']}" for point in lacking if point["a_words"]]
        (claim,) = self.chart.claims
        return [
            *(f"Not found: {row.text}" for row in claim.rows_that_are("missing")),
            *(f"Unclear: {row.text}" for row in claim.rows_that_are("unclear")),
        ]

    def cells(self) -> dict[str, object]:
        result = self.result
        patent = self.patent
        findings = [row.finding for row in self.chart.rows] if self.chart else []
        judged = result_cells(result) if result else {}
        return {
            "patent": patent.id,
            "title": patent.title,
            "outcome": self.outcome,
            "draft_covered": self.covered,
            "limitations_found": f"{findings.count('found')} of {len(findings)}" if findings else None,
            "verdict": judged.get("verdict"),
            "p_same": judged.get("p_same"),
            "similarity": self.similarity,
            "differences": "\n".join(self.differences) if result else None,
            "published": patent.earliest_date,
            "assignee": patent.assignee,
            "compared": self.part,
            "searched": self.chart and self.chart.searched,
            "judged_by": result and result.strategy,
            "notes": f"{self.note} {judged.get('notes') or ''}".strip(),
            "export_rows": ", ".join(map(str, self.rows)),
            "run": judged.get("run"),
            "link": link_to(patent.id),
        }


def read_entries(
    path: Path, columns: Mapping[str, str] | None, workspace: Workspace, part: Part
) -> tuple[list[Entry], list[str]]:
    """The export's patents, and what the user should know of how it was read.

    What a row lacks is taken from the imported patents. A patent without the wanted part is compared by another.
    """
    export = Export(path, columns)
    store = PatentStore(workspace.settings.home)
    entries: dict[str, Entry] = {}
    for number, patent in export:
        entry = entries.setdefault(patent.id, Entry(patent))
        entry.rows.append(number)
        entry.patent.fill_from(patent)
    for entry in entries.values():
        if imported := store.find(entry.patent.id):
            entry.patent.fill_from(imported)
        _choose_text(entry, part)
        if workspace.settings.before:
            _apply_date(entry, workspace.settings.before)
    if not any(entry.text for entry in entries.values()):
        raise InputError(
            f"No patent in {path.name} has a text to compare. {WHERE_TO_GET['abstract']} Use or import one of those."
        )
    notes = list(export.notes)
    if doubtful := sum(entry.note == _GRANT_ONLY for entry in entries.values()):
        notes.append(
            f"--before left out {counted(doubtful, 'patent')} by the grant date alone. Such a patent may have been "
            "published earlier: import an export with the earliest publication, as Espacenet's has."
        )
    unreadable = [Entry(Patent(""), outcome="unreadable row", note=problem) for problem in export.problems]
    return [*entries.values(), *unreadable], notes


def _choose_text(entry: Entry, wanted: Part) -> None:
    for part in (wanted, "abstract", "claims"):
        if text := entry.patent.part(part):
            entry.part = part
            entry.text = text
            return
    entry.outcome = "without text"


def _apply_date(entry: Entry, before: date) -> None:
    """The earliest known publication counts."""
    published = entry.patent.earliest_date
    if published >= before.isoformat():
        entry.outcome = "not before the date"
        entry.note = _GRANT_ONLY if entry.patent.may_be_older else ""
    elif entry.text and not published:
        entry.note = "It has no date, so it was kept."


def shortlist(
    draft: str, entries: Sequence[Entry], workspace: Workspace, size: int, progress: Callable[..., None]
) -> list[Entry]:
    """By meaning, with a little weight for shared keywords."""
    candidates = [entry for entry in entries if entry.outcome == "not shortlisted"]
    if not candidates:
        return []
    embedder = workspace.resources.embedder
    texts = [entry.text for entry in candidates]
    with workspace.resources.network_policy():
        vectors = cached_vectors(
            embedder, workspace.resources.cache, texts, lambda done: progress(done, len(texts), "shortlisting")
        )
        cosines = vectors @ embedder.embed([draft])[0]
    for entry, cosine in zip(candidates, cosines, strict=True):
        entry.similarity = round(float(cosine), 3)
    scores = cosines + _KEYWORD_WEIGHT * KeywordIndex(texts).scores(draft)
    return [candidates[i] for i in np.argsort(-scores, kind="stable")[:size]]


def judge_shortlist(
    draft: str, files: list[str], chosen: Sequence[Entry], workspace: Workspace, progress: Callable[..., None]
) -> None:
    """The checker judges them all, and the agent those that stay unclear. `files` are the draft's and the export's."""
    checker = workspace.replace(strategy="checker")
    calibration = Calibration.model_validate(checker.spec.calibration)
    for done, entry in enumerate(chosen, 1):
        _judge(entry, draft, files, checker)
        progress(done, len(chosen), "the checker")
    if workspace.settings.strategy == "checker":
        return
    unclear = [entry for entry in chosen if _is_unclear(entry, calibration)]
    for done, entry in enumerate(unclear, 1):
        checkers_result = entry.result
        _judge(entry, draft, files, workspace)
        if entry.result and entry.result.error:
            entry.note = f"The agent failed, so the checker's verdict stands. {entry.result.error}"
            entry.result = checkers_result
            entry.outcome = "judged"
        progress(done, len(unclear), "the agent, on unclear patents")


def chart_shortlist(draft: str, chosen: Sequence[Entry], workspace: Workspace, progress: Callable[..., None]) -> None:
    """By the checker alone. `tellapart chart` gives one patent's unclear rows to the language model."""
    if len(draft.split()) > _LONGEST_CHARTED:
        return
    resources = workspace.replace(strategy="checker").resources
    claims = Source(Reference(claims=ClaimSet({1: draft})))
    judged = [entry for entry in chosen if entry.outcome == "judged"]
    for done, entry in enumerate(judged, 1):
        try:
            entry.chart = make_chart(claims, Source(entry.patent.reference()), resources)
        except InputError as error:
            entry.note = f"{entry.note} It was not charted. {error}".strip()
        progress(done, len(judged), "limitation by limitation")


def in_order(entries: Sequence[Entry]) -> list[Entry]:
    """Those that cover most of the draft first, then the rest by similarity."""

    def place(entry: Entry) -> tuple[float, ...]:
        p_same = entry.result and entry.result.p_same
        return _ORDER.index(entry.outcome), -(entry.covered or 0), -(p_same or 0), -(entry.similarity or 0)

    return sorted(entries, key=place)


def ranked(entries: Sequence[Entry]) -> list[dict[str, object]]:
    rows = [entry.cells() for entry in in_order(entries)]
    return [{"rank": rank if row["outcome"] == "judged" else None, **row} for rank, row in enumerate(rows, 1)]


def _document(entry: Entry) -> Document:
    patent = entry.patent
    part = "the first independent claim" if entry.part == "claims" else f"the {entry.part}"
    return Document(number=patent.id, title=patent.title, date=patent.date, part=part)


def _is_unclear(entry: Entry, calibration: Calibration) -> bool:
    p_same = entry.result.p_same if entry.result else None
    return p_same is not None and not calibration.is_clear(p_same)


def _judge(entry: Entry, draft: str, files: list[str], workspace: Workspace) -> None:
    documents: dict[Side, Document] = {"a": Document(files=files), "b": _document(entry)}
    try:
        entry.result = judge_once(workspace, draft, entry.text, documents)
    except InputError as error:
        entry.result = failure(workspace.settings.strategy, workspace.settings.model, str(error))
    entry.outcome = "failed" if entry.result.error else "judged"
