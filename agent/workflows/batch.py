"""Judging many pairs.

A pair's run id follows from its content, so a second attempt picks up where the first stopped.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ...evals.datasets.pairs import A_NAMES, B_NAMES, has_pair_columns
from ...graphs.schema.records import Document
from ...graphs.schema.result import Result, failure
from ...tools.checker.types import Difference, Side
from ...tools.errors import InputError
from ...tools.formats.tables import Table, find_column
from ...tools.patents.references import Part
from ...tools.text import digest
from ..locks import holding
from ..terminal import wording
from ..workspace import Workspace
from .inputs import beyond_identical_abstracts, resolve
from .sources import documents_of

Cells = dict[str, str | float | None]

_GIVE_UP_AFTER = 5  # failures in a row
_ID_NAMES = ("id", "pair_id")


@dataclass(frozen=True)
class PairRow:
    number: int
    id: str
    a: str
    b: str
    cells: dict[str, str]


@dataclass(frozen=True)
class PairTable:
    path: Path
    rows: list[PairRow]
    problems: list[str]  # one for each row that could not be read
    notes: list[str]  # on sheets that were not read


def read_pairs(path: Path) -> PairTable:
    """With no `id` column, rows count from 1."""
    table = Table(path, has_pair_columns, "the columns a and b, each holding a text or a patent number")
    rows: list[PairRow] = []
    for frame in table:
        a_column = find_column(frame.columns, A_NAMES) or ""
        b_column = find_column(frame.columns, B_NAMES) or ""
        id_column = find_column(frame.columns, _ID_NAMES) or ""
        for number, values in zip(frame.index, frame.to_numpy(), strict=True):
            cells = dict(zip(frame.columns, values, strict=True))
            name = cells.get(id_column, "").strip() or str(len(rows) + 1)
            rows.append(PairRow(int(number), name, cells[a_column], cells[b_column], cells))
    if not rows:
        remedy = table.problems[0] if table.problems else "Add a row under the header."
        raise InputError(f"{path} holds no pairs. {remedy}")
    return PairTable(path, rows, table.problems, table.notes)


def judge_once(workspace: Workspace, a: str, b: str, documents: Mapping[Side, Document] | None = None) -> Result:
    """The stored result for these texts and settings, if there is a sound one. Else the run is made.

    If another process is at the same pair, this one waits for its result.
    """
    run = digest(workspace.spec.model_dump(), a, b, documents or {})[:12]
    with holding(workspace.settings.home, f"{run}-turn", wait=True):
        stored = workspace.finished(run) if workspace.store.has(run) else None
        if stored and not stored.degraded:
            return stored
        result = workspace.start(a, b, run=run, documents=documents).advance()
    if result is None:
        raise InputError("Queries cannot be approved one by one for many pairs. Drop --approve, or add --source none.")
    return result


def judge_rows(workspace: Workspace, table: PairTable, part: Part, *, source_named: bool) -> Iterator[Result]:
    """A result for every row. A bad row costs only that row, and has no run.

    A row that names a draft goes to no outside source, unless the command named one.
    """
    private = workspace if source_named else workspace.replace(source="none")
    home = workspace.settings.home

    def judge(row: PairRow) -> Result:
        texts = beyond_identical_abstracts({"a": resolve(row.a, home, part), "b": resolve(row.b, home, part)})
        is_confidential = any(given.confidential for given in texts.values())
        documents = documents_of(texts, table.path)
        return judge_once(private if is_confidential else workspace, texts["a"].text, texts["b"].text, documents)

    failures = 0
    for row in table.rows:
        if failures >= _GIVE_UP_AFTER:
            yield unjudged(workspace, f"Not tried, after {failures} failures in a row. Run again.")
            continue
        try:
            result = judge(row)
            failures = failures + 1 if result.status == "failed" else 0
        except InputError as error:
            result = unjudged(workspace, f"Row {row.number}: {error}")
        yield result


def unjudged(workspace: Workspace, why: str) -> Result:
    return failure(workspace.settings.strategy, workspace.spec.model, why)


def sheet_rows(table: PairTable, results: Sequence[Result]) -> list[Cells]:
    """Every row of the table is accounted for. Those that could not be read come last."""
    lines = [
        _beside(row.cells, result_cells(result) if result else {"status": "not judged yet"})
        for row, result in zip_longest(table.rows, results)
    ]
    blank = dict.fromkeys(table.rows[0].cells, "")
    return lines + [_beside(blank, {"status": "unreadable row", "notes": problem}) for problem in table.problems]


def result_cells(result: Result) -> Cells:
    notes = [result.error, wording.dissent(result.judgment), *result.warnings]
    return {
        "verdict": result.verdict,
        "p_same": result.p_same,
        "relation": wording.RELATIONS[result.relation] if result.relation else None,
        "rationale": f"{result.rationale} ({wording.author_of(result)})" if result.rationale else None,
        "points": "\n".join(map(wording.point_line, wording.by_weight(result.points))),
        "differences": "\n".join(map(_difference_line, result.differences)),
        "status": result.status,
        "notes": " ".join(filter(None, notes)),
        "run": result.run,
    }


def _difference_line(difference: Difference) -> str:
    quotes = {"A": difference["a_quote"], "B": difference["b_quote"]}
    quoted = " ".join(f"{side}: “{quote}”" for side, quote in quotes.items() if quote)
    return f"{difference['axis']}: {difference['note']} {quoted}"


def _beside(theirs: Mapping[str, str], ours: Cells) -> Cells:
    """The user's own cells, then ours. Where a name is taken, ours gets a prefix."""
    taken = {name.lower() for name in theirs}
    renamed = {f"tellapart_{name}" if name in taken else name: value for name, value in ours.items()}
    return {**theirs, **renamed}
