"""`tellapart calibrate`."""

from pathlib import Path

import click

from ....evals.datasets.hard_negatives import load_abstracts
from ....evals.datasets.pairs import load_pairs, pairs_path
from ....evals.learning.checker import Material, calibrate_checker
from ....evals.learning.skill import measure_skill, save_skill
from ....evals.reports.report import records
from ....graphs.context.resources import Resources
from ....tools.checker.calibration import calibration_path
from ....tools.formats.files import write_text
from .. import options as o
from ..flags import Flags, GroupedHelp, settings_options
from ..frames import show_frame


@click.command(cls=GroupedHelp)
@click.argument("files", nargs=-1, metavar="[PAIRS]...")
@o.count_option("--sample", least=20, default=120, help="How many of the pairs a --model is tested on.")
@click.option(
    "--check", "checks", multiple=True, metavar="PAIRS", help="Test on these pairs, and do not fit on them. Repeatable."
)
@click.option(
    "--abstracts", type=o.FILE, metavar="FILE", help="A table of patents, to draw close but different pairs from."
)
@click.option("--out", type=o.FILE, metavar="FILE", help="Write the calibration to this .json, and do not use it.")
@o.json_option
@settings_options("model", "judge-model", "planning", "context", "prompts", "embedder", "threads", "offline", "set")
def calibrate(
    files: tuple[str, ...],
    sample: int,
    checks: tuple[str, ...],
    abstracts: Path | None,
    out: Path | None,
    as_json: bool,
    settings: Flags,
) -> None:
    """Fit the checker and the undecided band on labelled pairs, and measure how far to trust a --model.

    PAIRS are files of labelled pairs, as for `sweep`. With none, the bundled pairs are used.
    """
    loaded = o.load_settings(settings)
    resources = Resources(loaded)
    paths = [pairs_path(name, offline=loaded.offline) for name in files or ["examples"]]
    checked = [pairs_path(name, offline=loaded.offline) for name in checks]
    material = Material(
        sets={path.name: load_pairs(path) for path in paths},
        checks={path.name: load_pairs(path) for path in checked},
        abstracts=load_abstracts(abstracts) if abstracts else [],
    )
    command = f"tellapart calibrate {' '.join(path.name for path in paths)}"
    if abstracts:
        command += f" --abstracts {abstracts.name}"
    with o.progress("Reading") as update:
        made = calibrate_checker(material, resources, command, update)
    target = out or calibration_path(loaded.home, loaded.embedder, loaded.checker)
    write_text(target, made.calibration.model_dump_json(indent=1) + "\n")

    notes = list(made.notes)
    skill = measure_skill(made.pairs, resources, sample) if loaded.judge_model or loaded.model else None
    if skill:
        notes.append(
            f"{skill.model} was right on {skill.right} of {skill.pairs} pairs. Its trust is {skill.trust:.2f}."
        )
    if skill and not out:
        save_skill(skill, resources)

    if as_json:
        fitted = {"calibration": made.calibration.model_dump(), "skill": skill and skill.model_dump()}
        o.print_json({"figures": records(made.figures), "notes": notes, **fitted})
    else:
        show_frame(made.figures, "Cross-validated by group")
        click.echo("\n".join(notes))
    o.say(f"Wrote {target}." + ("" if out else " Runs use it from now on. Delete it to go back."))
