"""`tellapart judge`."""

from pathlib import Path

import click

from ....graphs.runs.spec import checked_text
from ....tools.checker.types import Side
from ....tools.errors import InputError
from ....tools.patents.references import Part
from ...terminal.narration import Narrator
from ...workflows import examples
from ...workflows.inputs import Given, beyond_identical_abstracts, resolve
from ...workflows.sources import documents_of
from .. import options as o
from ..driving import drive


@click.command(cls=o.GroupedHelp)
@click.argument("texts", nargs=-1, metavar="[A B]")
@click.option("--example", is_flag=True, help="Judge the bundled, model-written pair.")
@click.option("--pairs", type=o.FILE, metavar="FILE", help="Judge each row of a table with the columns a and b.")
@click.option("--out", type=o.FILE, metavar="FILE", help="With --pairs: write the table with verdicts, .xlsx or .csv.")
@o.text_option
@o.claim_option
@o.json_option
@o.settings_options()
def judge(
    texts: tuple[str, ...],
    example: bool,
    pairs: Path | None,
    out: Path | None,
    part: Part,
    claim: int | None,
    as_json: bool,
    settings: o.Flags,
) -> int:
    """Judge whether A and B describe the same invention.

    Each is a text in quotes, a file (text, PDF, DOCX or HTML), or the number of an imported patent.
    `--strategy checker` needs no language model, and `--model small` runs on a laptop.
    """
    inputs = [given for given in (texts, example, pairs) if given]
    if len(inputs) != 1 or len(texts) not in (0, 2):
        raise InputError('Give two texts, each in quotes (tellapart judge "..." "..."), or --example, or --pairs FILE.')
    if claim is not None and not texts:
        raise InputError('--claim goes with two texts. In a table of pairs, write a cell as "US8930553 claim 8".')
    if pairs:
        from ..many import judge_many  # pandas takes a second to import, and one pair needs none

        return judge_many(pairs, out, part, as_json, settings)
    if out:
        raise InputError("--out goes with --pairs. For one pair, use --json, or `tellapart trace last --memo FILE`.")

    loaded = o.load_settings(settings)
    pair: dict[Side, Given]
    if example:
        o.say(examples.NOTICE)
        pair = {"a": Given(examples.A), "b": Given(examples.B)}
        settings = settings | {"corpus": (*loaded.corpus, examples.NOTES)}
    else:
        pair = {"a": resolve(texts[0], loaded.home, part, claim), "b": resolve(texts[1], loaded.home, part)}
    pair = beyond_identical_abstracts(pair)
    for side, given in pair.items():
        checked_text(given.text, f"Text {side.upper()}")
        if given.origin:
            o.say(f"{side.upper()} is {given.origin}.")
    if any(given.confidential for given in pair.values()):
        settings = o.keep_private(settings)

    workspace = o.open_workspace(settings)
    runner = workspace.start(pair["a"].text, pair["b"].text, Narrator(o.errors()), documents=documents_of(pair))
    return drive(runner, as_json)
