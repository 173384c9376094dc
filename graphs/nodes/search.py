"""query, approve, search: take the model's query, let the user see it before it leaves, and send it."""

from collections.abc import Iterable, Sequence
from typing import Literal

from langgraph.types import Command, interrupt

from ...tools.description import DESCRIPTION
from ...tools.literature.catalogue import Found, Outcome, merged, source_label
from ...tools.literature.queries import outgoing
from ...tools.models.base import Request
from ...tools.search import PAPERS, SearchArguments, listing
from ...tools.text import squeeze
from ..context.run import RunContext
from ..planning.offers import offers
from ..planning.sources import working_sources
from ..reasoning.calls import stated
from ..reasoning.points import point_named
from ..schema.events import Asked, Listed, Queried, Searched, Steered
from ..schema.records import Passage, Question, Steer
from ..schema.state import Search, State, Update, latest_search, question_at_hand
from .evidence import from_descriptions, offer
from .question import about
from .reporting import tell

KEYWORDS = """root ::= phrase (", " phrase){0,2}
phrase ::= word (" " word){0,2}
word ::= [a-zA-Z] [a-zA-Z0-9-]{1,20}"""
_QUERY_TOKENS = 20


def query(state: State, run: RunContext) -> Update:
    """A model that searches without having asked anything has its query stand as the question."""
    move = state["move"]
    question = question_at_hand(state)
    if question is None:
        assert move["call"], "a search without arguments is legal only while a question is open"
        text = squeeze(str(move["call"]["arguments"]["query"]))
        question = about(point_named(move["point"], run), text, state, run)
        run.emit(Asked(question=question))

    own = stated(SearchArguments, "questioner", state, run)
    if move["call"]:
        chosen = offers(run)[move["call"]["name"]]
        source, local = chosen.source, chosen.local
    else:
        source, local = _next_source(question, state, run), _local_sources(run)
    search = propose(own.query if own else _keywords_for(question, run), [question], source, local, run)
    return Update(search=search, questions=[question])


def propose(words: str, questions: Sequence[Question], source: str | None, local: list[str], run: RunContext) -> Search:
    """Make of `words` a query that may leave the machine."""
    text = read_query(words, run.tools.private) or outgoing(questions[0]["text"], run.tools.private)
    ids = [question["id"] for question in questions]
    run.emit(Queried(questions=ids, text=text, source=source))
    return Search(questions=ids, query=text, source=source, local=local, papers=[])


def read_query(reply: str, private: Iterable[str]) -> str:
    return outgoing(reply.strip().partition("\n")[0], private)


def approve(state: State, run: RunContext) -> Command[Literal["search", "decide"]]:
    pending = latest_search(state).copy()
    words = approval(pending["query"], pending["source"], state, run) if pending["source"] else None
    if words is not None:
        if text := outgoing(words, run.tools.private):
            pending["query"] = text
        else:
            pending["source"] = None
    return Command(update=Update(search=pending), goto="search")


def approval(words: str, destination: str, state: State, run: RunContext) -> str | None:
    """What the user lets go out, where they are asked: an empty reply sends nothing.

    A node runs again from its first line after an interrupt, so it must do nothing before it calls this.
    """
    steer = next((one for one in run.started.steers if one["kind"] == "query" and one["at"] == state["step"]), None)
    if not steer and run.settings.approve_queries and not run.settings.offline:
        reply = interrupt({"query": words, "source": destination})
        text = reply.get("query", "") if isinstance(reply, dict) else reply  # Studio sends plain text
        steer = Steer(kind="query", target=destination, text=squeeze(str(text)), at=state["step"])
    if steer is None:
        return None
    run.emit(Steered(steer=steer))
    return steer["text"]


def search(state: State, run: RunContext) -> Command[Literal["index", "assess", "decide"]]:
    """A model that called the tool is shown what was found. Otherwise the papers go on to be read."""
    pending = latest_search(state)
    is_call = state["move"]["call"] is not None
    own_passages: list[Passage] = from_descriptions(state, run) if DESCRIPTION in pending["local"] else []
    papers, outcomes, update = consult(state, run, pending["query"], may_fall_back=not is_call)
    update["passages"] = own_passages
    if not is_call:
        if papers:
            return Command(update=update, goto="index")
        return Command(update=update, goto="assess" if own_passages else "decide")

    if DESCRIPTION in pending["local"]:
        report = offer(own_passages, pending["questions"][0], run)
    elif papers:
        report = f"Searched for “{pending['query']}”.\n{listing(pending['query'], papers)}"
    else:
        report = _why_nothing(pending, outcomes)
    update["reports"] = tell(state, run, report)
    return Command(update=update, goto="decide")


def consult(
    state: State, run: RunContext, local_query: str, *, may_fall_back: bool
) -> tuple[list[Found], list[Outcome], Update]:
    """Put the latest query to its sources. With `may_fall_back`, the next source stands in for one that fails."""
    pending = latest_search(state)
    corpora = [source for source in pending["local"] if source != DESCRIPTION]
    waiting = [*corpora, *filter(None, [pending["source"]])]
    failed: list[str] = []
    results = []
    while waiting:
        source = waiting.pop(0)
        found = run.tools.search(source).use(query=local_query if source in corpora else pending["query"])
        listed = [Listed(id=p["id"], title=p["title"], url=p["url"], date=p["date"]) for p in found.papers]
        run.emit(Searched(source=source, outcome=found.outcome, sent=found.sent, cached=found.cached, papers=listed))
        for warning in found.warnings:
            run.warn(warning, degraded=source not in corpora)
        results.append(found)
        if found.outcome == "failed":
            failed.append(source)
            if may_fall_back and not run.settings.approve_queries:  # else the user must see that first
                ruled_out = [*waiting, *failed, *state["failed_sources"]]
                waiting += [name for name in run.settings.source if name not in ruled_out][:1]

    outcomes: list[Outcome] = [found.outcome for found in results]
    if outcomes and not {"found", "failed"} & set(outcomes):
        run.warn(_why_nothing(pending, outcomes))
    papers = merged([found.papers for found in results])[:PAPERS]
    asked = [question for question in state["questions"] if question["id"] in pending["questions"]]
    update = Update(
        search={**pending, "papers": papers},
        papers={paper["id"]: paper for paper in papers} | state["papers"],
        questions=[{**question, "queries": [*question["queries"], pending["query"]]} for question in asked],
        failed_sources=failed,
        steps=["search"],
    )
    return papers, outcomes, update


def _why_nothing(pending: Search, outcomes: Sequence[Outcome]) -> str:
    label = source_label(pending["source"] or "The source")
    if not outcomes:
        return "The user did not let that query out."
    if "failed" in outcomes:
        return f"{label} could not be reached. That is not the same as finding nothing."
    if "nothing" in outcomes:
        return f"Nothing was found for “{pending['query']}”."
    return f"{label} was not searched: the run is offline. Name local papers with --corpus."


def _keywords_for(question: Question, run: RunContext) -> str:
    """First the query that served an earlier run, or the very term that was asked about. After that, new words."""
    if not question["queries"] and (known := question.get("remembered_query") or question["term"]):
        return known
    messages = run.models.prompts.render("query", question=question["text"], tried=question["queries"])
    request = Request(messages, _QUERY_TOKENS, grammar=KEYWORDS)
    return run.models.ask_one("questioner", "query", request, question["id"]).text


def _next_source(question: Question, state: State, run: RunContext) -> str | None:
    """Each new query for a question goes to the next source."""
    usable = working_sources(state, run)
    return usable[len(question["queries"]) % len(usable)] if usable else None


def _local_sources(run: RunContext) -> list[str]:
    return [*run.tools.corpora, *([DESCRIPTION] if run.tools.descriptions else [])]
