"""How a node tells the model what it did."""

from collections.abc import Sequence

from ...tools.base import fenced
from ..context.run import RunContext
from ..schema.events import Replied
from ..schema.records import Passage, Report
from ..schema.state import State


def tell(state: State, run: RunContext, text: str) -> list[Report]:
    """As the reply to the model's call; or as news, if the action was not its call."""
    move = state["move"]
    is_reply = move["call"] is not None or move["action"] == "invalid"
    if is_reply:
        run.emit(Replied(text=text))
    return [Report(text=text, is_reply=is_reply)]


def list_passages(passages: Sequence[Passage]) -> str:
    lines = [f"{passage['id']}, from {passage['paper']}: {fenced(passage['text'])}" for passage in passages]
    return "\n".join(lines) or "No new passage was found."
