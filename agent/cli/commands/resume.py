"""`tellapart resume`."""

import click

from ...terminal.narration import Narrator
from .. import options as o
from ..driving import drive, print_result


@click.command()
@click.argument("run", default="last")
@o.json_option
def resume(run: str, as_json: bool) -> int:
    """Finish a run that was interrupted or failed.

    RUN is an id, a prefix of one, or `last`, which is the default.
    """
    workspace = o.open_workspace({})
    if result := workspace.finished(run):
        o.say("That run has finished already.")
        return print_result(result, as_json)
    return drive(workspace.reopen(run, Narrator(o.errors())), as_json)
