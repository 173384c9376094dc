"""chart."""

from pathlib import Path

import click

from ...tools.errors import InputError
from . import options as o

_SETTINGS = ("model", "strategy", "prompts", "context", "embedder", "threads", "source", "offline", "set")


@click.command()
@click.argument("claims", required=False)
@click.argument("reference", required=False)
@click.option("--claim", type=int, metavar="N", help="Chart only this claim, with its parents.")
@click.option("--out", "outs", type=o.FILE, multiple=True, help="Write .docx, .xlsx, .html or .json. Repeatable.")
@click.option(
    "--overrule",
    "overrulings",
    multiple=True,
    metavar="ROW=FINDING",
    help="Give a row your own finding, and perhaps why: '1.3=found: see Fig. 2'. Repeatable.",
)
@click.option("--from", "saved", type=o.FILE, help="Open a chart that was saved as .json, and judge nothing again.")
@o.json_option
@o.settings_options(*_SETTINGS)
def chart(
    claims: str | None,
    reference: str | None,
    claim: int | None,
    outs: tuple[Path, ...],
    overrulings: tuple[str, ...],
    saved: Path | None,
    as_json: bool,
    settings: dict[str, object],
) -> None:
    """Chart claims against a reference, limitation by limitation.

    CLAIMS and REFERENCE are each a text, a file or an imported patent. Nothing outside is searched, and nothing is
    stored. `--strategy checker` needs no language model.
    """
    if saved and (claims or claim is not None):
        raise InputError("--from opens a finished chart. Give it no claims, reference or --claim.")
    if not saved and (claims is None or reference is None):
        raise InputError("Give the claims and the reference, as in `tellapart chart claims.docx US8930553`.")
    from ...graphs.context.resources import Resources
    from ...tools.chart.types import Chart
    from ...tools.formats.files import read_record
    from ..papers.chart import check_chart_path, write_chart
    from ..terminal.charts import chart_view
    from ..workflows.charting import ChartInputs, Overruling

    rulings = [Overruling.read(words) for words in overrulings]
    loaded = o.load_settings(settings)
    inputs = None if saved else ChartInputs.find(claims or "", reference or "", loaded.home, claim)
    for out in outs:
        check_chart_path(out, inputs.files if inputs else [saved])
    if inputs:
        with o.progress("Charting") as update:
            made = inputs.chart(Resources(loaded), update)
    else:
        made = read_record(saved or Path(), Chart)
    for ruling in rulings:
        made = ruling.applied_to(made)

    if as_json:
        o.print_json(made.model_dump())
    else:
        o.show(chart_view(made))
    for out in outs:
        write_chart(out, made)
        o.say(f"Wrote {out}.")


COMMANDS = (chart,)
