"""index, retrieve, assess: from the papers that a search found to the passages that the model accepts."""

from ...tools.errors import SourceError
from ..context.options import score_options
from ..schema.events import Assessed, Indexed, Retrieved
from ..schema.records import Passage
from ..context.run import RunContext
from ..schema.state import Search, State, Update, replaced

_GOOD_MATCH = {"hybrid": 0.0, "cosine": 0.45}  # the model is told which side of this a passage scored


def index(state: State, run: RunContext) -> Update:
    search = _search(state)
    papers, asked = search["papers"], _questions(state)
    if run.strategy.retrieval == "hybrid":
        in_full = run.library.worth_reading(" ".join(asked.values()), papers)
    else:
        in_full = [paper["id"] for paper in papers]
    try:
        shelved = run.library.index(papers, in_full)
    except SourceError as error:
        run.warn(f"The papers could not be indexed. {error}", degraded=True)
        return {"next": "decide"}
    run.emit(Indexed(papers=shelved.listing))
    for warning in shelved.warnings:
        run.warn(warning, degraded=True)
    return {"search": {**search, "papers": shelved.papers}, "next": "retrieve"}


def retrieve(state: State, run: RunContext) -> Update:
    papers, passages = _search(state)["papers"], list(state["passages"])
    for name, question in _questions(state).items():
        try:
            hits = run.library.retrieve(question, papers, run.strategy.retrieval)
        except SourceError as error:
            run.warn(f"No passages could be retrieved. {error}", degraded=True)
            continue
        seen, first = {passage["text"] for passage in passages if passage["question"] == name}, len(passages)
        for hit in (hit for hit in hits if hit.text not in seen):
            paper = papers[hit.paper]
            passages.append(
                Passage(
                    id=f"p{len(passages) + 1}",
                    question=name,
                    paper=paper["id"],
                    title=paper["title"],
                    url=paper["url"],
                    level=paper.get("level", "text"),
                    text=hit.text,
                    score=hit.score,
                    accepted=None,
                    query=_search(state)["query"],
                )
            )
        run.emit(Retrieved(question=name, passages=[passage["id"] for passage in passages[first:]]))
    sources = {paper["id"]: paper for paper in papers if any(p["paper"] == paper["id"] for p in passages)}
    return {"passages": passages, "papers": state["papers"] | sources, "next": "assess"}


def assess(state: State, run: RunContext) -> Update:
    """The paper's arms use every passage. The agent's model accepts or rejects each."""
    asked, assessed = _questions(state), []
    new = [passage for passage in state["passages"] if passage["accepted"] is None]
    if not (run.strategy.assesses and new):
        choices = [None] * len(new)
    else:
        good = _GOOD_MATCH[run.strategy.retrieval]
        cases = [{"question": asked[p["question"]], "passage": p["text"], "good_match": p["score"] > good} for p in new]
        choices = score_options(run, "answerer", "assess", ("useful", "irrelevant"), cases, [passage["id"] for passage in new])
    for passage, choice in zip(new, choices, strict=True):
        useful = choice.probabilities["useful"] if choice else None
        assessed.append(passage | {"accepted": not run.strategy.assesses or (useful or 0) > 0.5})
        run.emit(Assessed(passage=assessed[-1], chooser="model" if choice else "script", probability=useful))
    return {"passages": replaced(state["passages"], assessed), "search": None, "next": "decide"}


def _search(state: State) -> Search:
    assert state["search"] is not None
    return state["search"]


def _questions(state: State) -> dict[str, str]:
    return {q["id"]: q["text"] for q in state["questions"] if q["id"] in _search(state)["questions"]}
