"""index, retrieve, assess: from the papers that a search found to the passages that the model accepts."""

from collections.abc import Sequence
from typing import Literal

from langgraph.types import Command

from ...tools.checker.calibration import sigmoid
from ...tools.description import DESCRIPTION
from ...tools.errors import SourceError
from ...tools.literature.catalogue import Found
from ...tools.models.base import Request
from ...tools.passages import ReadArguments, RetrieveArguments
from ...tools.text import overlap, shorten
from ..context.run import RunContext
from ..reasoning.calls import arguments_of
from ..reasoning.citations import gist
from ..reasoning.exam import skill_of
from ..reasoning.leaning import YES_OR_NO, leaning
from ..schema.events import Assessed, Indexed, Retrieved, Searched
from ..schema.records import Passage, Question
from ..schema.state import State, Update, find, latest_search, question_at_hand
from .reporting import list_passages, tell

_ENOUGH = 2  # passages
_PATENT_WORDS = 150  # which tell its field


def index(state: State, run: RunContext) -> Command[Literal["retrieve", "assess", "decide"]]:
    """The papers that the model names go into Chroma. If it names none, the reranker picks those to read whole."""
    search = latest_search(state)
    call = state["move"]["call"]
    if call:
        in_full = list(dict.fromkeys(arguments_of(ReadArguments, call).papers))
        papers = [state["papers"][name] for name in in_full]
    else:
        papers = search["papers"]
        in_full = [paper["id"] for paper in papers]
        if run.strategy.retrieval == "hybrid":
            in_full = run.tools.shelf.worth_reading(" ".join(q["text"] for q in _served(state)), papers)

    try:
        indexed = run.tools.read_papers.use(papers=in_full, found=papers)
    except SourceError as error:
        problem = f"The papers could not be indexed. {error}"
        run.warn(problem, degraded=True)
        if call:
            return Command(update=Update(steps=["read"], reports=tell(state, run, problem)), goto="decide")
        return Command(update=Update(), goto="assess")
    run.emit(Indexed(papers=indexed.entries))
    for warning in indexed.warnings:
        run.warn(warning, degraded=indexed.degraded)
    update = Update(
        search={**search, "papers": indexed.papers}, papers={paper["id"]: paper for paper in indexed.papers}
    )
    return Command(update=update, goto="retrieve")


def retrieve(state: State, run: RunContext) -> Command[Literal["assess", "decide"]]:
    move = state["move"]
    papers = latest_search(state)["papers"]
    questions = _served(state)
    if move["action"] == "retrieve" and move["call"]:
        papers = [paper for paper in state["papers"].values() if "digest" in paper]  # all that were read
        wording = arguments_of(RetrieveArguments, move["call"]).question
        questions = [Question(**{**question, "text": wording}) for question in questions]

    new: list[Passage] = []
    for question in questions:
        found = _new_passages(question, papers, [*state["passages"], *new], state, run)
        new += found
        if not move["call"]:
            run.emit(Retrieved(question=question["id"], passages=[passage["id"] for passage in found]))
    if not move["call"]:
        return Command(update=Update(passages=new), goto="assess")
    reports = tell(state, run, offer(new, questions[0]["id"], run))
    return Command(update=Update(passages=new, steps=[move["action"]], reports=reports), goto="decide")


def assess(state: State, run: RunContext) -> Update:
    """The new passages are accepted or rejected, the best first, until there are enough. Some strategies use all."""
    asked = {question["id"]: question for question in _served(state)}
    new = [passage for passage in state["passages"] if passage["accepted"] is None and passage["question"] in asked]
    assessed: list[Passage] = []
    for passage in new:
        if not run.strategy.assesses:
            event = Assessed(passage={**passage, "accepted": True}, chooser="script")
        elif sum(bool(one["accepted"]) for one in assessed) == _ENOUGH:
            event = Assessed(passage={**passage, "accepted": False}, chooser="budget")
        else:
            event = _assessed(passage, asked[passage["question"]], run)
        run.emit(event)
        assessed.append(event.passage)
    kept = [passage for passage in assessed if passage["accepted"]]
    return Update(passages=assessed, reports=tell(state, run, list_passages(kept)))


def from_descriptions(state: State, run: RunContext) -> list[Passage]:
    """The passages of the patents' own descriptions that match the latest query."""
    search = latest_search(state)
    tool = run.tools.search_description
    excerpts = tool.use(query=search["query"]) if tool else []
    run.emit(Searched(source=DESCRIPTION, outcome="found" if excerpts else "nothing", sent=[], cached=False, papers=[]))
    return [
        Passage(
            id=f"p{number}",
            question=search["questions"][0],
            paper=f"Patent {excerpt['patent']}",
            title=f"The description of patent {excerpt['patent']}",
            url=None,
            level=DESCRIPTION,
            text=excerpt["text"],
            score=excerpt["score"],
            accepted=None,
        )
        for number, excerpt in enumerate(excerpts, len(state["passages"]) + 1)
    ]


def offer(passages: list[Passage], question: str, run: RunContext) -> str:
    """Record passages that go to the model, which says in its answer which of them it trusts."""
    run.emit(Retrieved(question=question, passages=[passage["id"] for passage in passages], offered=passages))
    return list_passages(passages)


def _served(state: State) -> list[Question]:
    """The questions that the reading is for."""
    if state["move"]["call"] and (question := question_at_hand(state)):
        return [question]
    return [question for name in latest_search(state)["questions"] if (question := find(state["questions"], name))]


def _new_passages(
    question: Question, papers: list[Found], known: Sequence[Passage], state: State, run: RunContext
) -> list[Passage]:
    patent = shorten(run.texts[question["patent"]], _PATENT_WORDS)
    try:
        hits = run.tools.retrieve_passages.use(question=question["text"], indexed=papers, patent=patent)
    except SourceError as error:
        run.warn(f"No passages could be retrieved. {error}", degraded=True)
        return []
    seen = {passage["text"] for passage in known if passage["question"] == question["id"]}
    unseen = [hit for hit in hits if hit.text not in seen]
    return [
        Passage(
            id=f"p{number}",
            question=question["id"],
            paper=papers[hit.paper]["id"],
            title=papers[hit.paper]["title"],
            url=papers[hit.paper]["url"],
            level=papers[hit.paper].get("level", "text"),
            text=hit.text,
            score=hit.score,
            accepted=None,
            query=latest_search(state)["query"],
        )
        for number, hit in enumerate(unseen, len(known) + 1)
    ]


def _assessed(passage: Passage, question: Question, run: RunContext) -> Assessed:
    """Where the model has shown no skill, a passage is accepted if it holds the term."""
    if question["term"] and not skill_of("answerer", run).trust:
        holds_term = overlap(question["term"], passage["text"]) == 1
        return Assessed(passage={**passage, "accepted": holds_term}, chooser="rule")
    useful = _usefulness(passage, question["text"], run)
    return Assessed(passage={**passage, "accepted": useful > 0.5}, chooser="model", probability=useful)


def _usefulness(passage: Passage, question: str, run: RunContext) -> float:
    messages = run.models.prompts.render("relevance", question=question, passage=gist(passage, question))
    reply = run.models.ask_one("answerer", "assess", Request(messages, options=YES_OR_NO), passage["id"])
    return round(sigmoid(leaning(reply)), 4)
