"""learn and memory."""

from pathlib import Path

import click
import pandas as pd

from ...evals.datasets.paper_matches import load_matches
from ...evals.learning.actions import learn_lessons
from ...evals.learning.queries import PROMPT, QueryTuner
from ...evals.reports.report import records
from ...graphs.context.resources import Resources
from ...graphs.schema.lessons import experience_path, load_experience
from ...tools.errors import InputError
from ...tools.formats.files import write_text
from ...tools.text import counted
from ..outputs import check_output_folder
from ..terminal.console import table, text
from . import options as o
from .frames import show_frame


@click.group()
def learn() -> None:
    """Learn from sweeps which actions pay, and tune the query prompt."""


@learn.command()
@click.argument("folders", nargs=-1, required=True, type=o.FILE, metavar="DIR...")
@click.option(
    "--price",
    type=click.FloatRange(0, 1),
    default=0.001,
    show_default=True,
    metavar="GAIN",
    help="An action pays if it gains this much for each 1,000 tokens.",
)
@o.json_option
def actions(folders: tuple[Path, ...], price: float, as_json: bool) -> None:
    """Find in sweeps' logs which actions paid for their cost, and show the planner that from now on.

    A gain is how far p_same moved toward the truth. This replaces what was learned before for the same model.
    """
    home = o.load_settings({}).home
    experience = load_experience(home)
    learned = learn_lessons(folders, price)
    experience.planners.update(learned)
    write_text(experience_path(home), experience.model_dump_json(indent=1) + "\n")
    tables = {planner: [lesson.model_dump() for lesson in lessons] for planner, lessons in learned.items()}
    if as_json:
        o.print_json(tables)
    else:
        for planner, rows in tables.items():
            if not rows:
                o.say(f"{planner[:60]} judged every pair at once, so no other action has a value.")
                continue
            table = pd.DataFrame(rows).astype({"net_low": float, "net_high": float})
            show_frame(table[["situation", *table.columns.drop("situation")]], f"Planner {planner[:60]}")
    o.say(f"Wrote {experience_path(home)}. Runs use it from now on. Delete it to go back.")


@learn.command(cls=o.GroupedHelp)
@click.argument("patents", type=o.FILE)
@click.option(
    "--out", type=o.FILE, required=True, metavar="DIR", help="The folder for the prompt. Give it to --prompts."
)
@o.count_option("--sample", least=8, default=48, help="How many patents to tune on.")
@o.count_option("--held-out", least=8, default=96, help="How many other patents to measure the result on.")
@o.count_option("--rounds", default=4, help="Rounds of tuning. Each tries a new instruction and a new example.")
@o.json_option
@o.settings_options("model", "prompts", "seed", "temperature", "embedder", "threads", "corpus", "offline", "set")
def queries(patents: Path, out: Path, as_json: bool, settings: o.Flags, **sizes: int) -> None:
    """Tune the prompt that turns a patent into a query, by whether the patent's own paper is found.

    PATENTS is a table with the columns patent_abstract and paper_id, and one --corpus holds the papers.
    """
    loaded = o.load_settings(settings)
    if len(loaded.corpus) != 1:
        raise InputError("Name the papers with one --corpus.")
    check_output_folder(out, [f"{PROMPT}.txt"], loaded.home)
    resources = Resources(loaded)
    matches = load_matches(patents, resources.corpus(loaded.corpus[0]))
    with o.progress("Queries") as update:
        tuned = QueryTuner(resources, update).tune(matches, **sizes)
    if tuned.prompt:
        write_text(out / f"{PROMPT}.txt", tuned.prompt)
    if as_json:
        o.print_json({"trials": records(tuned.trials), "held_out": records(tuned.held_out), "prompt": tuned.prompt})
    else:
        show_frame(tuned.trials, "On the tuning patents, by mean reciprocal rank")
        show_frame(tuned.held_out, "On the patents held apart")
    if tuned.gained:
        o.say(f"Use the tuned prompt with --prompts {out}.")
    elif tuned.prompt:
        o.say(f"The prompt in {out} showed no clear gain on the patents held apart. Keep the present one.", "yellow")
    else:
        o.say("Nothing beat the present prompt.")


@click.command()
@click.option("--clear", is_flag=True, help="Remove them all. `forget RUN` removes those of one run.")
@o.json_option
def memory(clear: bool, as_json: bool) -> None:
    """List the queries and verified answers that runs have left for later ones."""
    remembered = Resources(o.load_settings({})).memory
    notes = [
        {name: note[name] for name in ("run", "question", "query")}
        | {"answer": note["answer"] and note["answer"]["text"]}
        for note in remembered.all()
    ]
    if clear:
        remembered.clear()
        o.say(f"Removed {counted(len(notes), 'note')}.")
    elif as_json:
        o.print_json(notes)
    elif not notes:
        o.say("Nothing is remembered yet. A run leaves a note when a search gives passages that it accepts.")
    else:
        listing = table(*notes[0])
        listing.columns[0].no_wrap = True
        for note in notes:
            listing.add_row(*(text(value or "") for value in note.values()))
        o.show(listing)
