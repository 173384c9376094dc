"""`tellapart bundle`."""

from pathlib import Path

import click

from ....graphs.runs.bundles import export_bundle, import_bundle
from ....tools.text import counted
from .. import options as o

_NAMED = 5  # runs that a message lists


@click.group()
def bundle() -> None:
    """Carry runs to another machine, where they repeat offline."""


@bundle.command("export")
@click.argument("names", nargs=-1, metavar="[RUN]...")
@click.option("--out", type=o.FILE, metavar="FILE", required=True, help="The bundle to write, such as runs.gz.")
@click.option("--full-text", is_flag=True, help="Include papers' full text, which their licences may forbid.")
@click.option("--sweep", type=o.FILE, metavar="DIR", help="Take this sweep's runs: all, unless some are named.")
def export_runs(names: tuple[str, ...], out: Path, full_text: bool, sweep: Path | None) -> None:
    """Write runs, with all that they fetched and computed.

    With no RUN, the last. A bundle holds the patents' texts.
    """
    workspace = o.open_workspace({}, sweep)
    if sweep and not names:
        runs = [found["run"] for found in workspace.store.find(limit=-1)]
    else:
        runs = [workspace.store.resolve(name) for name in names or ["last"]]
    count = export_bundle(out, runs, workspace.store, workspace.resources.cache, full_text=full_text)
    click.echo(f"Wrote {counted(count, 'run')} to {out}.")


@bundle.command("import")
@click.argument("path", type=o.FILE)
def import_runs(path: Path) -> None:
    """Add a bundle's runs and cache entries to this home.

    Import only bundles that you trust: their replies are reused.
    """
    workspace = o.open_workspace({})
    runs = import_bundle(path, workspace.store, workspace.resources.cache)
    more = " ..." if len(runs) > _NAMED else ""
    click.echo(f"Imported {counted(len(runs), 'run')}: {', '.join(runs[:_NAMED])}{more}")
