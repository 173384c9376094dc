"""`tellapart patents`."""

from pathlib import Path

import click

from . import options as o

_LISTED = 10  # skipped rows, or notes


@click.group()
def patents() -> None:
    """Import patents, and look through them."""


@patents.command("import")
@click.argument("files", nargs=-1, required=True, type=o.FILE)
@o.column_option("abstract=Summary")
@o.json_option
def import_patents(files: tuple[Path, ...], columns: dict[str, str] | None, as_json: bool) -> None:
    """Import patents from files.

    FILES are exports from Google Patents, Lens, Espacenet, PatentsView or the USPTO, or any tables of patents.
    """
    from ...tools.patents.importing import import_exports
    from ...tools.patents.store import PatentStore
    from ...tools.text import counted

    found = import_exports(files, PatentStore(o.load_settings({}).home), columns)
    _warn([f"Skipped: {problem}" for problem in found.skipped])
    _warn(found.notes)
    if as_json:
        o.print_json(vars(found))
        return
    click.echo(
        f"Read {counted(found.records, 'record')}, {found.with_abstract:,} with an abstract and "
        f"{found.with_claims:,} with claims. "
        f"{found.new:,} new; the store holds {counted(found.total, 'patent')}."
    )


@patents.command()
def example() -> None:
    """Write a model-written export and a draft into this folder, to try things on."""
    from ..workflows.examples import write_example_files

    names = [path.name for path in write_example_files(Path.cwd())]
    click.echo(f"Wrote {' and '.join(names)}. They are invented and model-written.")


def _warn(messages: list[str]) -> None:
    for message in messages[:_LISTED]:
        o.say(message, "yellow")
    if len(messages) > _LISTED:
        o.say(f"... and {len(messages) - _LISTED:,} more; --json lists them.", "yellow")


@patents.command()
@click.argument("number")
@o.json_option
def show(number: str, as_json: bool) -> None:
    """Show an imported patent, or what is read from a file. "US8930553 claim 8" shows that claim with its parents."""
    from ..terminal.console import clip, labelled, text
    from ..workflows.showing import facts_of

    facts = facts_of(number, o.load_settings({}).home)
    if as_json:
        o.print_json({name: value if value != "" else None for name, value in facts.items()})
        return
    for name, value in facts.items():
        lines = value if isinstance(value, list) else [value]
        if name == "cpc":
            lines = [", ".join(lines)]
        elif name == "description":
            lines = [clip(lines[0], 300)]
        for position, line in enumerate(filter(None, lines)):
            o.show(labelled(text(("" if position else name, "bold")), text(line), 11))


@patents.command(cls=o.GroupedHelp)
@click.argument("query", metavar="ID_OR_TEXT")
@click.option(
    "--top",
    type=click.IntRange(1, 200),
    default=10,
    show_default=True,
    metavar="N",
    help="How many patent families to list.",
)
@o.json_option
@o.settings_options("embedder", "threads", "offline")
def similar(query: str, top: int, as_json: bool, settings: o.Flags) -> None:
    """Find the imported patents nearest to a patent, a draft or a text. Probable families are grouped."""
    from ...graphs.context.resources import Resources
    from ...graphs.runs.spec import checked_text
    from ...tools.patents.similar import similar as nearest
    from ...tools.patents.store import PatentStore
    from ..terminal.console import table, text
    from ..workflows.inputs import resolve

    loaded = o.load_settings(settings)
    given = resolve(query, loaded.home)
    resources = Resources(loaded)
    if given.origin:
        o.say(f"Using {given.origin}.")
    with resources.network_policy():
        wording = checked_text(given.text, "The text")
        found = nearest(PatentStore(loaded.home), resources.embedder, wording, top, given.patent)
    if as_json:
        records = [
            {
                "id": near.patent.id,
                "title": near.patent.title,
                "similarity": near.similarity,
                "same_text": near.same_as_query,
                "family": near.family,
            }
            for near in found
        ]
        return o.print_json({"patents": records})
    listing = table("patent", "cosine", "title", "probable family")
    for near in found:
        family = ["the query", *near.family] if near.same_as_query else near.family
        listing.add_row(near.patent.id, f"{near.similarity:.2f}", text(near.patent.title), ", ".join(family))
    listing.columns[0].no_wrap = True
    return o.show(listing)


@patents.command(cls=o.GroupedHelp)
@o.scheduler_option
@o.settings_options("embedder", "threads", "offline")
def embed(scheduler: str | None, settings: o.Flags) -> None:
    """Embed every imported abstract, so that `similar` is exact and quick. It resumes."""
    from ...evals.datasets.build import Selection
    from .pairs import embedded

    _, _, new = embedded(settings, Selection(), scheduler)
    click.echo(f"Embedded {new:,} more patents.")
