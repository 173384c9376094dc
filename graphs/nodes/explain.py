"""explain: the differences, each with its axis and verbatim quotes."""

import re
from typing import Any

from ...tools.text import shorten
from ..context.options import score_options
from ...tools.checker.differences import Gap, find_gaps
from ..schema.events import Explained
from ...tools.checker.types import SIDES
from ..schema.records import Axis, Difference
from ..context.run import RunContext
from ..schema.state import State, Update

MOST = 3
_AXES: tuple[Axis, ...] = ("function", "application", "architecture")
_USE = re.compile(r"\b(?:for|used in|applied to|relates? to|in an?)\s+(?:\S+\s+){0,2}$", re.IGNORECASE)
_ACTION = re.compile(r"\b\w{3,}(?:ing|ates|izes|ifies)\b|\b(?:configured to|based on|when|if)\b", re.IGNORECASE)


def explain(state: State, run: RunContext) -> Update:
    """What the other text entails differs in terminology. The agent's model names the other axes; else cue words do."""
    same = state["judgment"] is not None and state["judgment"]["verdict"] == "same"
    gaps = [gap for gap in find_gaps(run.texts, run.elements(state), MOST) if _verbatim(gap, run)]
    axes: list[Any] = ["terminology" if gap.changed and (gap.covered or same) else None for gap in gaps]
    unnamed = [i for i, axis in enumerate(axes) if axis is None]
    if by_model := bool(unnamed and run.strategy.judging and not run.strategy.paper):
        cases = [{"a": gaps[i].quotes["a"], "b": gaps[i].quotes["b"]} for i in unnamed]
        for i, choice in zip(unnamed, score_options(run, "judge", "axis", _AXES, cases), strict=True):
            axes[i] = choice and choice.best
    differences = [
        Difference(axis=axis or _by_cues(gap), a_quote=gap.quotes["a"], b_quote=gap.quotes["b"], note=_note(gap))
        for gap, axis in zip(gaps, axes, strict=True)
    ]
    run.emit(Explained(differences=differences, chooser="model" if by_model else "script"))
    return {"differences": differences, "next": "end"}


def _verbatim(gap: Gap, run: RunContext) -> bool:
    return all((gap.quotes[side] or "") in run.texts[side] for side in SIDES)


def _by_cues(gap: Gap) -> Axis:
    if gap.changed and any(_USE.search((gap.quotes[s] or "").partition(gap.changed[s] or "\0")[0]) for s in SIDES):
        return "application"
    differing = gap.changed.values() if gap.changed else filter(None, gap.quotes.values())
    return "function" if _ACTION.search(" ".join(differing)) else "architecture"


def _note(gap: Gap) -> str:
    if gap.changed:
        a, b = (shorten(gap.changed[side], 12) for side in SIDES)
        return f"A says “{a}” where B says “{b}”." if a and b else f"Only {'A' if a else 'B'} says “{a or b}”."
    if all(gap.quotes.values()):
        return "These are the closest parts of the two texts, and they do not say the same."
    return "Nothing in B matches this part of A." if gap.quotes["a"] else "Nothing in A matches this part of B."
