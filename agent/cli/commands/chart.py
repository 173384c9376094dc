"""`tellapart chart`."""

from pathlib import Path

import click

from ....graphs.context.resources import Resources
from ....tools.chart.types import Chart
from ....tools.errors import InputError
from ....tools.formats.files import read_record
from ...papers.chart import check_chart_path, write_chart
from ...terminal.charts import chart_view
from ...workflows.charting import ChartInputs, Overruling
from .. import options as o

_SETTINGS = ("model", "strategy", "prompts", "context", "embedder", "threads", "source", "offline", "set")


@click.command(cls=o.GroupedHelp)
@click.argument("claims", required=False)
@click.argument("reference", required=False)
@click.option("--claim", type=int, metavar="N", help="Chart only this claim, with the claims that it depends on.")
@click.option(
    "--out", "outs", type=o.FILE, multiple=True, metavar="FILE", help="Write .docx, .xlsx, .html or .json. Repeatable."
)
@click.option(
    "--overrule",
    "overrulings",
    multiple=True,
    metavar="ROW=FINDING",
    help="Mark a row found, missing or unclear, and perhaps say why: '1.3=found: see Fig. 2'. Repeatable.",
)
@click.option("--from", "saved", type=o.FILE, metavar="FILE", help="Open a chart that was saved as .json.")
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
    settings: o.Flags,
) -> None:
    """Chart claims against a reference, limitation by limitation.

    CLAIMS and REFERENCE are each a text, a file or an imported patent. Nothing outside is searched, and nothing is
    stored. `--strategy checker` needs no language model.
    """
    rulings = [Overruling.read(words) for words in overrulings]
    if saved and (claims or claim is not None):
        raise InputError("--from opens a finished chart. Give it no claims, reference or --claim.")
    if saved:
        for out in outs:
            check_chart_path(out, [saved])
        made = read_record(saved, Chart)
    elif claims is None or reference is None:
        raise InputError("Give the claims and the reference, as in `tellapart chart claims.docx US8930553`.")
    else:
        loaded = o.load_settings(settings)
        inputs = ChartInputs.find(claims, reference, loaded.home, claim)
        for out in outs:
            check_chart_path(out, inputs.files)
        with o.progress("Charting") as update:
            made = inputs.chart(Resources(loaded), update)
    for ruling in rulings:
        made = ruling.applied_to(made)

    if as_json:
        o.print_json(made.model_dump())
    else:
        o.show(chart_view(made))
    for out in outs:
        write_chart(out, made)
        o.say(f"Wrote {out}.")
