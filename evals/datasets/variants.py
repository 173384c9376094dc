"""Adding the missing class: a model writes variants of the user's patents. Every such text is marked model-written."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from ...graphs.context.models import Models
from ...graphs.context.resources import Resources
from ...graphs.schema.settings import Settings
from ...tools.errors import InputError
from ...tools.text import clean, shared_words, squeeze, words


class Kind(NamedTuple):
    """A variant is kept if the share of words that it has in common with its original is from `least` to `most`."""

    label: str
    least: float
    most: float


KINDS = {
    "rephrase": Kind("same", 0.0, 0.99),
    "rewrite": Kind("same", 0.0, 0.6),
    "synonyms": Kind("same", 0.6, 0.999),
    "changed": Kind("different", 0.6, 0.999),
}
_AXES = ("function", "application", "architecture")
_TRIES = 3


def make_pairs(
    texts: Mapping[str, str], kinds: Sequence[str], settings: Settings
) -> Iterator[dict[str, str | None] | None]:
    """A pair for each text and kind, or None where no try gave a text of the right shape.

    Nothing checks its meaning.
    """
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise InputError(f"There is no kind named {unknown[0]!r}. Choose among: {', '.join(KINDS)}.")
    with closing(Resources(settings)) as resources:
        models = Models.for_task("pairs", resources, "answerer")
        for name, text in texts.items():
            for kind in kinds:
                yield _pair(name, text, kind, models)


def _pair(name: str, original: str, kind: str, models: Models) -> dict[str, str | None] | None:
    axis = _AXES[models.seed(original) % len(_AXES)] if kind == "changed" else None
    written = _variant(clean(original).strip(), kind, axis, models)
    if written is None:
        return None
    side = "b" if models.seed(original, kind) % 2 else "a"
    return {
        "id": f"{name}-{kind}",
        "a": original,
        "b": original,
        side: written,
        "label": KINDS[kind].label,
        "kind": kind,
        "group": name,
        "axis": axis,
        "origin": f"{side} is model-written, by {models.name('answerer')}; the label is the model's intent",
    }


def _variant(original: str, kind: str, axis: str | None, models: Models) -> str | None:
    values = {"patent": original, "kind": kind, "axis": axis}
    max_tokens = 2 * len(original.split()) + 40
    for sample in range(_TRIES):
        reply = models.ask_one("answerer", kind, models.sampled("variant", values, max_tokens, sample))
        text = squeeze(reply.text.replace("<patent>", "").replace("</patent>", ""))
        is_whole = not reply.cut_off and len(words(text)) >= 0.5 * len(words(original))
        if is_whole and KINDS[kind].least <= shared_words(text, original) <= KINDS[kind].most:
            return text
    return None
