"""`tellapart forget`."""

from pathlib import Path

import click

from ....graphs.schema.events import start_of
from ....tools.errors import InputError
from ....tools.text import counted
from ...workflows.forgetting import runs_holding, runs_with
from ...workspace import Workspace
from .. import options as o

_TASKS = ("searches", "calibration", "pairs", "queries", "studies")  # their work is cached as if each were a run
_NAMED = 10  # runs that a message lists


@click.command()
@click.argument("run", required=False)
@click.option("--holding", metavar="TEXT", help="Forget every run that holds this text, file or imported patent.")
@click.option("--sweep", type=o.FILE, metavar="DIR", help="Forget all that this sweep cached outside its own folder.")
def forget(run: str | None, holding: str | None, sweep: Path | None) -> None:
    """Remove a run and its replays from the store and every cache. A run that is still going is refused.

    RUN is an id, a prefix of one, or `last`. In its place, `searches`, `calibration`, `pairs`, `queries` or `studies`
    removes what `search`, `calibrate`, `pairs`, `learn queries` or `study` has cached.
    """
    if len([given for given in (run, holding, sweep) if given]) != 1:
        raise InputError("Give one of: a run, --holding TEXT, or --sweep DIR.")
    workspace = o.open_workspace({}, sweep)
    if sweep:
        _forget_sweep(workspace, sweep)
    elif holding:
        _forget_holding(workspace, holding)
    elif run in _TASKS:
        workspace.resources.cache.forget(run)
        click.echo(f"Forgot the {run}.")
    elif run:
        _forget_run(workspace, run)


def _forget_run(workspace: Workspace, run: str) -> None:
    started = start_of(workspace.events(run))
    click.echo(f"Forgot {_listed(workspace.forget(run))}.")
    others = {*runs_with(started.a, workspace.store), *runs_with(started.b, workspace.store)}
    if others:
        kept = f"These runs hold one of the same texts, and were kept: {_listed(sorted(others))}."
        o.say(f"{kept} `tellapart forget --holding TEXT` forgets all that hold a text.", "yellow")


def _forget_holding(workspace: Workspace, value: str) -> None:
    runs = workspace.forget(*runs_holding(value, workspace.store, workspace.settings.home))
    click.echo(f"Forgot {counted(len(runs), 'run')}: {_listed(runs)}." if runs else "No run holds that text.")


def _forget_sweep(workspace: Workspace, folder: Path) -> None:
    runs = [found["run"] for found in workspace.store.find(limit=-1)]
    workspace.forget_work(*runs)
    click.echo(f"Forgot what the home held for {counted(len(runs), 'run')} of {folder}.")
    o.say(f"{folder} itself still holds their texts and results. Delete it to be rid of those.", "yellow")


def _listed(runs: list[str]) -> str:
    more = f" and {len(runs) - _NAMED} more" if len(runs) > _NAMED else ""
    return ", ".join(runs[:_NAMED]) + more
