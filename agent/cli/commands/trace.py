"""`tellapart trace`."""

from dataclasses import asdict
from pathlib import Path

import click

from ....graphs.schema.events import Event
from ....tools.errors import InputError
from ....tools.formats.files import write_text
from ...trace import export, terminal
from ...trace.memo import write_memo
from ...trace.page import trace_page
from .. import options as o


@click.command()
@click.argument("run", default="last")
@click.argument("other", required=False)
@click.option("--full", is_flag=True, help="Show every step of a long run, which is otherwise folded by point.")
@click.option("--html", type=o.FILE, metavar="FILE", help="Write the trace as one self-contained web page.")
@click.option("--memo", type=o.FILE, metavar="FILE", help="Write a memo: .docx, .xlsx or .html.")
@click.option("--mermaid", is_flag=True, help="Print the reasoning graph as Mermaid.")
@click.option("--influence", is_flag=True, help="Show how far each piece of evidence moved the verdict.")
@o.sweep_option
@o.json_option
def trace(
    run: str,
    other: str | None,
    full: bool,
    html: Path | None,
    memo: Path | None,
    mermaid: bool,
    influence: bool,
    sweep: Path | None,
    as_json: bool,
) -> None:
    """Show a run: an id, a prefix of one, or `last`. With two runs, show where they parted."""
    if other and (html or memo or mermaid or influence):
        raise InputError("Two runs can be compared in the terminal or with --json. Give one run for the other forms.")
    workspace = o.open_workspace({}, sweep)
    events = workspace.events(run)
    if other:
        _compare(events, workspace.events(other), as_json)
        return

    shifts = workspace.influence(run) if influence else None
    if html:
        write_text(html, trace_page(events, shifts))
        o.say(f"Wrote {html}.")
    if memo:
        write_memo(memo, events)
        o.say(f"Wrote {memo}.")
    if as_json:
        o.print_json(export.as_json(events, shifts))
    elif mermaid:
        click.echo(export.as_mermaid(events))
    elif shifts is not None:
        o.show(terminal.show_influence(shifts, events))
    elif not (html or memo):
        o.show(terminal.show_trace(events, full=full))


def _compare(first: list[Event], second: list[Event], as_json: bool) -> None:
    if as_json:
        o.print_json(asdict(export.parting(first, second)))
    else:
        o.show(terminal.show_parting(first, second))
