"""Applying what the user asked for in the middle of a run, or in a what-if replay."""

from copy import deepcopy
from typing import TypeVar

from ...tools.text import overlap
from ...tools.checker.terms import find_aims
from ..schema.events import Answered, Asked, Assessed, Steered
from ...tools.checker.types import SIDES
from ..schema.records import Passage, Question, Steer
from ..context.run import RunContext
from ..schema.state import State, Update
from .question import new_question

R = TypeVar("R", Question, Passage)


def due_steers(state: State, run: RunContext) -> list[Steer]:
    """Those not yet taken. Approved queries and timeouts are recorded as steers too, but belong to other nodes."""
    steers = [steer for steer in run.started.steers if steer["kind"] not in ("query", "timeout")]
    return [
        steer for steer in sorted(steers, key=lambda s: s["at"])[state["steered"] :] if steer["at"] <= state["step"]
    ]


def take_steers(state: State, run: RunContext) -> tuple[State, Update]:
    if not (steers := due_steers(state, run)):
        return state, {}
    state = deepcopy(state)
    for steer in steers:
        run.emit(Steered(steer=steer))
        if not _apply(steer, state, run):
            run.warn(f"This run has no {steer['target']}, so that change was not made.")
    state["queue"].sort(key=lambda action: action == "judge")
    state["steered"] += len(steers)
    return state, {name: state[name] for name in ("questions", "passages", "queue", "steered")}


def _apply(steer: Steer, state: State, run: RunContext) -> bool:
    kind, target = steer["kind"], steer["target"]
    if kind == "judge":
        state["queue"].append("judge")
        return True
    if kind == "ask":
        state["questions"].append(question := _users_question(steer["text"], state, run))
        run.emit(Asked(question=question))
        can_search = run.library.local or run.settings.source
        state["queue"].extend(("search", "answer") if can_search and not run.strategy.paper else ("answer",))
        return True
    if kind == "reject":
        return _reject(target, state, run)
    if (question := _by_id(state["questions"], target)) is None:
        return False
    if kind == "drop":
        question["dropped"] = True
    else:
        question.update(answer=steer["text"], basis="user", citations=[], dropped=False, shown=True)
        run.emit(Answered(question=question))
    return True


def _reject(target: str, state: State, run: RunContext) -> bool:
    """An answer that was written with the passage in view is written again without it."""
    if (passage := _by_id(state["passages"], target)) is None:
        return False
    was_accepted, passage["accepted"] = passage["accepted"], False
    run.emit(Assessed(passage=passage, chooser="user"))
    question = _by_id(state["questions"], passage["question"])
    if was_accepted and question and question["basis"] in ("literature", "placebo"):
        question.update(answer=None, basis=None, citations=[])
        state["queue"].append("answer")
    return True


def _by_id(records: list[R], name: str) -> R | None:
    return next((record for record in records if record["id"] == name), None)


def _users_question(text: str, state: State, run: RunContext) -> Question:
    """It is about the unshared term that it names, if any; else about the text whose words it uses most."""
    for aim in find_aims(run.texts, run.elements(state), []):
        for term in aim.terms:
            if overlap(term.split()[0], text) == 1:
                named = term if overlap(term, text) == 1 else term.split()[0]
                return new_question(state["questions"], aim.side, "user", text, named, aim.element)
    return new_question(state["questions"], max(SIDES, key=lambda side: overlap(text, run.texts[side])), "user", text)
