"""`tellapart search`."""

from dataclasses import asdict

import click

from ....graphs.context.resources import Resources
from ...terminal.console import labelled, text
from ...workflows.search import Findings, find
from .. import options as o


@click.command(cls=o.GroupedHelp)
@click.argument("query")
@click.option(
    "--top", type=click.IntRange(1, 100), default=10, show_default=True, metavar="N", help="How many papers to list."
)
@click.option("--passages", is_flag=True, help="Also read the best papers, and show the passages that the agent gets.")
@o.json_option
@o.settings_options(*o.RETRIEVAL)
def search(query: str, top: int, passages: bool, as_json: bool, settings: o.Flags) -> int:
    """Show what the agent's retrieval finds for a query, and why."""
    found = find(Resources(o.load_settings(settings)), query, top, passages=passages)
    for sent in found.sent:
        o.say(f"sent: {sent}")
    for warning in found.warnings:
        o.say(warning, "yellow")
    if as_json:
        o.print_json(asdict(found))
    else:
        _show(found)
    return 1 if found.failed else 0


def _show(found: Findings) -> None:
    for rank, paper in enumerate(found.papers, 1):
        facts = [paper.id, paper.source, paper.date, "snippet only" if paper.snippet else ""]
        why = f"title or abstract has {', '.join(paper.matched)}" if paper.matched else "matched in its text"
        o.show(labelled(f"{rank}.", text((paper.title, "bold")), 3))
        o.show(labelled("", text((f"{', '.join(filter(None, facts))}; {why}", "dim")), 3))
    for passage in found.passages:
        origin = f"[{passage.paper}, {passage.level}, score {passage.score}]"
        o.show(labelled("passage", text(f"“{passage.text}” ", (origin, "dim")), 7))
