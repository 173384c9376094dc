"""judge, resume and search."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...tools.errors import InputError
from . import options as o

if TYPE_CHECKING:
    from ...graphs.runs.runner import Runner
    from ...graphs.schema.result import Result


@click.command()
@click.argument("texts", nargs=-1, metavar="[A B]")
@click.option("--example", is_flag=True, help="Judge the bundled, model-written pair.")
@click.option("--pairs", type=o.FILE, help="A table of many pairs, with the columns a, b and optionally id.")
@click.option("--out", type=o.FILE, help="With --pairs: write the table and its verdicts to this .xlsx or .csv.")
@o.text_option
@o.claim_option
@o.json_option
@o.settings_options()
def judge(
    texts: tuple[str, ...],
    example: bool,
    pairs: Path | None,
    out: Path | None,
    part: Any,
    claim: int | None,
    as_json: bool,
    settings: dict[str, Any],
) -> int:
    """Judge whether A and B describe the same invention.

    Each is a text in quotes, a file (text, PDF, DOCX or HTML), or the number of an imported patent.
    """
    inputs_given = sum([bool(texts), example, pairs is not None])
    if inputs_given != 1 or len(texts) not in (0, 2):
        raise InputError('Give two texts, each in quotes (tellapart judge "..." "..."), or --example, or --pairs FILE.')
    if pairs:
        return _judge_many(pairs, out, part, as_json, settings)
    if out:
        raise InputError("--out goes with --pairs. For one pair, use --json, or `tellapart trace last --memo FILE`.")
    from ...graphs.runs.spec import checked_text
    from ..terminal.narration import Narrator
    from ..workflows import examples
    from ..workflows.inputs import resolve

    loaded = o.load_settings(settings)
    if example:
        o.say(examples.NOTICE)
        a, b = examples.A, examples.B
        settings = settings | {"corpus": (*loaded.corpus, examples.NOTES)}
    else:
        given = [resolve(texts[0], loaded.home, part, claim), resolve(texts[1], loaded.home, part)]
        a, b = (checked_text(item.text, f"Text {side}") for side, item in zip("AB", given, strict=True))
        for side, item in zip("AB", given, strict=True):
            if item.origin:
                o.say(f"{side} is {item.origin}.")
        if any(item.confidential for item in given):
            settings = keep_private(settings)
    return drive(o.open_workspace(settings).start(a, b, Narrator(o.errors())), as_json)


@click.command()
@click.argument("run", default="last")
@o.json_option
def resume(run: str, as_json: bool) -> int:
    """Finish a run that was interrupted or failed."""
    from ..terminal.narration import Narrator

    workspace = o.open_workspace({})
    if result := workspace.finished(run):
        o.say("That run has finished already.")
        return print_result(result, as_json)
    return drive(workspace.reopen(run, Narrator(o.errors())), as_json)


@click.command()
@click.argument("query")
@click.option("--top", type=click.IntRange(1, 100), default=10, help="How many papers.")
@click.option(
    "--passages", is_flag=True, help="Also read the best papers, and show the passages that the agent would get."
)
@o.json_option
@o.settings_options(*o.RETRIEVAL)
def search(query: str, top: int, passages: bool, as_json: bool, settings: dict[str, Any]) -> int:
    """Show what the agent's retrieval finds for a query, and why."""
    from ...graphs.context.resources import Resources
    from ..terminal.console import labelled, text
    from ..workflows.search import find

    loaded = o.load_settings(settings)
    found = find(Resources(loaded), query, top, passages=passages)
    for sent in found.sent:
        o.say(f"sent: {sent}")
    for warning in found.warnings:
        o.say(warning, "yellow")
    if as_json:
        o.print_json(asdict(found))
        return int(found.failed)
    for rank, paper in enumerate(found.papers, 1):
        facts = [paper.id, paper.source, paper.date, "snippet only" if paper.snippet else ""]
        why = f"title or abstract has {', '.join(paper.matched)}" if paper.matched else "matched in its text"
        o.show(labelled(f"{rank}.", text((paper.title, "bold")), 3))
        o.show(labelled("", text((f"{', '.join(filter(None, facts))}; {why}", "dim")), 3))
    for hit in found.passages:
        origin = f"[{hit.paper}, {hit.level}, score {hit.score}]"
        o.show(labelled("passage", text(f"“{hit.text}” ", (origin, "dim")), 7))
    return int(found.failed)


def keep_private(settings: dict[str, Any]) -> dict[str, Any]:
    """A draft goes to no outside source unless the command itself names one."""
    if "source" not in settings:
        o.say("A draft is confidential, so nothing outside is searched. Name a --source to allow it.")
    return {"source": "none", **settings}


def drive(runner: "Runner", as_json: bool) -> int:
    """Run to the end, asking about each query that needs approval."""
    from ..workflows.inputs import approved

    try:
        result = runner.advance()
        while result is None:
            waiting = runner.waiting_query or {}
            query, source = waiting["query"], waiting["source"]
            o.say(f"Send “{query}” to {source}? Enter sends it, `no` skips it, or type another.", "bold")
            if not (reply := sys.stdin.readline()):
                raise InputError(f"No reply came, so nothing was sent. Go on with `tellapart resume {runner.run.id}`.")
            result = runner.advance(query=approved(reply, query))
    except KeyboardInterrupt:
        if runner.run.resources.store.has(runner.run.id):
            o.say(f"Stopped. Finish this run with `tellapart resume {runner.run.id}`.", "yellow")
        return 130
    return print_result(result, as_json)


def print_result(result: "Result", as_json: bool) -> int:
    from ..terminal.narration import show_result

    if as_json:
        o.print_json(result.model_dump())
    if result.error:
        o.say(f"Error: {result.error} `tellapart resume {result.run}` tries again.", "red")
    elif not as_json:
        o.errors().print()
        o.show(show_result(result))
    return int(result.status == "failed")


def _judge_many(path: Path, out: Path | None, part: Any, as_json: bool, settings: dict[str, Any]) -> int:
    from itertools import zip_longest

    from ...tools.formats.spreadsheets import check_sheet_path, write_sheet
    from ..terminal.console import clip, labelled
    from ..terminal.narration import headline
    from ..workflows.batch import judge_rows, read_rows, sheet_row

    rows, problems = read_rows(path)
    if out:
        check_sheet_path(out, path)
    workspace, results = o.open_workspace(settings), []
    for note in [*problems, *workspace.spec.notes]:
        o.say(note, "yellow")
    id_width = min(max(len(row.id) for row in rows[:500]), 24)
    try:
        with o.progress("Judging") as update:
            update(0, len(rows))
            judged = judge_rows(workspace, rows, part, source_named="source" in settings)
            for row, result in zip(rows, judged, strict=True):
                results.append(result)
                if as_json:
                    o.print_json({"id": row.id, **result.model_dump()})
                elif not out:
                    o.show(labelled(clip(row.id, 24), headline(result), id_width))
                if result.error and (as_json or out):
                    o.say(result.error, "red")
                update(len(results), len(rows))
    except KeyboardInterrupt:
        o.say("Stopped. The same command goes on from here.", "yellow")
        return 130
    finally:
        if out and results:
            write_sheet(out, [sheet_row(row, result) for row, result in zip_longest(rows, results)])
            o.say(f"Wrote {out}.")
    failed = [result for result in results if result.status == "failed"]
    if any(result.run for result in failed):  # a row that is bad input has no run
        return 1
    return 2 if failed or problems else 0


COMMANDS = [judge, resume, search]
