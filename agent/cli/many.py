"""`judge --pairs`."""

from pathlib import Path

from ...graphs.schema.result import Result
from ...tools.formats.spreadsheets import check_sheet_path, write_sheet
from ...tools.patents.references import Part
from ..outputs import check_output
from ..terminal.console import clip, labelled, text
from ..terminal.results import summary
from ..terminal.signals import INTERRUPTED
from ..workflows.batch import judge_rows, read_pairs, sheet_rows, unjudged
from . import options as o

_WIDEST_ID = 24


def judge_many(path: Path, out: Path | None, part: Part, as_json: bool, settings: o.Flags) -> int:
    table = read_pairs(path)
    workspace = o.open_workspace(settings)
    if out:
        check_output(out, [cell for row in table.rows for cell in (row.a, row.b)])  # a cell may name a file
        check_sheet_path(out)
    for note in [*table.notes, *table.problems, *workspace.spec.notes]:
        o.say(note, "yellow")

    id_width = min(max(len(row.id) for row in table.rows), _WIDEST_ID)
    results: list[Result] = []
    try:
        with o.progress("Judging") as update:
            update(0, len(table.rows))
            judged = judge_rows(workspace, table, part, source_named="source" in settings)
            for row, result in zip(table.rows, judged, strict=True):
                results.append(result)
                if as_json:
                    o.print_json({"id": row.id, **result.model_dump()})
                elif not out:
                    o.show(labelled(text(clip(row.id, _WIDEST_ID)), summary(result), id_width))
                if result.error and (as_json or out):
                    o.say(result.error, "red")
                update(len(results), len(table.rows))
    except KeyboardInterrupt:
        o.say("Stopped. The same command goes on from here.", "yellow")
        return INTERRUPTED
    finally:
        if out and results:
            write_sheet(out, sheet_rows(table, results), table.notes)
            o.say(f"Wrote {out}.")

    unreadable = [unjudged(workspace, problem) for problem in table.problems]
    if as_json:
        for result in unreadable:
            o.print_json({"id": None, **result.model_dump()})
    return _exit_status([*results, *unreadable])


def _exit_status(results: list[Result]) -> int:
    failed = [result for result in results if result.status == "failed"]
    if any(result.run for result in failed):  # a row that is bad input has no run
        return 1
    return 2 if failed else 0
