"""The steps of the paper's method. Approving a query, indexing, retrieving and finishing are the agent's own."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Literal

from langgraph.types import Command

from ...tools.checker.limits import identical
from ...tools.checker.types import SIDES, Difference, Side
from ...tools.checker.verdict import conclude, differences
from ...tools.models.base import Reply, Request
from ...tools.models.names import server_name
from ..context.models import Models
from ..context.run import RunContext
from ..nodes.answer import answered
from ..nodes.decide import FIRST_NODE, ask_policy, next_move
from ..nodes.judge import IDENTICAL
from ..nodes.search import KEYWORDS, consult, propose
from ..planning.sources import has_sources, working_sources
from ..reasoning.leaning import log_odds_of
from ..reasoning.opinion import lean_on_whole
from ..reasoning.voting import vote
from ..schema.events import Answered, Asked, Judged
from ..schema.records import Action, Judgment, Level, Question, new_judgment, new_question
from ..schema.state import Findings, State, Update, accepted, find, latest_search, open_questions
from .replies import ANSWER, QUESTIONS, read_answer, read_questions

_LEVELS: tuple[Level, ...] = ("surface", "deep")
_QUESTION_TOKENS = 130
_QUERY_TOKENS = 24
_ANSWER_TOKENS = 110
_DIFFERENCES = 3


def decide(state: State, run: RunContext) -> Command[Literal["question", "query", "answer", "judge"]]:
    move, update = next_move(state, run, _legal_actions, ask_policy)
    return Command(update=update, goto=FIRST_NODE[move["action"]])  # pyright: ignore[reportReturnType]


def question(state: State, run: RunContext) -> Update:
    """Section 4: three surface and three deeper questions on each patent. The judge sees the first k."""
    added: list[Question] = []
    for side in SIDES:
        written = _six_questions(side, run)
        if len(written) < run.settings.k:
            run.warn(f"The model wrote {len(written)} distinct questions on patent {side.upper()}, fewer than k.")
        for rank, (level, text) in enumerate(written):
            asked = new_question([*state["questions"], *added], side, level, text)
            added.append({**asked, "shown": rank < run.settings.k})
    for asked in added:
        run.emit(Asked(question=asked))
    return Update(questions=added, steps=["question"])


def query(state: State, run: RunContext) -> Update:
    """Section 4: one search for each patent, on Google Scholar where that may be used."""
    side = _unsearched(state)[0]["patent"]
    questions = [question for question in open_questions(state) if question["patent"] == side]
    reply = run.models.ask_one("questioner", "query", patent_query(run.texts[side], run.models), questions[0]["id"])
    usable = working_sources(state, run)
    source = "scholar" if "scholar" in usable else next(iter(usable), None)
    return Update(search=propose(reply.text, questions, source, run.tools.corpora, run))


def search(state: State, run: RunContext) -> Command[Literal["index", "decide"]]:
    """Nothing leaves the machine for a local source, so that is given the whole patent."""
    first = find(state["questions"], latest_search(state)["questions"][0])
    assert first, "a search is made for questions"
    papers, _, update = consult(state, run, run.texts[first["patent"]], may_fall_back=True)
    return Command(update=update, goto="index" if papers else "decide")


def answer(state: State, run: RunContext) -> Update:
    """Sections 4 and 5.2: from the three nearest chunks where there are any, else from the model's own knowledge."""
    done = []
    for event in answers(state, run):
        run.emit(event)
        done.append(event.question)
    return Update(questions=done, steps=["answer"])


def judge(state: State, run: RunContext) -> Command[Literal["explain", "decide"]]:
    """Section 3: three votes, weighted by their confidence. The paper names no differences, so words alone do."""
    if identical(state["a"], state["b"]):
        run.warn(IDENTICAL)
    judgment = _by_log_odds(state, run) or vote(state, run)
    run.emit(Judged(judgment=judgment))
    findings = Findings(points=[], relation=None, rationale="", coverage=None, by_model=False)
    named = _differences_in_words(run)
    update = Update(judgment=judgment, findings=findings, differences=named, steps=["judge"])
    return Command(update=update, goto="explain")


def answers(state: State, run: RunContext) -> Iterator[Answered]:
    waiting = open_questions(state)
    replies = _replies(waiting, state, run)
    for question in waiting:
        yield answered(question, read_answer(replies[question["id"]]), accepted(state, question), run)


def patent_query(patent: str, models: Models) -> Request:
    return models.sampled("query-patent", {"patent": patent}, _QUERY_TOKENS, grammar=KEYWORDS)


def _legal_actions(state: State, run: RunContext) -> list[Action]:
    possible: dict[Action, object] = {
        "question": "question" not in state["steps"],
        "search": _unsearched(state) and has_sources(state, run),
        "answer": open_questions(state),
        "judge": True,
    }
    return [action for action, is_legal in possible.items() if is_legal]


def _unsearched(state: State) -> list[Question]:
    return [question for question in open_questions(state) if not question["queries"] and question["level"] != "user"]


def _six_questions(side: Side, run: RunContext) -> list[tuple[Level, str]]:
    """They are one batch that depends on this patent alone, so every arm and pair shares them."""
    patent = {"patent": run.texts[side], "title": run.started.documents.get(side, {}).get("title")}
    requests = [
        run.models.sampled("questions", patent | {"level": level}, _QUESTION_TOKENS, schema=QUESTIONS)
        for level in _LEVELS
    ]
    replies = run.models.ask("questioner", "questions", requests, [side, side])
    surface: list[tuple[Level, str]] = [("surface", text) for text in read_questions(replies[0].text)[:3]]
    deep: list[tuple[Level, str]] = [("deep", text) for text in read_questions(replies[1].text)[:3]]
    orders = {
        "surface-first": surface + deep,
        "deep-first": deep + surface,
        "alternating": list(filter(None, chain(*zip_longest(surface, deep)))),
    }
    return orders[run.settings.question_order]


def _replies(waiting: list[Question], state: State, run: RunContext) -> dict[str, Reply]:
    """By question id. A batch is in the same order whichever patent comes first, so both orders share it."""
    replies = {}
    for questions in filter(None, _batches(waiting, state, run)):
        batch = sorted(questions, key=lambda question: question["text"])
        ids = [question["id"] for question in batch]
        requests = [_answer_request(question, state, run) for question in batch]
        replies.update(zip(ids, run.models.ask("answerer", "answer", requests, ids), strict=True))
    return replies


def _batches(waiting: list[Question], state: State, run: RunContext) -> list[list[Question]]:
    """A local model decodes a batch together, as far as its context allows. A server does its own batching.

    A batch is cached whole. Answers without passages are cheap, so all twelve are written, and every k shares them.
    Those with passages go in two halves, so that k = 3 pays for one and k = 6 reuses it.
    """
    if server_name(run.models.name("answerer")):
        return [[question] for question in waiting]
    if "search" not in state["steps"]:
        return [state["questions"]]
    by_patent = [[question for question in waiting if question["patent"] == side] for side in SIDES]
    first_half = [question for questions in by_patent for question in questions[:3]]
    return [first_half, [question for question in waiting if question not in first_half]]


def _answer_request(question: Question, state: State, run: RunContext) -> Request:
    passages = [passage["text"] for passage in accepted(state, question)]
    values = {"question": question["text"], "passages": passages}
    return run.models.sampled("answer" if passages else "answer-alone", values, _ANSWER_TOKENS, schema=ANSWER)


def _differences_in_words(run: RunContext) -> list[Difference]:
    by_words = conclude(run.reading, run.calibration)
    unlike = [point for point in by_words["points"] if point["finding"] not in ("same", "silent")]
    return differences({**by_words, "points": [{**point, "finding": "differs"} for point in unlike]})[:_DIFFERENCES]


def _by_log_odds(state: State, run: RunContext) -> Judgment | None:
    """In place of the vote, when the setting `judging` is "logodds"."""
    opinion = lean_on_whole(state, run) if run.strategy.judging == "logodds" else None
    if opinion is None:
        return None
    judgment = new_judgment(opinion["p_same"], run.calibration.verdict(opinion["p_same"]), "logodds")
    return {**judgment, "model_log_odds": round(log_odds_of(opinion["p_same"]), 4), "model_weight": 1.0}
