"""What a run leaves for later ones: queries that led to accepted passages, and answers whose citations held."""

from typing import TYPE_CHECKING

from typing_extensions import TypedDict

from ..tools.literature.base import Paper
from ..tools.text import digest, keywords
from .records import Citation, Found, Passage, Question
from .state import State, accepted, shown_questions

if TYPE_CHECKING:
    from .run import Run

_ASKING = frozenset(keywords("define definition explain mean meaning term"))  # these do not change what is asked


class Answer(TypedDict):
    text: str
    citations: list[Citation]
    passages: list[Passage]
    papers: list[Found]


class Note(TypedDict):
    run: str
    pair: str
    question: str
    query: str
    public: bool  # the query has left the machine before
    sources: list[str]  # of the accepted passages
    dates: list[str | None]
    answerer: str
    answer: Answer | None


class Recollection(TypedDict):
    """Only the part of a note that is used, because it enters the record of the run that uses it."""

    run: str
    query: str | None
    answer: Answer | None


def remember(state: State, run: "Run") -> None:
    notes = {_topic(question): note for question in shown_questions(state) if (note := _note(question, state, run))}
    if notes:
        run.bench.notebook.put(run.id, notes)


def recollect(question: Question, run: "Run") -> Recollection | None:
    """An answer to the same question from the same model, else a query on the same term. A replay gets what it got."""

    def look_up() -> Recollection | None:
        notes = [note for note in run.bench.notebook.on(_topic(question)) if _applies(note, run)]
        for note in notes:
            if note["answer"] and note["answerer"] == _answerer(run) and _gist(note["question"]) == _gist(asked):
                return Recollection(run=note["run"], query=None, answer=note["answer"])
        # A query that stayed on this machine may hold words of a confidential text, so it goes on staying here.
        sendable = [note for note in notes if note["public"] or run.settings.offline or not run.settings.source]
        return Recollection(run=sendable[0]["run"], query=sendable[0]["query"], answer=None) if sendable else None

    asked, settings = question["text"], run.settings
    key = [_pair(run), asked, _answerer(run), _sources(run), settings.before, settings.offline]
    return run.memo.get("recall", key, look_up, ok=lambda _: False)


def _note(question: Question, state: State, run: "Run") -> Note | None:
    passages = accepted(state, question)
    if not passages or any("query" not in passage for passage in passages):  # a recalled passage has none
        return None
    papers = list({passage["paper"]: state["papers"][passage["paper"]] for passage in passages}.values())
    answer = None
    if question["answer"] and question["basis"] == "literature" and question["citations"]:
        bare: list = [{name: value for name, value in passage.items() if name != "query"} for passage in passages]
        answer = Answer(text=question["answer"], citations=question["citations"], passages=bare, papers=papers)
    return Note(
        run=run.id,
        pair=_pair(run),
        question=question["text"],
        query=passages[0].get("query", ""),
        public=papers[0]["source"] not in run.library.local,
        sources=sorted({run.library.identity(paper["source"]) for paper in papers}),
        dates=[paper["date"] for paper in papers],
        answerer=_answerer(run),
        answer=answer,
    )


def _applies(note: Note, run: "Run") -> bool:
    """Its papers must be ones that this run could find. A pair's own notes are left out, so that a rerun repeats."""
    before = run.settings.before
    in_time = not before or all(Paper("", "", date=date).published_before(before) for date in note["dates"])
    return note["pair"] != _pair(run) and set(note["sources"]) <= set(_sources(run)) and in_time


def _topic(question: Question) -> str:
    return digest(_gist(question["term"] or question["text"]))


def _gist(text: str) -> list[str]:
    return sorted(set(keywords(text)) - _ASKING)


def _pair(run: "Run") -> str:
    return digest(sorted(run.texts.values()))


def _sources(run: "Run") -> list[str]:
    return [run.library.identity(source) for source in (*run.library.local, *run.settings.source)]


def _answerer(run: "Run") -> str:
    return run.started.pins.get(run.settings.model_for("answerer"), "")
