"""bench."""

from typing import Any

import click

from . import options as o
from .frames import show_frame


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--list", "listing", is_flag=True, help="List the benchmarks.")
@click.option("--pairs", default="examples", help="Labelled pairs to measure on. Default: the bundled ones.")
@click.option("--sample", type=click.IntRange(1), default=12, help="How many pairs (12). Slow strategies take 1 in 12.")
@click.option("--recipe", type=o.FILE, help="For `agent`: the plain recipe's script, which is run beside ours.")
@click.option("--queries", type=o.FILE, help="For `retrieval` and `memory`: a table of patent_abstract and paper_id.")
@o.json_option
@o.settings_options("model", "threads", "corpus", "embedder")
def bench(names: tuple[str, ...], listing: bool, as_json: bool, settings: dict[str, Any], **inputs: Any) -> None:
    """Measure speed and memory, as ratios within one run.

    With no NAME: agent, self-talk, science, checker and start-up, which take some minutes.
    """
    import pandas as pd

    from ...evals import benchmarks

    if listing:
        show_frame(pd.DataFrame({"name": n, "measures": found.__doc__} for n, found in benchmarks.BENCHMARKS.items()))
        return
    loaded = o.load_settings({"model": "starter", **settings, "offline": True})
    for name, lines in benchmarks.run(names or benchmarks.SPEED, loaded, **inputs):
        if as_json:
            o.print_json({"benchmark": name, "model": loaded.model, **lines})
        else:
            figures = pd.DataFrame({"measure": list(lines), "value": map(str, lines.values())})
            show_frame(figures, f"{name}, with {loaded.model}")


COMMANDS = [bench]
