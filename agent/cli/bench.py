"""bench."""

from pathlib import Path

import click
import pandas as pd

from ...evals import benchmarks
from . import options as o
from .frames import show_frame


@click.command(cls=o.GroupedHelp)
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--list", "listing", is_flag=True, help="List the benchmarks.")
@click.option("--pairs", default="examples", metavar="FILE", help="Labelled pairs. Default: the bundled ones.")
@o.count_option("--sample", default=12, help="How many pairs. Slow strategies take 1 in 12.")
@click.option("--recipe", type=o.FILE, metavar="FILE", help="For `agent`: your script, in place of the plain recipe.")
@click.option(
    "--queries", type=o.FILE, metavar="FILE", help="For `retrieval` and `memory`: patent_abstract and paper_id columns."
)
@click.option(
    "--applications", type=o.FILE, metavar="FILE", help="For `chart`: JSON Lines with claims and descriptions."
)
@o.json_option
@o.settings_options("model", "threads", "corpus", "embedder", "offline", "set")
def bench(
    names: tuple[str, ...],
    listing: bool,
    pairs: str,
    sample: int,
    recipe: Path | None,
    queries: Path | None,
    applications: Path | None,
    as_json: bool,
    settings: o.Flags,
) -> None:
    """Measure speed and memory, as ratios within one run, with the cache empty.

    With no NAME: agent, tokens, growth and science, on bundled data. The model is `small` unless you name another.
    """
    if listing:
        show_frame(pd.DataFrame({"name": name, "measures": line} for name, line in benchmarks.listing().items()))
        return
    loaded = o.load_settings({"model": "small", **settings, "source": "none"})
    inputs = benchmarks.Inputs(loaded, pairs, sample, recipe, queries, applications)
    for name, figures in benchmarks.run(names or benchmarks.USUAL, inputs):
        if as_json:
            o.print_json({"benchmark": name, "model": loaded.model, **figures})
        else:
            table = pd.DataFrame({"measure": measure, "value": str(value)} for measure, value in figures.items())
            show_frame(table, f"{name}, with {loaded.model}")
