"""use_tool, refuse: a call of a tool that the user added, and a call that goes back to the model."""

import json

from langchain_core.tools import BaseTool

from ...tools.base import fenced
from ...tools.errors import one_line
from ...tools.models.base import Json
from ...tools.text import clean, shorten
from ..context.run import RunContext
from ..context.toolbox import stays_local
from ..reasoning.calls import own_arguments
from ..schema.events import Searched
from ..schema.records import NOT_DONE
from ..schema.state import State, Update
from .reporting import tell
from .search import approval

_REPLY_WORDS = 600


def use_tool(state: State, run: RunContext) -> Update:
    call = state["move"]["call"]
    assert call, "only a call leads here"
    tool = run.tools.added[call["name"]]
    arguments = own_arguments(tool, call)
    sent = [] if stays_local(tool) else [json.dumps(arguments, ensure_ascii=False)]
    if sent and not _may_leave(sent[0], tool, state, run):
        return Update(steps=["tool"], reports=tell(state, run, "The user did not let that call out."))

    # Only a replay is given the same reply again: what a tool depends on is not known.
    reply = run.cache.get("tool", [tool.name, arguments], lambda: _invoked(tool, arguments), ok=lambda _: False)
    outcome = "failed" if reply["failed"] else "found"
    run.emit(Searched(source=tool.name, outcome=outcome, sent=sent, cached=False, papers=[]))
    if reply["failed"]:
        run.warn(f"The tool {tool.name} failed: {reply['text']}", degraded=True)
    text = fenced(str(reply["text"]))
    return Update(steps=["tool"], reports=tell(state, run, f"The tool failed: {text}" if reply["failed"] else text))


def refuse(state: State, run: RunContext) -> Update:
    return Update(steps=["invalid"], reports=tell(state, run, f"{NOT_DONE} {state['move']['problem']}"))


def _may_leave(arguments: str, tool: BaseTool, state: State, run: RunContext) -> bool:
    """A user who is asked may let them out as they are. An edit counts as a refusal."""
    allowed = approval(arguments, tool.name, state, run)
    return allowed is None or allowed == arguments


def _invoked(tool: BaseTool, arguments: Json) -> Json:
    try:
        return {"text": shorten(clean(str(tool.invoke(arguments))), _REPLY_WORDS), "failed": False}
    except Exception as error:  # someone else's code, which may raise anything
        return {"text": one_line(error), "failed": True}
