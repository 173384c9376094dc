"""What is wrong with a model's call, if anything. A guard never mends a call: it goes back to the model."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence

from langchain_core.tools import BaseTool

from ...tools.findings import Answer, AskQuestion, Judge
from ...tools.literature.queries import MAX_WORDS, outgoing
from ...tools.models.base import Call
from ...tools.passages import ReadArguments
from ...tools.text import STOPWORDS, words
from ..context.run import RunContext
from ..context.toolbox import stays_local
from ..reasoning.calls import arguments_of, own_arguments, problem_with_arguments
from ..reasoning.opinion import problem_with_verdict
from ..schema.state import State
from .budgets import unaffordable
from .offers import Offer

_LONGEST_ARGUMENTS = 200  # characters, for a tool that may send them out
_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|.)")  # JSON's, which would join the n of a line break to the next word


def problem_with(
    call: Call, offered: Mapping[str, Offer], made: Sequence[Call], state: State, run: RunContext
) -> str | None:
    """`made` holds the model's earlier calls, without those that it was told were not done."""
    offer = offered.get(call["name"])
    if offer is None:
        return f"There is no tool named {call['name'][:40]!r}. The tools are: {', '.join(offered)}."
    if problem := problem_with_arguments(offer.tool, call):
        return problem
    if offer.action == "judge":
        return problem_with_verdict(Judge.model_validate(call["arguments"]), run)
    if spent := unaffordable(offer.action, state, run):
        return f"The run cannot do that: {spent}."
    if problem := _unknown_name(call, offer, state, run) or _leak(call, offer, run):
        return problem
    if _is_repeat(call, offer, made):
        return "You have made this very call already, and the reply would be the same. Do something else."
    return None


def _unknown_name(call: Call, offer: Offer, state: State, run: RunContext) -> str | None:
    arguments = call["arguments"]
    if arguments.get("point") and "point" not in own_arguments(offer.tool, call):
        points = [point["id"] for point in run.reading["points"]]
        if problem := _not_among([arguments["point"]], points, "open point"):
            return problem
    if offer.tool is AskQuestion and arguments.get("replaces"):
        return _not_among([arguments["replaces"]], [question["id"] for question in state["questions"]], "question")
    if offer.tool is Answer:
        cited = Answer.model_validate(arguments).passages
        return _not_among(cited, [passage["id"] for passage in state["passages"]], "passage")
    if offer.action in ("read", "retrieve"):
        return _nothing_to_read(call, offer, state)
    return None


def _nothing_to_read(call: Call, offer: Offer, state: State) -> str | None:
    if offer.action == "read":
        papers = arguments_of(ReadArguments, call).papers
        if not papers:
            return "Name at least one paper."
        if problem := _not_among(papers, list(state["papers"]), "paper"):
            return problem
    elif not any("digest" in paper for paper in state["papers"].values()):
        return "No paper has been read yet. Search, and call read_papers first."
    if state["search"] is None:  # the papers came from memory
        return "Only an earlier run has found those papers. Search first."
    return None


def _not_among(names: Iterable[object], known: Sequence[str], what: str) -> str | None:
    for name in names:
        if name not in known:
            return f"There is no {what} {str(name)[:60]!r}. There are: {', '.join(known) or 'none'}."
    return None


def _leak(call: Call, offer: Offer, run: RunContext) -> str | None:
    """A tool that the user added is held to the limits on queries, unless it says that it stays on this machine."""
    if offer.action != "tool" or not isinstance(offer.tool, BaseTool) or stays_local(offer.tool):
        return None
    arguments = own_arguments(offer.tool, call)
    unknown = [name for name in arguments if name not in offer.tool.args]
    sent = json.dumps([*arguments.values(), *unknown], ensure_ascii=False)
    plain = _ESCAPE.sub(" ", sent)
    keywords = set(words(plain)) - STOPWORDS
    allowed = set(words(outgoing(plain, run.tools.private)))
    if len(sent) > _LONGEST_ARGUMENTS or not keywords <= allowed:
        return f"Its arguments may leave this machine, so they may hold {MAX_WORDS} keywords, and no patent's sentence."
    return None


def _is_repeat(call: Call, offer: Offer, made: Sequence[Call]) -> bool:
    """A recap may be asked for again, but not twice running."""

    def gist(one: Call) -> tuple[str, object]:
        return one["name"], {name: value for name, value in one["arguments"].items() if name != "reason"}

    earlier = made[-1:] if offer.action == "compare" else made
    return gist(call) in [gist(one) for one in earlier]
