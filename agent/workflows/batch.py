"""Judging many pairs.

A pair's run id follows from its content, so a second attempt picks up where the first stopped.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...evals.datasets.pairs import A_NAMES, B_NAMES, has_pair_columns
from ...graphs.schema.events import result_of
from ...graphs.schema.result import Result, failure
from ...tools.errors import InputError
from ...tools.formats.tables import Table, find_column
from ...tools.patents.references import Part
from ...tools.text import digest
from ..workspace import Workspace
from .inputs import resolve

_GIVE_UP_AFTER = 5  # failures in a row


@dataclass(frozen=True)
class PairRow:
    number: int
    id: str
    a: str
    b: str
    cells: dict[str, str]


def read_rows(path: Path) -> tuple[list[PairRow], list[str]]:
    """The rows, and what is wrong with those that could not be read. With no `id` column, rows count from 1."""
    table, rows = Table(path, has_pair_columns, "the columns a and b, each holding a text or a patent number"), []
    for frame in table:
        a, b, id_column = (find_column(frame.columns, names) for names in (A_NAMES, B_NAMES, ("id", "pair_id")))
        records: Any = frame.to_dict("records")
        for number, cells in zip(frame.index, records, strict=True):
            pair_id = cells.get(id_column, "").strip() or str(len(rows) + 1)
            rows.append(PairRow(int(number), pair_id, cells[a], cells[b], cells))
    if not rows:
        raise InputError(f"{path} holds no pairs. {' '.join(table.problems[:1]) or 'Add a row under the header.'}")
    return rows, table.problems


def judge_once(workspace: Workspace, a: str, b: str) -> Result:
    """The stored result for these texts and settings, if there is a sound one. Else the run is finished or made."""
    run = digest(workspace.spec.model_dump(), a, b)[:12]
    if workspace.store.has(run):
        result = result_of(workspace.events(run))
        if result and result.status != "failed" and not result.degraded:
            return result
    result = workspace.start(a, b, run=run).advance()
    if result is None:
        raise InputError("Queries cannot be approved one by one for many pairs. Drop --approve, or add --source none.")
    return result


def judge_rows(workspace: Workspace, rows: list[PairRow], part: Part, source_named: bool = False) -> Iterator[Result]:
    """A result for every row. A bad row costs only that row, and has no run.

    A row that names a draft goes to no outside source, unless the command named one.
    """
    private = workspace if source_named else workspace.replace(source="none")
    model = workspace.spec.model
    failures = 0

    def judge(row: PairRow) -> Result:
        a, b = (resolve(cell, workspace.settings.home, part) for cell in (row.a, row.b))
        return judge_once(private if a.confidential or b.confidential else workspace, a.text, b.text)

    for row in rows:
        if failures >= _GIVE_UP_AFTER:
            yield failure(workspace.settings.strategy, model, f"Not tried, after {failures} failures in a row. Run again.")
            continue
        try:
            result = judge(row)
            failures = failures + 1 if result.status == "failed" else 0
        except InputError as error:
            result = failure(workspace.settings.strategy, model, f"Row {row.number}: {error}")
        yield result


def result_cells(result: Result) -> dict[str, Any]:
    def quoted(difference: Any) -> str:
        quotes = " ".join(f"{side.upper()}: “{quote}”" for side in "ab" if (quote := difference[f"{side}_quote"]))
        return f"{difference['axis']}: {difference['note']} {quotes}"

    return {
        "verdict": result.verdict,
        "p_same": result.p_same,
        "differences": "\n".join(map(quoted, result.differences)),
        "status": result.status,
        "notes": " ".join(filter(None, [result.error, *result.warnings])),
        "run": result.run,
    }


def sheet_row(row: PairRow, result: Result | None) -> dict[str, Any]:
    """The user's own cells, then ours. Where a name is taken, ours gets a prefix."""
    ours = result_cells(result) if result else {"status": "not judged yet"}
    taken = {name.lower() for name in row.cells}
    return row.cells | {f"tellapart_{name}" if name in taken else name: value for name, value in ours.items()}
