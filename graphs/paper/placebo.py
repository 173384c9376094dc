"""Section 5.1's control: each answer gives way to as many words from a random place in the paper that it came from."""

from ...tools.literature.catalogue import Found
from ..context.run import RunContext
from ..schema.records import Question
from ..schema.state import State, Update, accepted
from .nodes import answers


def answer(state: State, run: RunContext) -> Update:
    done = []
    for event in answers(state, run):
        event.question = _placebo(event.question, state, run)
        run.emit(event)
        done.append(event.question)
    return Update(questions=done, steps=["answer"])


def _placebo(question: Question, state: State, run: RunContext) -> Question:
    used = [source["paper"] for source in (*question["citations"], *accepted(state, question))]
    if not used:
        run.warn(f"No paper was found for {question['id']}, so it has no placebo.")
        return {**question, "answer": "", "basis": "placebo"}
    length = len((question["answer"] or "").split())
    excerpt = _random_excerpt(state["papers"][used[0]], length, run.seed("placebo", question["text"]), run)
    return {**question, "answer": excerpt, "basis": "placebo", "citations": []}


def _random_excerpt(paper: Found, length: int, seed: int, run: RunContext) -> str:
    def cut() -> str:
        every = run.tools.shelf.text(paper).split()
        start = seed % max(len(every) - length + 1, 1)
        return " ".join(every[start : start + length])

    return run.cache.get("excerpt", [paper.get("digest"), length, seed], cut)
