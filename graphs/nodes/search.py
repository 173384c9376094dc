"""query, approve, search: write a query, let the user see it before it leaves, and send it."""

from collections.abc import Iterable

from langgraph.types import interrupt

from ...tools.literature.queries import outgoing
from ...tools.models.base import Request
from ...tools.text import squeeze
from ..context.options import score_options
from ..schema.events import Queried, Searched, Steered
from ...tools.literature.catalogue import merged, source_label
from ..schema.records import Question, Steer
from ...tools.checker.types import Side
from ..context.run import RunContext
from ..schema.state import Search, State, Update, open_questions, replaced

PAPERS = 10
_KEYWORDS = (
    'root ::= {lead}phrase (", " phrase){{0,2}}\nphrase ::= word (" " word){{0,2}}\nword ::= [a-zA-Z] '
    "[a-zA-Z0-9-]{{1,20}}"
)


def query(state: State, run: RunContext) -> Update:
    """The agent searches for one question. The paper's arms search once for each patent."""
    waiting = open_questions(state)
    if run.strategy.paper:
        side: Side = next(question["patent"] for question in waiting if not question["queries"])
        questions = [question for question in waiting if question["patent"] == side]
        request = patent_query(run.texts[side], run)
    else:
        questions = waiting[:1]
        first = questions[0]
        lead = f"{first['term']}," if first["term"] and not first["queries"] else ""
        values = {"question": first["text"], "tried": first["queries"]}
        request = run.sampled("query", values, 20, grammar=_KEYWORDS.format(lead='" " ' if lead else ""), prefill=lead)
    (reply,) = run.ask("questioner", "query", [request], [questions[0]["id"]])
    return propose(reply.text, questions, state, run)


def patent_query(patent: str, run: RunContext) -> Request:
    return run.sampled("query-patent", {"patent": patent}, 24, grammar=_KEYWORDS.format(lead=""))


def read_query(reply: str, private: Iterable[str]) -> str:
    return outgoing(reply.strip().partition("\n")[0], private)


def propose(words: str, questions: list[Question], state: State, run: RunContext) -> Update:
    """Make of `words` a query that may leave the machine, and choose its source."""
    text = read_query(words, run.texts.values()) or outgoing(questions[0]["text"], run.texts.values())
    source, probabilities = _source(questions[0], state, run)
    ids = [question["id"] for question in questions]
    run.emit(Queried(questions=ids, text=text, source=source, probabilities=probabilities))
    return {"search": Search(questions=ids, query=text, source=source, papers=[]), "next": "approve"}


def approve(state: State, run: RunContext) -> Update:
    """Runs again from its first line after an interrupt, so it does nothing before one.

    An empty reply sends nothing.
    """
    pending = state["search"]
    assert pending is not None
    steer = next((s for s in run.started.steers if s["kind"] == "query" and s["at"] == state["step"]), None)
    if not steer and run.settings.approve_queries and pending["source"] and not run.settings.offline:
        reply = interrupt({"query": pending["query"], "source": pending["source"]})
        steer = Steer(kind="query", target=pending["source"], text=squeeze(reply["query"]), at=state["step"])
    if steer:
        run.emit(Steered(steer=steer))
        text = outgoing(steer["text"], run.texts.values())
        pending = {**pending, "query": text} if text else {**pending, "source": None}
    return {"search": pending, "next": "search"}


def search(state: State, run: RunContext) -> Update:
    pending = state["search"]
    assert pending is not None
    questions = [question for question in state["questions"] if question["id"] in pending["questions"]]
    # Nothing leaves the machine for a local source, so the paper's arms can give it the whole patent.
    local_query = run.texts[questions[0]["patent"]] if run.strategy.paper else pending["query"]
    failed, lists, outcomes = list(state["failed_sources"]), [], []
    outside = [pending["source"]] if pending["source"] else []
    waiting = [*run.library.local, *outside]
    while waiting:
        source = waiting.pop(0)
        found = run.library.search(source, local_query if source in run.library.local else pending["query"], PAPERS)
        papers = [
            {"id": paper["id"], "title": paper["title"], "url": paper["url"], "date": paper["date"]}
            for paper in found.papers
        ]
        run.emit(Searched(source=source, outcome=found.outcome, sent=found.sent, cached=found.cached, papers=papers))
        for warning in found.warnings:
            run.warn(warning, degraded=source not in run.library.local)
        if found.outcome == "failed":
            failed.append(source)
            if not run.settings.approve_queries:  # the next source stands in, unless the user must see that first
                waiting += [name for name in run.settings.source if name not in waiting + failed][:1]
        lists.append(found.papers)
        outcomes.append(found.outcome)
    if set(outcomes) == {"nothing"} or set(outcomes) == {"nothing", "skipped"}:
        run.warn(f"Nothing was found for “{pending['query']}”.")
    elif set(outcomes) == {"skipped"}:
        run.warn(f"{source_label(outside[0])} was not searched: the run is offline. Name local papers with --corpus.")
    run.cost["searches"] += 1
    papers = merged(lists)[:PAPERS]
    return {
        "search": {**pending, "papers": papers},
        "questions": replaced(
            state["questions"], [q | {"queries": [*q["queries"], pending["query"]]} for q in questions]
        ),
        "failed_sources": failed,
        "steps": [*state["steps"], "search"],
        "next": "index" if papers else "decide",
    }


def _source(question: Question, state: State, run: RunContext) -> tuple[str | None, dict[str, float] | None]:
    """Among several outside sources the model picks. The paper's arms use Scholar when they may, as the paper does."""
    usable = [name for name in run.settings.source if name not in state["failed_sources"]]
    if len(usable) < 2 or run.strategy.paper:
        return "scholar" if "scholar" in usable else next(iter(usable), None), None
    letters = dict(zip("abcdefghijklmnopqrstuvwxyz", usable, strict=False))
    case = {"question": question["text"], "tried": question["queries"], "sources": letters}
    (choice,) = score_options(run, "planner", "source", list(letters), [case], [question["id"]])
    if choice is None:
        return usable[0], None
    return letters[choice.best], {letters[letter]: p for letter, p in choice.probabilities.items()}
