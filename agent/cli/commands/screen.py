"""`tellapart screen`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
from rich.table import Table

from ....graphs.runs.spec import checked_text
from ....tools.formats.spreadsheets import check_sheet_path
from ....tools.patents.references import Part
from ...papers.paper import notice
from ...papers.screening import write_screening
from ...terminal.console import clip, table, text
from ...terminal.signals import INTERRUPTED
from ...workflows import screening
from ...workflows.inputs import resolve
from ...workflows.sources import files_of
from .. import options as o

_LISTED = 10  # notes, or patents


@click.command(cls=o.GroupedHelp)
@click.argument("draft")
@click.option("--against", "export", type=o.FILE, metavar="FILE", required=True, help="The table of patents to screen.")
@click.option("--out", type=o.FILE, metavar="FILE", help="Write every patent's outcome to this .xlsx or .csv.")
@o.count_option("--shortlist", "size", default=20, help="Judge this many of the most similar patents.")
@o.text_option
@o.claim_option
@o.column_option("abstract=Summary")
@o.json_option
@o.settings_options()
def screen(
    draft: str,
    export: Path,
    out: Path | None,
    size: int,
    part: Part,
    claim: int | None,
    columns: dict[str, str] | None,
    as_json: bool,
    settings: o.Flags,
) -> int:
    """Rank an export's patents by how much of a draft each covers.

    DRAFT is a text in quotes, a file or an imported patent. Nothing outside is searched unless you name a --source.
    """
    if out:
        check_sheet_path(out, export)
    workspace = o.open_workspace(o.keep_private(settings))
    given = resolve(draft, workspace.settings.home, part, claim)
    wording = checked_text(given.text, "The draft")
    entries, notes = screening.read_entries(export, columns, workspace, part)
    about = [f"The draft is {given.origin or 'the text given'}.", *notes[-_LISTED:], *workspace.spec.notes]
    for note in about:
        o.say(note)
    try:
        with o.progress("Screening") as update:
            chosen = screening.shortlist(wording, entries, workspace, size, update)
            screening.judge_shortlist(wording, files_of(given, export), chosen, workspace, update)
            screening.chart_shortlist(wording, chosen, workspace, update)
    except KeyboardInterrupt:
        o.say("Stopped. The same command goes on from here.", "yellow")
        return INTERRUPTED

    in_order = screening.in_order(entries)
    rows = screening.ranked(entries)
    outcomes = Counter(entry.outcome for entry in in_order)
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
    summary = f"{export.name}: {counts}."
    if out:
        charts = [entry.chart for entry in in_order if entry.chart]
        write_screening(out, rows, charts, [*about, summary, *screening.LEGEND, notice("table")])
    if as_json:
        o.print_json({"counts": outcomes, "patents": rows})
    else:
        o.show(_ranking(in_order[:_LISTED]), text(summary))
    if out:
        o.say(f"Wrote {out}.")
    return 1 if "failed" in outcomes else 0


def _ranking(entries: Sequence[screening.Entry]) -> Table:
    listing = table("rank", "patent", "covers", "verdict", "run", "title")
    for rank, entry in enumerate(entries, 1):
        if entry.outcome == "judged" and (result := entry.result):
            covers = f"{entry.covered or 0:.0%}"
            verdict = f"{result.verdict} {result.p_same:.2f}"
            title = text(clip(entry.patent.title, 50))
            listing.add_row(str(rank), entry.patent.id, covers, verdict, result.run[:8], title)
    for column in listing.columns[:-1]:
        column.no_wrap = True
    return listing
