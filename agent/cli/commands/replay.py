"""`tellapart replay`."""

from pathlib import Path

import click

from ....graphs.runs.replay import WhatIf
from ....graphs.schema.settings import MACHINE_SETTINGS
from ...terminal.narration import Narrator
from .. import options as o
from ..driving import drive


@click.command(cls=o.GroupedHelp)
@click.argument("run", default="last")
@click.option(
    "--without",
    multiple=True,
    metavar="ID",
    help="Leave out a question (q2), a passage (p5), or what was found on a point (d1). Repeatable.",
)
@click.option(
    "--answer",
    "answers",
    multiple=True,
    metavar="ID=TEXT",
    help="Replace an answer (q1=...), or overrule a point (d2=same, differs, a-narrower or b-narrower). Repeatable.",
)
@o.sweep_option
@o.json_option
@o.settings_options()
def replay(
    run: str,
    without: tuple[str, ...],
    answers: tuple[str, ...],
    sweep: Path | None,
    as_json: bool,
    settings: o.Flags,
) -> int:
    """Repeat a run from the cache, or ask what if, with other evidence or other settings.

    RUN is an id, a prefix of one, or `last`, which is the default. Only the calls that a change touches are made again.
    """
    local = {name: value for name, value in settings.items() if name in MACHINE_SETTINGS or name == "offline"}
    what_if = WhatIf(
        without=[name.strip() for item in without for name in item.split(",")],
        answers=o.assignments(answers),
        changes={name: value for name, value in settings.items() if name not in local},
    )
    workspace = o.open_workspace(local, sweep)
    original = workspace.finished(run)
    status = drive(workspace.replay(run, what_if, Narrator(o.errors())), as_json)
    if original:
        o.say(f"The original, {original.run}, said {original.verdict} with p_same {original.p_same:.2f}.")
    return status
