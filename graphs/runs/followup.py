"""Answering a user's question about a finished run from that run's own evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...tools.storage.cache import RunCache
from ...tools.errors import InputError
from ...tools.retrieval.bm25 import KeywordIndex
from ...tools.models.base import Request
from ..reasoning.citations import cite, verify
from ...tools.checker.elements import split_elements
from ..schema.events import Assessed, Event, Started, of_kind, result_of
from ..nodes.answer import whole_sentences
from ...tools.checker.types import SIDES
from ..schema.records import Citation, Passage
from ..context.run import RunContext

_SHOWN = 5


@dataclass(frozen=True)
class FollowUp:
    """With no `citations`, nothing in the run backs the answer; `closest` is then the evidence nearest the question."""

    answer: str
    citations: list[Citation]
    closest: Citation


def follow_up(events: Sequence[Event], question: str, run: RunContext) -> FollowUp:
    """`run` supplies the model. The call is cached under the original run, so `forget` removes it too."""
    evidence = _evidence(events)
    scores = KeywordIndex([f"{item['title']} {item['text']}" for item in evidence]).scores(question)
    shown = [evidence[i] for i in np.argsort(-scores, kind="stable")[:_SHOWN]]
    run.memo = RunCache(run.resources.cache, of_kind(events, Started)[0].run)
    request = Request(run.prompts.render("follow-up", evidence=shown, question=question), max_tokens=120)
    with run.resources.guard(run.settings):
        (reply,) = run.ask("answerer", "follow-up", [request])
    answer, citations, _ = verify(whole_sentences(reply), shown, question)
    return FollowUp(answer, citations, cite(shown[0], question))


def _evidence(events: Sequence[Event]) -> list[Passage]:
    (started,), result = of_kind(events, Started), result_of(events)
    if result is None or result.verdict is None:
        raise InputError("That run has no verdict to ask about. Finish it first.")
    items = [
        (
            f"d{i}",
            "Difference",
            " ".join(
                [
                    d["note"],
                    *(f"{s.upper()}: {q}." for s, q in zip(SIDES, (d["a_quote"], d["b_quote"]), strict=True) if q),
                ]
            ),
        )
        for i, d in enumerate(result.differences, 1)
    ]
    items.append(
        (
            "verdict",
            "Verdict",
            f"The verdict is {result.verdict}, with probability {result.p_same:.2f} of the same invention.",
        )
    )
    items += [(q["id"], f"Answer to “{q['text']}”", q["answer"]) for q in result.questions if q["answer"]]
    for side, text in zip(SIDES, (started.a, started.b), strict=True):
        items += [
            (f"{side}{i}", f"Patent {side.upper()}", text[s:e]) for i, (s, e) in enumerate(split_elements(text), 1)
        ]
    passages = {event.passage["id"]: event.passage for event in of_kind(events, Assessed)}
    own = [
        Passage(
            id=name, question="", paper=name, title=title, url=None, level="text", text=text, score=0, accepted=True
        )
        for name, title, text in items
    ]
    return own + [passage for passage in passages.values() if passage["accepted"]]
