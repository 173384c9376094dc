"""answer: from accepted passages where there are any, else from the model's own knowledge."""

from dataclasses import replace

from ...tools.models.base import Reply, Request
from ...tools.models.names import server_name
from ...tools.text import counted, sentence_spans
from ...tools.checker.background import definition
from ..reasoning.citations import cite, verify
from ..schema.events import Answered
from ..schema.records import Citation, Passage, Question
from ..context.run import RunContext
from ..schema.state import State, Update, accepted, open_questions, replaced

_TOKENS = 80


def answer(state: State, run: RunContext) -> Update:
    """The agent answers its oldest open question, and the paper's arms all of theirs."""
    waiting = open_questions(state) if run.strategy.paper else open_questions(state)[:1]
    answered, replies = [], _replies(waiting, state, run)
    for question in waiting:
        passages = accepted(state, question)
        text, citations, invented = verify(whole_sentences(replies[question["id"]]), passages, question["text"])
        citations += _definitions(question, passages, citations)
        done: Question = {
            **question,
            "answer": text,
            "basis": "literature" if passages else "own",
            "citations": citations,
        }
        if run.strategy.placebo:
            done = _placebo(done, state, run)
        if invented:
            run.warn(f"Removed {counted(invented, 'citation')} from {question['id']} that nothing retrieved backs.")
        run.emit(Answered(question=done, invented=invented))
        answered.append(done)
    return {"questions": replaced(state["questions"], answered), "steps": [*state["steps"], "answer"], "next": "decide"}


def _replies(waiting: list[Question], state: State, run: RunContext) -> dict[str, Reply]:
    """By question id. No batch depends on k or on the order of the texts, so sweeps over those share their answers.

    A prompt with passages is a batch of its own. Short prompts decode several times faster together, so for the
    paper's arms a local model answers all twelve questions at once.
    """
    batches = [[question] for question in waiting]
    if run.strategy.paper and "search" not in state["steps"] and not server_name(run.settings.model_for("answerer")):
        batches = [sorted(state["questions"], key=lambda question: question["text"])]
    replies = {}
    for batch in batches:
        ids, requests = [question["id"] for question in batch], [_request(question, state, run) for question in batch]
        replies.update(zip(ids, run.ask("answerer", "answer", requests, ids), strict=True))
    return replies


def _request(question: Question, state: State, run: RunContext) -> Request:
    values = {"question": question["text"], "passages": [passage["text"] for passage in accepted(state, question)]}
    request = run.sampled("answer" if values["passages"] else "answer-alone", values, _TOKENS)
    if run.strategy.paper:
        return request
    # Left to sample, or to choose its first words, a small model strays from its passages.
    term = question["term"] if values["passages"] and question["level"] != "deep" else None
    return replace(request, temperature=0.0, seed=0, prefill=term[0].upper() + term[1:] if term else "")


def _definitions(question: Question, passages: list[Passage], cited: list[Citation]) -> list[Citation]:
    """An accepted passage that defines the term is evidence, even where the model's wording fails to use it."""
    defining = [passage for passage in passages if question["term"] and definition(question["term"], passage["text"])]
    used = {citation["passage"] for citation in cited}
    return [] if any(p["id"] in used for p in defining) else [cite(p, question["text"]) for p in defining[:1]]


def whole_sentences(reply: Reply) -> str:
    spans = sentence_spans(reply.text)
    return reply.text[: spans[-2][1]] if reply.cut_off and len(spans) > 1 else reply.text


def _placebo(question: Question, state: State, run: RunContext) -> Question:
    """In place of the answer, as many words from a random place in the paper that it came from."""
    used = [citation["paper"] for citation in question["citations"]] + [p["paper"] for p in accepted(state, question)]
    if not used:
        run.warn(f"No paper was found for {question['id']}, so it has no placebo.")
        return {**question, "answer": "", "basis": "placebo"}
    length = len((question["answer"] or "").split())
    excerpt = run.library.random_excerpt(state["papers"][used[0]], length, run.seed("placebo", question["text"]))
    return {**question, "answer": excerpt, "basis": "placebo", "citations": []}
