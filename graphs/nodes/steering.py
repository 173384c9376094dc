"""Applying what the user asked for in the middle of a run, or in a what-if replay."""

from copy import deepcopy

from ...tools.base import fenced
from ...tools.checker.types import SIDES, Finding, Point
from ...tools.errors import InputError
from ...tools.text import overlap
from ..context.run import RunContext
from ..reasoning.points import point_named, words_of
from ..reasoning.settling import by_user
from ..schema.events import Answered, Asked, Assessed, Settled, Steered
from ..schema.records import Question, Report, Settlement, Steer, new_move, new_question
from ..schema.state import State, Update, by_id, find

FINDINGS: dict[str, Finding] = {
    "same": "same",
    "differs": "differs",
    "different": "differs",
    "a_narrower": "a_narrower",
    "b_narrower": "b_narrower",
    "unclear": "unclear",
}


def due_steers(state: State, run: RunContext) -> list[Steer]:
    """Those not yet taken. Approved queries and timeouts are recorded as steers too, but belong to other nodes."""
    steers = [steer for steer in run.started.steers if steer["kind"] not in ("query", "timeout")]
    untaken = sorted(steers, key=lambda steer: steer["at"])[state["steered"] :]
    return [steer for steer in untaken if steer["at"] <= state["step"]]


def take_steers(state: State, run: RunContext) -> tuple[State, Update]:
    """The state as the steers leave it, and the update that makes it so."""
    steers = due_steers(state, run)
    if not steers:
        return state, Update()
    state = deepcopy(state)
    news = []
    for steer in steers:
        run.emit(Steered(steer=steer))
        if done := _apply(steer, state, run):
            news.append(Report(text=done, is_reply=False))
        else:
            run.warn(f"This run has no {steer['target']}, so that change was not made.")
    state["queue"].sort(key=lambda move: move["action"] == "judge")
    state["steered"] += len(steers)
    state["reports"] += news
    return state, Update(
        questions=state["questions"],
        passages=state["passages"],
        settlements=state["settlements"],
        steered=state["steered"],
        reports=news,
    )


def read_finding(text: str) -> Finding:
    """What a user wrote to overrule a point."""
    finding = FINDINGS.get("_".join(text.lower().replace("-", " ").strip(" .").split()))
    if finding is None:
        raise InputError("A point is overruled with one of: same, differs, a-narrower, b-narrower, unclear.")
    return finding


def _users_question(text: str, state: State, run: RunContext) -> Question:
    """It is about the open point whose words it names, if any; else about the text whose words it uses most."""
    nearer = max(SIDES, key=lambda side: overlap(text, run.texts[side]))
    question = new_question(state["questions"], nearer, "user", text)
    points = [] if run.strategy.paper else run.reading["points"]
    for point in points:
        for side in SIDES:
            phrase = words_of(point, side)
            term = next((term for term in (point["term"], phrase) if term and overlap(term, text) == 1), None)
            if term and term in phrase:
                return {**question, "patent": side, "term": term, "point": point["id"]}
    return question


def _apply(steer: Steer, state: State, run: RunContext) -> str | None:
    """Change `state`, and say what was done. None if the steer names nothing in it."""
    if steer["kind"] == "judge":
        state["queue"].append(new_move("judge", "user"))
        return "The user wants the verdict now."
    if steer["kind"] == "ask":
        return _ask(steer["text"], state, run)
    if steer["kind"] == "reject":
        return _reject(steer["target"], state, run)
    if question := find(state["questions"], steer["target"]):
        return _drop(question) if steer["kind"] == "drop" else _correct(question, steer["text"], state, run)
    if point := steer.get("point") or point_named(steer["target"], run):
        return _overrule(point, steer, state, run)
    return None


def _ask(text: str, state: State, run: RunContext) -> str:
    run.models.fingerprint("answerer")  # refuses a strategy that has none
    question = _users_question(text, state, run)
    state["questions"].append(question)
    run.emit(Asked(question=question))
    if "questioner" in run.strategy.roles:
        state["queue"].append(new_move("search", "user", question=question["id"]))
    state["queue"].append(new_move("answer", "user", question=question["id"]))
    return f"The user asks, as {question['id']}: {text}"


def _drop(question: Question) -> str:
    question["dropped"] = True
    return f"The user has struck out {question['id']}. Do not rely on its answer."


def _correct(question: Question, text: str, state: State, run: RunContext) -> str:
    question.update(answer=text, basis="user", citations=[], dropped=False, shown=True)
    run.emit(Answered(question=question))
    if "point" in question:
        state["queue"].append(new_move("answer", "user", question=question["id"]))
    return f"The user has answered {question['id']}: {fenced(text)}"


def _reject(name: str, state: State, run: RunContext) -> str | None:
    """An answer that was written with the passage in view is written again without it."""
    passage = find(state["passages"], name)
    if passage is None:
        return None
    was_accepted = passage["accepted"]
    passage["accepted"] = False
    run.emit(Assessed(passage=passage, chooser="user"))
    question = find(state["questions"], passage["question"])
    if was_accepted and question and question["basis"] in ("literature", "placebo"):
        question.update(answer=None, basis=None, citations=[])
        state["queue"].append(new_move("answer", "user", question=question["id"]))
    return f"The user has rejected {name}. Do not rely on it."


def _overrule(point: Point, steer: Steer, state: State, run: RunContext) -> str:
    if steer["kind"] == "drop":
        settlement = Settlement(id=point["id"], question=None, model_p_same=None, note="", ruling=None)
        done = f"The user has struck out what was found on {point['id']}."
    else:
        finding = read_finding(steer["text"])
        contrast = f"A: “{point['a_words']}”; B: “{point['b_words']}”"
        done = f"The user rules that {point['id']} ({contrast}) is: {finding}. That is final."
        settlement = by_user(point, finding)
        settlement["note"] = done
    state["settlements"] = by_id(state["settlements"], [settlement])
    run.emit(Settled(settlement=settlement))
    return done
