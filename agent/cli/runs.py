"""runs, trace, replay, forget and bundle."""

from pathlib import Path
from typing import Any

import click

from ...tools.errors import InputError
from . import options as o
from .judge import drive

sweep_option = click.option("--sweep", type=o.FILE, metavar="DIR", help="Look among this sweep's runs.")


@click.command()
@click.argument("words", nargs=-1)
@click.option("--status", type=click.Choice(["running", "paused", "done", "truncated", "failed"]), help="Only these.")
@click.option("--limit", "-n", type=click.IntRange(1), default=20, help="How many.")
@o.json_option
def runs(words: tuple[str, ...], status: str | None, limit: int, as_json: bool) -> None:
    """List past runs, newest first. WORDS must all occur in a run's texts, questions, strategy, model or verdict."""
    from ...tools.storage.runs import RunStore
    from ..terminal.tables import runs_table

    found = RunStore(o.load_settings({}).home / "runs.sqlite").find(words, status, limit)
    if as_json:
        o.print_json(found)
    elif found:
        o.show(runs_table(found))
    else:
        o.say("No run matches." if words or status else "There are no runs yet. Try `tellapart judge --example`.")


@click.command()
@click.argument("run", default="last")
@click.argument("other", required=False)
@click.option("--html", type=o.FILE, help="Write a self-contained page.")
@click.option("--memo", type=o.FILE, help="Write a one-page memo, .html or .docx.")
@click.option("--mermaid", is_flag=True, help="Print the reasoning graph as Mermaid.")
@click.option("--influence", is_flag=True, help="Judge again without each piece of evidence in turn.")
@sweep_option
@o.json_option
def trace(
    run: str,
    other: str | None,
    html: Path | None,
    memo: Path | None,
    mermaid: bool,
    influence: bool,
    sweep: Path | None,
    as_json: bool,
) -> None:
    """Show a run: an id, a prefix of one, or `last`. With two runs, show where they parted."""
    from ...tools.formats.files import write_text
    from ..trace import export, terminal
    from ..trace.memo import write_memo
    from ..trace.page import trace_page

    if other and (html or memo or mermaid or influence):
        raise InputError("Two runs can be compared in the terminal or with --json. Give one run for the other forms.")
    workspace = o.open_workspace({}, sweep)
    events = workspace.events(run)
    shifts = workspace.influence(run) if influence else None
    if html:
        write_text(html, trace_page(events, shifts))
    if memo:
        write_memo(memo, events)
    for path in filter(None, (html, memo)):
        o.say(f"Wrote {path}.")
    if other:
        parting = export.parting(events, workspace.events(other))
        o.print_json(vars(parting)) if as_json else o.show(terminal.show_parting(parting, events, workspace.events(other)))
    elif as_json:
        o.print_json(export.as_json(events, shifts))
    elif mermaid:
        click.echo(export.as_mermaid(events))
    elif shifts is not None:
        o.show(terminal.show_influence(shifts, events))
    elif not (html or memo):
        o.show(terminal.show_trace(events))


@click.command()
@click.argument("run", default="last")
@click.option("--without", multiple=True, metavar="ID", help="Leave out a question (q2) or a passage (p5). Repeatable.")
@click.option("--answer", "answers", multiple=True, metavar="ID=TEXT", help="Replace a question's answer. Repeatable.")
@sweep_option
@o.json_option
@o.settings_options()
def replay(
    run: str,
    without: tuple[str, ...],
    answers: tuple[str, ...],
    sweep: Path | None,
    as_json: bool,
    settings: dict[str, Any],
) -> int:
    """Run a past run again from the cache, or fork it with a change. Only what the change touches is paid for."""
    from ...graphs.runs.replay import WhatIf
    from ...graphs.schema.settings import MACHINE_SETTINGS
    from ..terminal.narration import Narrator

    local = {name: value for name, value in settings.items() if name in MACHINE_SETTINGS or name == "offline"}
    changes = {name: value for name, value in settings.items() if name not in local}
    left_out = [name.strip() for item in without for name in item.split(",")]
    workspace = o.open_workspace(local, sweep)
    before = workspace.finished(run)
    runner = workspace.replay(run, WhatIf(left_out, o.assignments(answers), changes=changes), Narrator(o.errors()))
    status = drive(runner, as_json)
    if before:
        o.say(f"The original, {before.run}, said {before.verdict} with p_same {before.p_same:.2f}.")
    return status


@click.command()
@click.argument("run")
def forget(run: str) -> None:
    """Remove a run and its replays from the store and every cache.

    For RUN, `searches`, `calibration`, `pairs`, `queries` and `studies` remove what those commands have cached.
    """
    from ...graphs.schema.events import Started, of_kind

    workspace = o.open_workspace({})
    if run in ("searches", "calibration", "pairs", "queries", "studies"):
        workspace.resources.cache.forget(run)
        return click.echo(f"Forgot the {run}.")
    (started,) = of_kind(workspace.events(run), Started)
    click.echo(f"Forgot {', '.join(workspace.forget(run))}.")
    if others := {found["run"] for text in (started.a, started.b) for found in workspace.store.find([text], limit=50)}:
        o.say(f"These runs hold one of the same texts, and were kept: {', '.join(sorted(others))}.", "yellow")
    return None


@click.group()
def bundle() -> None:
    """Carry runs to another machine, where they repeat offline."""


@bundle.command("export")
@click.argument("names", nargs=-1, metavar="[RUN]...")
@click.option("--out", type=o.FILE, required=True, help="The bundle to write.")
@click.option(
    "--full-text", is_flag=True, help="Include papers' full text, which their licences may forbid passing on."
)
@click.option("--sweep", type=o.FILE, metavar="DIR", help="Take this sweep's runs: all, unless some are named.")
def export_runs(names: tuple[str, ...], out: Path, full_text: bool, sweep: Path | None) -> None:
    """Write runs, with all that they fetched and computed. A bundle holds the patents' texts."""
    from ...graphs.runs.bundles import export_bundle
    from ...tools.text import counted

    workspace = o.open_workspace({}, sweep)
    every = [found["run"] for found in workspace.store.find(limit=-1)] if sweep and not names else None
    ids = every or [workspace.store.resolve(name) for name in names or ["last"]]
    count = export_bundle(out, ids, workspace.store, workspace.resources.cache, full_text=full_text)
    click.echo(f"Wrote {counted(count, 'run')} to {out}.")


@bundle.command("import")
@click.argument("path", type=o.FILE)
def import_runs(path: Path) -> None:
    """Add a bundle's runs and cache entries to this home.

    Import only bundles that you trust: their replies are reused.
    """
    from ...graphs.runs.bundles import import_bundle
    from ...tools.text import counted

    workspace = o.open_workspace({})
    ids = import_bundle(path, workspace.store, workspace.resources.cache)
    click.echo(f"Imported {counted(len(ids), 'run')}: {', '.join(ids[:5])}{' ...' * (len(ids) > 5)}")


COMMANDS = [runs, trace, replay, forget, bundle]
