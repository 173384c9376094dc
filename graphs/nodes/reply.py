"""The two nodes that only a conversation has: its own decide, and reply."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from langgraph.types import Command

from ...tools.checker.types import SIDES, Side
from ...tools.models.base import Request
from ...tools.retrieval.bm25 import KeywordIndex
from ...tools.text import sentences
from ..context.run import RunContext
from ..context.strategy import Decision
from ..reasoning.citations import verify, whole_sentences
from ..schema.events import Said
from ..schema.records import Action, Passage, Question
from ..schema.state import State, Update, accepted, find, shown_questions
from .decide import FIRST_NODE, ask_policy, legal_actions, next_move

Next = Literal["compare", "query", "index", "retrieve", "use_tool", "refuse", "reply"]

MESSAGE = "you"  # the id of the question that holds the user's message

_SHORTLIST = 12
_SHOWN = 3
_TOKENS = 100
_ID_PREFIX = re.compile(r"(?<=[\[,; ])p(?=\d+[\],;])")  # without it, [p1, p2] is the citation marker [1, 2]


def converse(state: State, run: RunContext) -> Command[Next]:
    move, update = next_move(state, run, legal_actions, _choose)
    return Command(update=update, goto=FIRST_NODE.get(move["action"], "reply"))  # pyright: ignore[reportReturnType]


def reply(state: State, run: RunContext) -> Update:
    """A model that calls tools has spoken already. Any other is shown the evidence that is nearest the message."""
    message = find(state["questions"], MESSAGE)
    assert message, "a conversation begins with it"
    conversation = state["conversation"]
    if conversation and state["move"]["chooser"] == "model":
        spoken = _ID_PREFIX.sub("", conversation["exchanges"][-1]["text"])
        evidence = state["passages"]
    else:
        evidence = accepted(state, message) or _nearest(message, _case_file(message, state, run), run)
        request = Request(run.models.prompts.render("follow-up", evidence=evidence, question=message["text"]), _TOKENS)
        spoken = whole_sentences(run.models.ask_one("answerer", "follow-up", request, on_text=run.on_text))
    text, citations, _ = verify(spoken, evidence, message["text"])
    run.emit(Said(text=text, citations=citations))
    return Update(steps=["reply"])


def _choose(state: State, options: Sequence[Action], run: RunContext) -> Decision:
    decision = ask_policy(state, options, run)
    return replace(decision, action="reply") if decision.action == "judge" else decision


def _case_file(message: Question, state: State, run: RunContext) -> list[Passage]:
    """All that the run knows, in pieces. A message that names one patent is shown only that patent's."""
    named: list[Side] = [side for side in SIDES if _names_patent(message["text"], side)]
    pieces = [
        _piece(f"{side}{number}", f"Patent {side.upper()}", part)
        for side in named or SIDES
        for number, part in enumerate(_parts(run.texts[side]), 1)
    ]
    if len(named) == 1:
        return pieces
    if state["judgment"] and state["findings"]:
        verdict = f"The verdict is: {state['judgment']['verdict']}. {state['findings']['rationale']}"
        pieces.insert(0, _piece("verdict", "Why the patents were judged the same or different", verdict))
    answers = [_piece(q["id"], q["text"], q["answer"]) for q in shown_questions(state) if q["answer"]]
    return pieces + answers + [passage for passage in state["passages"] if passage["accepted"]]


def _names_patent(message: str, side: Side) -> bool:
    """A letter that opens the message does not count, as it may be the article "A"."""
    return re.search(rf"(?<!^)\b{side.upper()}\b", message) is not None


def _parts(text: str) -> list[str]:
    return [part.strip() for sentence in sentences(text) for part in sentence.split(";") if part.strip()]


def _nearest(message: Question, pieces: list[Passage], run: RunContext) -> list[Passage]:
    texts = [f"{piece['title']}: {piece['text']}" for piece in pieces]
    shortlist = np.argsort(-KeywordIndex(texts).scores(message["text"]), kind="stable")[:_SHORTLIST]
    scores = run.resources.reranker.score(message["text"], [texts[i] for i in shortlist])
    return [pieces[shortlist[i]] for i in np.argsort(-scores, kind="stable")[:_SHOWN]]


def _piece(name: str, title: str, text: str) -> Passage:
    return Passage(
        id=name, question="", paper=name, title=title, url=None, level="text", text=text, score=0, accepted=True
    )
