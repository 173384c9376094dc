"""question, recall: the model asks itself about a point, and is given what an earlier run learned about it."""

import json
import re

from ...tools.checker.types import SIDES, Point, Side
from ...tools.findings import AskQuestion
from ...tools.models.base import Request
from ...tools.text import overlap, shorten, squeeze
from ..context.run import RunContext
from ..reasoning.calls import stated
from ..reasoning.memory import recollect
from ..reasoning.points import point_named, untouched_points, words_of
from ..schema.events import Asked, Assessed, Listed, Recalled
from ..schema.records import Passage, Question, Report, new_question
from ..schema.state import State, Update, find, open_questions, question_at_hand
from .reporting import list_passages, tell

_TERM_WORDS = 8
_TOKENS = 40
_QUOTED = re.compile(r'["“]([^"”]+)["”]')


def question(state: State, run: RunContext) -> Update:
    move = state["move"]
    replaced = _to_replace(state)
    name = move["point"] or (replaced.get("point") if replaced else None)
    point = point_named(name, run)
    if own := stated(AskQuestion, "questioner", state, run):
        text = squeeze(own.question)
    else:
        point = point or next(iter(untouched_points(state, run)), None)
        text = _wonder(point, replaced, run) if point else None

    if text is None:
        changed = [Question(**{**replaced, "refines": replaced["id"]})] if replaced else []  # it is not tried again
        reports = tell(state, run, "No new question came of it.")
        return Update(questions=changed, steps=[move["action"]], reports=reports)
    asked = about(point, text, state, run)
    changed = [asked]
    if replaced:
        asked["refines"] = replaced["id"]
        changed.insert(0, {**replaced, "dropped": True})
    run.emit(Asked(question=asked))
    reports = tell(state, run, f"Noted as {asked['id']}: {text}")
    return Update(questions=changed, steps=[move["action"]], reports=reports)


def about(point: Point | None, text: str, state: State, run: RunContext) -> Question:
    """A new question. Its term is the phrase that it quotes, or else the one of the point's that it names."""
    if point is None:
        side = max(SIDES, key=lambda side: overlap(text, run.texts[side]))
        return new_question(state["questions"], side, "surface", text)
    named = [*_QUOTED.findall(text), *(phrase for phrase in _phrases(point) if overlap(phrase, text) == 1)]
    term = next(iter(named), None)
    side: Side = "b" if term and term in point["b_words"] and term not in point["a_words"] else "a"
    element = point["a_element"] if side == "a" else point["b_element"]
    asked = new_question(state["questions"], side, "surface", text)
    return {**asked, "term": term, "element": element, "point": point["id"]}


def recall(state: State, run: RunContext) -> Update:
    waiting = open_questions(state)
    asked = waiting[-1] if waiting and not waiting[-1]["queries"] else None
    found = recollect(asked, run) if asked else None
    if not (asked and found):
        return Update()
    answer = found["answer"]
    papers = answer["papers"] if answer else []
    listed = [Listed(id=paper["id"], title=paper["title"], url=paper["url"]) for paper in papers]
    run.emit(Recalled(question=asked["id"], origin=found["run"], query=found["query"], papers=listed))
    if answer is None:
        query = found["query"] or ""
        news = Report(text=f"An earlier run found passages on this by searching for “{query}”.", is_reply=False)
        return Update(questions=[{**asked, "remembered_query": query}], reports=[news])

    passages: list[Passage] = [
        {**passage, "id": f"p{number}", "question": asked["id"]}
        for number, passage in enumerate(answer["passages"], len(state["passages"]) + 1)
    ]
    for passage in passages:
        run.emit(Assessed(passage=passage, chooser="memory"))
    return Update(
        passages=passages,
        papers={paper["id"]: paper for paper in papers} | state["papers"],
        steps=["recall"],
        reports=[Report(text=f"An earlier run relied on these:\n{list_passages(passages)}", is_reply=False)],
    )


def _to_replace(state: State) -> Question | None:
    move = state["move"]
    if move["action"] != "refine":
        return None
    if move["call"]:
        return find(state["questions"], str(move["call"]["arguments"]["replaces"]))
    return question_at_hand(state)


def _phrases(point: Point) -> list[str]:
    every = [point["term"] or "", *(words_of(point, side) for side in SIDES)]
    return list(dict.fromkeys(shorten(squeeze(phrase).replace('"', ""), _TERM_WORDS) for phrase in every if phrase))


def _wonder(point: Point, replaced: Question | None, run: RunContext) -> str | None:
    """The model picks the phrase to ask about. A refinement cannot pick the one that was tried."""
    phrases = sorted(phrase for phrase in _phrases(point) if not replaced or phrase != replaced["term"])
    if not phrases:
        return None
    one, other = sorted(shorten(words_of(point, side), _TERM_WORDS) for side in SIDES)
    choices = " | ".join(json.dumps(phrase, ensure_ascii=False) for phrase in phrases)
    messages = run.models.prompts.render("wonder", one=one, other=other)
    request = Request(messages, _TOKENS, grammar=f'root ::= ({choices}) "\\" mean?"', prefill='What does "')
    text = squeeze(run.models.ask_one("questioner", "question", request, point["id"]).text)
    is_new = text.endswith("?") and not (replaced and text == replaced["text"])
    return text if is_new else None
