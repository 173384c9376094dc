"""What a run leaves for later ones: queries that led to accepted passages, and answers whose citations held."""

import re

from typing_extensions import TypedDict

from ...tools.literature.base import Paper
from ...tools.literature.catalogue import Found
from ...tools.text import digest, stem, words
from ..context.run import RunContext
from ..schema.records import Citation, Passage, Question
from ..schema.state import State, accepted, shown_questions

_MEANS = re.compile(r"\Awhat (?:does|do) (.+) mean\Z")
_FILLERS = frozenset({"a", "an", "the", "is", "are", "do", "does"})


class KeptAnswer(TypedDict):
    text: str
    citations: list[Citation]
    passages: list[Passage]
    papers: list[Found]


class Note(TypedDict):
    run: str
    pair: str
    question: str
    query: str
    borrowed: list[str]  # the query's words that come from that run's texts, which may be confidential
    sources: list[str]  # of the accepted passages
    dates: list[str | None]
    answerer: str
    answer: KeptAnswer | None


class Recollection(TypedDict):
    """Only the part of a note that is used, because it enters the record of the run that uses it."""

    run: str
    query: str | None
    answer: KeptAnswer | None


def remember(state: State, run: RunContext) -> None:
    """A user who rejects a passage or corrects an answer, even in a replay, takes back what was known of its topic."""
    doubted = {steer["target"] for steer in run.started.steers if steer["kind"] in ("reject", "correct")}
    doubted |= {passage["question"] for passage in state["passages"] if passage["id"] in doubted}
    doubted |= {question["id"] for question in state["questions"] if question.get("point") in doubted}
    for question in state["questions"]:
        if question["id"] in doubted and run.recorder.store:  # `influence` has no store: it only supposes
            run.resources.memory.retract(_topic(question))
    notes = {_topic(question): note for question in shown_questions(state) if (note := _note(question, state, run))}
    if notes and run.started.parent is None:
        run.resources.memory.put(run.id, notes)


def recollect(question: Question, run: RunContext) -> Recollection | None:
    """The passages that the same model cited for the same question, else a query on the same term.

    A replay gets what its original got.
    """

    def look_up() -> Recollection | None:
        notes = [note for note in run.resources.memory.on(_topic(question)) if _applies(note, run)]
        for note in notes:
            asks_the_same = _stems(note["question"]) == _stems(question["text"])
            if note["answer"] and asks_the_same and note["answerer"] == _answerer(run):
                return Recollection(run=note["run"], query=None, answer=note["answer"])
        for note in notes:
            if set(note["borrowed"]) <= _own_words(question, run):  # so no word of another text can be sent or kept
                return Recollection(run=note["run"], query=note["query"], answer=None)
        return None

    key = [_pair(run), question["text"], _answerer(run), _sources(run), run.settings.before]
    return run.cache.get("recall", key, look_up, ok=lambda _: False)


def _note(question: Question, state: State, run: RunContext) -> Note | None:
    passages = accepted(state, question)
    if not passages or any("query" not in passage for passage in passages):  # it was recalled, or a patent's own
        return None
    papers = list({passage["paper"]: state["papers"][passage["paper"]] for passage in passages}.values())
    answer = None
    if question["answer"] and question["basis"] == "literature" and question["citations"]:
        bare = [_without_query(passage) for passage in passages]
        answer = KeptAnswer(text=question["answer"], citations=question["citations"], passages=bare, papers=papers)
    query = passages[0].get("query", "")
    return Note(
        run=run.id,
        pair=_pair(run),
        question=question["text"],
        query=query,
        borrowed=sorted(set(words(query)) & _own_words(question, run)),
        sources=sorted({run.tools.fingerprints.of(paper["source"]) for paper in papers}),
        dates=[paper["date"] for paper in papers],
        answerer=_answerer(run),
        answer=answer,
    )


def _without_query(passage: Passage) -> Passage:
    bare = passage.copy()
    bare.pop("query", None)
    return bare


def _applies(note: Note, run: RunContext) -> bool:
    """Its papers must be ones that this run could find. A pair's own notes are left out, so that a rerun repeats."""
    before = run.settings.before
    in_time = not before or all(Paper("", "", date=date).published_before(before) for date in note["dates"])
    return note["pair"] != _pair(run) and set(note["sources"]) <= set(_sources(run)) and in_time


def _topic(question: Question) -> str:
    return digest([stem(word) for word in words(question["term"])] if question["term"] else _stems(question["text"]))


def _stems(question: str) -> list[str]:
    """Its words in order. "What does X mean?" is the same question as "What is an X?"."""
    return [stem(word) for word in _MEANS.sub(r"what \1", " ".join(words(question))).split() if word not in _FILLERS]


def _own_words(question: Question, run: RunContext) -> set[str]:
    return set(words(" ".join([question["text"], *run.texts.values()])))


def _pair(run: RunContext) -> str:
    return digest(sorted(run.texts.values()))


def _sources(run: RunContext) -> list[str]:
    return [run.tools.fingerprints.of(source) for source in (*run.tools.corpora, *run.settings.source)]


def _answerer(run: RunContext) -> str:
    return run.started.pins.get(run.settings.model_for("answerer"), "")
