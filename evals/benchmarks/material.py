"""Texts of a realistic length, made from the bundled ones. Their content does not change what they cost to read."""

import json
from itertools import count
from pathlib import Path
from random import Random

from ...graphs.context.resources import Resources
from ...tools.literature.base import Query
from ...tools.text import sentences
from ..datasets.pairs import BUNDLED, Pair, load_pairs
from .base import changed, judge

PAPER_CHARACTERS = 20_000
_NOTES = BUNDLED["examples"].parent / "notes"


def long_text(characters: int, seed: int = 0) -> list[str]:
    """Its sentences. No two are alike, so that no cache helps."""
    stock = sorted({sentence for pair in load_pairs(BUNDLED["examples"]) for sentence in sentences(pair.a)})
    random = Random(seed)
    text: list[str] = []
    room = characters
    for number in count(1):
        sentence = random.choice(stock)
        text.append(f"In embodiment {seed}-{number}, {sentence[0].lower()}{sentence[1:]}")
        room -= len(text[-1]) + 1
        if room < 0:
            break
    return text[:-1]


def with_papers(resources: Resources) -> Resources:
    """With the user's corpus, or else with the bundled notes, each padded to the length of a short paper."""
    if not resources.settings.corpus:
        path = resources.settings.home / "papers.jsonl"
        _write_papers(path)
        resources = changed(resources, corpus=[path])
    for path in resources.settings.corpus:
        resources.corpus(path).search(Query("pump", 1))  # a corpus is loaded once, not for each pair
    return resources


def pairs_with_terms(resources: Resources, wanted: int) -> list[Pair]:
    """Bundled pairs that turn on a term which a note explains. Another is run here, so that all is loaded."""
    first, *rest = load_pairs(BUNDLED["evidence"])
    judge(first.a, first.b, changed(resources, strategy="research"))
    return rest[:wanted]


def _write_papers(path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for seed, note in enumerate(sorted(_NOTES.glob("*.md"))):
            heading, _, summary = note.read_text(encoding="utf-8").partition("\n")
            text = " ".join([summary.strip(), *long_text(PAPER_CHARACTERS, seed)])
            paper = {"id": note.stem, "title": heading.lstrip("# "), "abstract": summary.strip(), "text": text}
            print(json.dumps(paper), file=file)
