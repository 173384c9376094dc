"""`tellapart runs`."""

import click

from ....tools.storage.runs import RunStore
from ...terminal.tables import runs_table
from .. import options as o

_STATUSES = ("running", "paused", "done", "truncated", "failed")


@click.command()
@click.argument("words", nargs=-1)
@click.option("--status", type=click.Choice(_STATUSES), metavar="STATUS", help=f"Only one of: {', '.join(_STATUSES)}.")
@o.count_option("--limit", "-n", default=20, help="List at most this many runs.")
@o.json_option
def runs(words: tuple[str, ...], status: str | None, limit: int, as_json: bool) -> None:
    """List past runs, newest first.

    WORDS must all occur in a run's texts, numbers, titles, questions, strategy, model or verdict.
    """
    found = RunStore(o.load_settings({}).home / "runs.sqlite").find(words, status, limit)
    if as_json:
        o.print_json(found)
    elif found:
        o.show(runs_table(found))
    elif words or status:
        o.say("No run matches.")
    else:
        o.say("There are no runs yet. Try `tellapart judge --example`.")
