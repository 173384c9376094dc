"""pairs build, stats and make."""

import json
from pathlib import Path

import click
import pandas as pd

from ...evals.datasets.build import PAPER_CLASSES, Selection, build_pairs, embed, pair_statistics
from ...evals.datasets.pairs import load_pairs
from ...evals.datasets.variants import make_pairs
from ...graphs.context.resources import Resources
from ...tools.errors import InputError
from ...tools.formats.dates import read_date
from ...tools.formats.files import write_text
from ...tools.models.encoders import Embedder
from ...tools.patents.store import PatentStore
from . import options as o
from .frames import show_frame


@click.group()
def pairs() -> None:
    """Build and describe sets of pairs."""


@pairs.command(cls=o.GroupedHelp)
@click.option("--out", type=o.FILE, metavar="FILE", required=True, help="The Parquet file to write.")
@click.option(
    "--since", default="", metavar="DATE", help="Only patents granted from this year or day on, such as 2015."
)
@click.option("--until", default="", metavar="DATE", help="Only patents granted up to this year or day.")
@click.option(
    "--cpc",
    default="",
    metavar="CLASSES",
    help="Only these CPC classes, as in G06,H04L, or `paper` for the paper's five.",
)
@o.scheduler_option
@o.json_option
@o.settings_options("embedder", "threads", "offline")
def build(out: Path, since: str, until: str, cpc: str, scheduler: str | None, as_json: bool, settings: o.Flags) -> None:
    """Pair each imported patent with its nearest non-identical neighbour, as the paper does. It resumes."""
    if out.suffix != ".parquet":
        raise InputError(f"Cannot write pairs to {out}. Give a file name that ends in .parquet.")
    classes = PAPER_CLASSES if cpc == "paper" else tuple(filter(None, cpc.upper().replace(" ", "").split(",")))
    selection = Selection(_day(since, "01-01"), _day(until, "12-31"), classes)
    store, embedder, _ = embedded(settings, selection, scheduler)
    with o.progress("Pairs") as update:
        build_pairs(store, embedder, selection, out, update)
    _show_statistics(out, as_json)


@pairs.command()
@click.argument("path", type=o.FILE)
@o.json_option
def stats(path: Path, as_json: bool) -> None:
    """Show the paper's statistics for pairs that `pairs build` made."""
    _show_statistics(path, as_json)


@pairs.command(cls=o.GroupedHelp)
@click.argument("source", required=False, type=o.FILE)
@click.option("--out", type=o.FILE, metavar="FILE", required=True, help="The JSON Lines file to write.")
@o.count_option("--sample", default=50, help="How many patents to write versions of.")
@click.option(
    "--kinds",
    default="rephrase,rewrite,synonyms,changed",
    show_default=True,
    metavar="NAMES",
    help="Which versions to write. Only `changed` is a different invention.",
)
@o.settings_options("model", "temperature", "seed", "prompts", "context", "threads", "offline", "set")
def make(source: Path | None, out: Path, sample: int, kinds: str, settings: o.Flags) -> None:
    """Have a model write same and changed versions of patents, marked model-written. It resumes.

    SOURCE is a set of pairs of different patents, whose sampled rows are kept. With none, the imported patents are
    used.
    """
    loaded = o.load_settings(settings)
    wanted = kinds.split(",")
    kept = load_pairs(source, sample, loaded.seed, "different") if source else []
    texts = {pair.group: pair.a for pair in reversed(kept)} or PatentStore(loaded.home).sample(sample, loaded.seed)
    rows = [vars(pair) for pair in kept]
    tried = 0
    with o.progress("Writing") as update:
        for tried, pair in enumerate(make_pairs(texts, wanted, loaded), 1):
            if pair:
                rows.append(pair)
            update(tried, len(texts) * len(wanted))
    write_text(out, "".join(json.dumps(row) + "\n" for row in rows))
    made = len(rows) - len(kept)
    click.echo(
        f"Wrote {made:,} model-written pairs and {len(kept):,} of yours to {out}. "
        f"{tried - made:,} had the wrong shape and were dropped."
    )
    o.say("A label is only what the model was asked for. Read a sample before you rely on them.", "yellow")


def embedded(settings: o.Flags, selection: Selection, scheduler: str | None) -> tuple[PatentStore, Embedder, int]:
    """The store and the embedder, once the selected patents have vectors, and how many were new."""
    loaded = o.load_settings(settings)
    store = PatentStore(loaded.home)
    embedder = Resources(loaded).embedder
    with o.progress("Patents") as update:
        return store, embedder, embed(store, embedder, selection, scheduler, update)


def _day(spelled: str, of_year: str) -> str:
    day = read_date(f"{spelled}-{of_year}" if len(spelled) == 4 else spelled)
    if spelled and not day:
        raise InputError(f"{spelled!r} is not a date. Write it as 2015 or 2015-06-30.")
    return day or ""


def _show_statistics(path: Path, as_json: bool) -> None:
    found = pair_statistics(path)
    if as_json:
        o.print_json(found)
        return
    click.echo(
        f"{found['pairs']:,} pairs from {found['patents']:,} patents, "
        f"with {found['embedder']} (recall {found['recall']:.3f}).\n"
        f"Excluded for an identical abstract: {found['identical_excluded']:,}. "
        f"Near-duplicates: {found['near_duplicates']:,}. "
        f"Mirrors of another pair, never sampled: {found['mirrored']:,}.\n"
    )
    shares = pd.DataFrame(found["shares"])
    for name in ("ours", "paper"):
        shares[name] = shares[name].map("{:.2%}".format, na_action="ignore")
    show_frame(shares)
    tallest = max(step["pairs"] for step in found["histogram"])
    click.echo(f"Cosine to the nearest neighbour (median {found['median_similarity']:.2f})")
    for step in found["histogram"]:
        if step["pairs"]:
            click.echo(f"{step['from']:.2f} {step['pairs']:>9,} {'█' * round(40 * step['pairs'] / tallest)}")
