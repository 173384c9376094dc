"""Finding every run that holds a text."""

from contextlib import suppress
from pathlib import Path
from typing import get_args

from ...tools.errors import InputError
from ...tools.patents.references import Part
from ...tools.storage.runs import RunStore
from ...tools.text import clean, words
from ..outputs import runs_read_from
from .inputs import locate, resolve

_FEWEST_WORDS = 4  # fewer would match runs that have nothing to do with it


def runs_holding(value: str, store: RunStore, home: Path) -> list[str]:
    """`value` is a text or some words of one, or a file or a patent, of which any part counts."""
    if not locate(value, home).name:
        if len(words(value)) < _FEWEST_WORDS:
            raise InputError(f"Give at least {_FEWEST_WORDS} words of the text, or its file or patent number.")
        return runs_with(value, store)
    runs = runs_read_from(Path(value), store)
    for text in _parts_of(value, home):
        runs += runs_with(text, store)
    return list(dict.fromkeys(runs))


def runs_with(text: str, store: RunStore) -> list[str]:
    return [found["run"] for found in store.find([clean(text).strip()], limit=-1)]


def _parts_of(value: str, home: Path) -> set[str]:
    texts = set()
    for part in get_args(Part):
        with suppress(InputError):  # it has no such part
            given = resolve(value, home, part)
            texts.add(given.text)
            if given.source:
                texts.update(claim.text for claim in given.source.reference.claims)
    return {text for text in texts if len(words(text)) >= _FEWEST_WORDS}
