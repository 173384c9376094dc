"""Adding the missing class: a model writes variants of the user's patents. Every such text is marked model-written."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...graphs.context.run import RunContext
from ...graphs.schema.settings import Settings
from ...graphs.runs.spec import prepare, with_texts
from ...graphs.context.resources import Resources
from ...tools.errors import InputError
from ...tools.text import shared_words, squeeze, words

# The label of each kind, and the share of words that it must have in common with its original to be kept.
KINDS = {
    "rephrase": ("same", 0.0, 0.99),
    "rewrite": ("same", 0.0, 0.6),
    "synonyms": ("same", 0.6, 0.999),
    "changed": ("different", 0.6, 0.999),
}
_AXES = ("function", "application", "architecture")
_TRIES = 3


def make_pairs(texts: Mapping[str, str], kinds: Sequence[str], settings: Settings) -> Iterator[dict[str, Any] | None]:
    """A pair for each text and kind, or None where no try gave a text of the right shape.

    Nothing checks its meaning.
    """
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise InputError(f"There is no kind named {unknown[0]!r}. Choose among: {', '.join(KINDS)}.")
    resources = Resources(settings.home)
    template = prepare(settings.replace(strategy="self-talk"), resources, may_substitute=False)
    for name, text in texts.items():
        run = RunContext(with_texts(template, text, text, "pairs"), settings, resources)
        for kind in kinds:
            axis = _AXES[run.seed(text) % len(_AXES)] if kind == "changed" else None
            with resources.guard(settings):
                written = _write(run, kind, axis)
            if not written:
                yield None
                continue
            a, b = (text, written) if run.seed(text, kind) % 2 else (written, text)
            side, writer = "b" if a == text else "a", settings.model_for("answerer")
            yield {
                "id": f"{name}-{kind}",
                "a": a,
                "b": b,
                "label": KINDS[kind][0],
                "kind": kind,
                "group": name,
                "axis": axis,
                "origin": f"{side} is model-written, by {writer}; the label is the model's intent",
            }


def _write(run: RunContext, kind: str, axis: str | None) -> str | None:
    original, (_, least, most) = run.started.a, KINDS[kind]
    values = {"patent": original, "kind": kind, "axis": axis}
    requests = [run.sampled("variant", values, 2 * len(original.split()) + 40, sample) for sample in range(_TRIES)]
    for request in requests:
        (reply,) = run.ask("answerer", kind, [request])
        text = squeeze(reply.text.replace("<patent>", "").replace("</patent>", ""))
        whole = not reply.cut_off and len(words(text)) >= 0.5 * len(words(original))
        if whole and least <= shared_words(text, original) <= most:
            return text
    return None
