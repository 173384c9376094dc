"""sweep, report and study."""

from collections.abc import Sequence
from pathlib import Path

import click

from ...evals import studies
from ...evals.reports.page import report_page
from ...evals.reports.report import TITLES, Report, as_latex, export, make_report, records
from ...evals.sweeps.estimate import Estimate, estimate
from ...evals.sweeps.plan import Plan, make_plan
from ...evals.sweeps.run import run_sweep
from ...graphs.schema.settings import Settings
from ...tools.errors import InputError
from ...tools.formats.files import write_text
from ..outputs import check_output_folder
from ..terminal.console import labelled, text
from ..terminal.signals import INTERRUPTED
from ..trace.page import trace_page
from ..workflows.inputs import resolve
from . import options as o
from .flags import Callback
from .frames import show_frame

_OVERVIEW = ("scores", "comparisons", "loop")
_SWEEP_OPTIONS = [
    click.option("--out", type=o.FILE, metavar="DIR", help="The results' folder. Use it again to resume or extend."),
    o.count_option("--sample", help="Use a seeded, stratified sample of this many pairs."),
    click.option("--label", type=click.Choice(["same", "different"]), help="The label of pairs that have none."),
    click.option("--dry-run", is_flag=True, help="Estimate the calls, tokens and time, and do nothing."),
    o.count_option("--workers", default=1, help="Processes on this machine. Each loads its own model."),
    o.count_option("--concurrency", help="Requests to send to a model server at once. Default: 8."),
    o.scheduler_option,
    o.column_option("a=first_abstract"),
    o.json_option,
    o.settings_options(),
]


def sweep_options(command: Callback) -> Callback:
    for option in reversed(_SWEEP_OPTIONS):
        command = option(command)
    return command


@click.command(cls=o.GroupedHelp)
@click.argument("pairs")
@click.option("--order", metavar="ORDERS", help="Which text is shown first: ab (default), ba, or both with ab,ba.")
@sweep_options
def sweep(
    pairs: str,
    out: Path | None,
    dry_run: bool,
    workers: int,
    scheduler: str | None,
    as_json: bool,
    settings: o.Flags,
    **more: object,
) -> int:
    """Run labelled pairs under many settings, and report.

    PAIRS is a CSV, Parquet or JSON Lines file, `examples` for the bundled pairs, or a TOML file that describes the
    sweep. Give a setting several values with commas: --strategy baseline,science --k 1,3,6. `--strategy all` runs all.
    """
    o.errors()
    plan = make_plan(pairs, settings | more, resolve=_text_of)
    if dry_run:
        return _show_estimate(plan, workers, as_json)
    out = _required(out)
    if status := _run(plan, out, workers, scheduler):
        return status
    report = make_report([out])
    _show_report(report, as_json, _OVERVIEW)
    o.say(f"The rows are in {out / 'results.csv'}. For more, run `tellapart report {out} --html report.html`.")
    return 1 if (report.rows["status"] == "failed").any() else 0


@click.command()
@click.argument("folders", nargs=-1, required=True, type=o.FILE, metavar="DIR...")
@click.option(
    "--html", type=o.FILE, metavar="FILE", help="Write a self-contained page, with plots and the wrong pairs' traces."
)
@click.option("--export", "folder", type=o.FILE, metavar="DIR", help="Write every table as CSV, Parquet and LaTeX.")
@click.option("--latex", is_flag=True, help="Print the table of scores as LaTeX.")
@click.option("--against", metavar="CELL", help="Compare with this row of the table of scores, not the baseline.")
@o.json_option
def report(
    folders: tuple[Path, ...], html: Path | None, folder: Path | None, latex: bool, against: str | None, as_json: bool
) -> None:
    """Report on one sweep, or on several side by side.

    Each DIR is a folder that was given to `sweep --out`. No model is called.
    """
    made = make_report(folders, against)
    if folder:
        check_output_folder(folder, _exported_files(made), o.load_settings({}).home)
    if html:
        write_text(html, report_page(made, trace_page))
    if folder:
        export(made, folder)
    for path in filter(None, (html, folder)):
        o.say(f"Wrote {path}.")
    if latex:
        click.echo(as_latex(made.tables["scores"], TITLES["scores"]))
    else:
        _show_report(made, as_json, _OVERVIEW if html or folder else list(made.tables))


@click.command(cls=o.GroupedHelp)
@click.argument("name", required=False)
@click.option("--pairs", default="examples", metavar="PAIRS", help="As for `sweep`. Default: the bundled pairs.")
@click.option(
    "--cutoff",
    default="2024-07-01",
    show_default=True,
    metavar="DATE",
    help="For the study `answers`: the model's training cut-off.",
)
@click.option(
    "--weights",
    metavar="REPO",
    help="For the study `probe`: the model's Hugging Face repository. `small` and the starters need none.",
)
@sweep_options
def study(
    name: str | None,
    pairs: str,
    cutoff: str,
    weights: str | None,
    out: Path | None,
    dry_run: bool,
    workers: int,
    scheduler: str | None,
    as_json: bool,
    settings: o.Flags,
    **more: object,
) -> int:
    """Run one of the paper's experiments. With no NAME, list them with their cost.

    Give --model several values, smallest first, for the studies that compare sizes.
    """
    o.errors()
    if name is None:
        listing = studies.catalogue(pairs, settings | more)
        if as_json:
            o.print_json(records(listing))
        else:
            show_frame(listing)
        return 0
    chosen = studies.find(name)
    setup = chosen.set_up(pairs, settings | more, cutoff, weights, _text_of)
    if dry_run:
        return _show_estimate(setup.plan, workers, as_json, chosen.estimate(setup, workers))
    chosen.check(setup)
    out = _required(out)
    if chosen.grids and (status := _run(setup.plan, out / "sweep", workers, scheduler)):
        return status
    findings = chosen.conclude(setup, out)
    if as_json:
        o.print_json(findings.as_json())
    else:
        for title, table in findings.tables.items():
            show_frame(table, title)
        for note in findings.notes:
            o.say(note, "yellow")
    o.say(f"The figure and the tables are in {out}.")
    return 0


def _exported_files(made: Report) -> list[str]:
    tables = [f"{name}.{ending}" for name in made.tables for ending in ("csv", "parquet", "tex")]
    return [*tables, "rows.parquet"]


def _text_of(value: str, settings: Settings) -> str:
    given = resolve(value, settings.home)
    if given.confidential and settings.source and not settings.offline:
        raise InputError(f"{value} may be confidential, and a sweep cannot ask before it searches. Add --source none.")
    return given.text


def _required(out: Path | None) -> Path:
    if out is None:
        raise InputError("Say where the results go with --out DIR, or add --dry-run.")
    return out


def _run(plan: Plan, out: Path, workers: int, scheduler: str | None) -> int:
    try:
        with o.progress("Pairs") as update:
            run_sweep(plan, out, workers=workers, scheduler=scheduler, progress=update)
    except KeyboardInterrupt:
        o.say("Stopped, with nothing lost. The same command resumes the sweep.", "yellow")
        return INTERRUPTED
    return 0


def _show_estimate(plan: Plan, workers: int, as_json: bool, found: Estimate | None = None) -> int:
    found = found or estimate(plan.load(), plan.cells, workers)
    if as_json:
        o.print_json(vars(found))
    else:
        time = f"{found.seconds / 3600:,.1f} hours" if found.seconds > 5400 else f"{max(found.seconds / 60, 1):.0f} min"
        click.echo(
            f"{found.pairs:,} pairs in {found.cells:,} cells: about {found.calls:,} model calls, "
            f"{found.prompt_tokens:,} prompt tokens, {found.output_tokens:,} output tokens, "
            f"{found.searches:,} searches and {time}."
        )
        o.say(f"This assumes {found.assumptions}.")
    return 0


def _show_report(made: Report, as_json: bool, names: Sequence[str]) -> None:
    if as_json:
        o.print_json(made.as_json())
        return
    o.show(text((made.title, "bold")), "")
    for name in names:
        if name in made.tables:
            show_frame(made.tables[name], TITLES[name])
    o.show(*(labelled(text(("audit", "yellow")), text(finding), 5) for finding in made.audit))
