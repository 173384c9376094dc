"""question: the agent aims one question at what is unmatched; the paper's arms write six for each patent."""

import json
import re
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any

from ...tools.text import keywords, overlap, squeeze
from ..schema.events import Asked
from ...tools.checker.types import SIDES, Side
from ..schema.records import Question
from ..context.run import RunContext
from ..schema.state import State, Update, open_questions, replaced

_THREE = 'root ::= q "\\n" q "\\n" q\nq ::= ("What" | "How" | "Why" | "Which") " " [^?\\n]{8,140} "?"'
_SINGULAR = '("is " | "does ") ("a " | "an " | "the ")?'
_PLURAL = '("are " | "do ") "the "?'
_QUESTION = re.compile(r"[^\W\d_][^?\n]{5,400}\?")
_LABEL = re.compile(r"^\W{0,20}(?:q(?:uestion)?\s*(?:\d+\s*)?[:.)]|\d+[.)])\s*", re.IGNORECASE | re.MULTILINE)


def question(state: State, run: RunContext) -> Update:
    earlier = state["questions"]
    if run.strategy.paper:
        added = _six_each(earlier, run)
    elif state["action"] == "refine":
        old = open_questions(state)[0]
        added = _refined(old, earlier, run)
        earlier = replaced(earlier, [{**old, "dropped": True}] if added else [{**old, "refines": old["id"]}])
    else:
        added = _aimed(state, run)
    for new in added:
        run.emit(Asked(question=new))
    return {"questions": earlier + added, "steps": [*state["steps"], state["action"]], "next": "decide"}


def new_question(
    earlier: Sequence[Question],
    patent: Side,
    level: Any,
    text: str,
    term: str | None = None,
    element: str | None = None,
) -> Question:
    return Question(
        id=f"q{len(earlier) + 1}",
        patent=patent,
        level=level,
        text=text,
        term=term,
        element=element,
        refines=None,
        queries=[],
        shown=True,
        answer=None,
        basis=None,
        citations=[],
        dropped=False,
    )


def read_questions(reply: str) -> list[str]:
    """The questions in a reply, without numbering or emphasis. Each has at most 400 characters."""
    return list(dict.fromkeys(squeeze(found) for found in _QUESTION.findall(_LABEL.sub("", reply.replace("*", "")))))


def _aimed(state: State, run: RunContext) -> list[Question]:
    aim, term = run.next_term(state)
    earlier = state["questions"]
    level = "deep" if any(question["element"] == aim.element for question in earlier) else "surface"
    text = _write("ask", {"element": aim.text, "term": term, "level": level}, term, level, earlier, run)
    if text is None:
        run.warn("The questioner's reply held no new question, so a plain one stands in.")
        text = f"What does {term} mean?"
    return [new_question(earlier, aim.side, level, text, term if overlap(term, text) == 1 else None, aim.element)]


def _refined(old: Question, earlier: Sequence[Question], run: RunContext) -> list[Question]:
    level = "deep" if old["level"] == "surface" else "surface"
    values = {"patent": run.texts[old["patent"]], "question": old["text"], "level": level}
    if not (text := _write("refine", values, old["term"], level, earlier, run)):
        return []
    return [{**new_question(earlier, old["patent"], level, text, old["term"], old["element"]), "refines": old["id"]}]


def _write(
    prompt: str, values: dict[str, Any], term: str | None, level: str, earlier: Sequence[Question], run: RunContext
) -> str | None:
    """One question, or None if it only repeats an earlier one."""
    opening = '"What "' if level == "surface" else '("How " | "Why ")'
    verb = _PLURAL if term and re.search(r"[^siu]s$", term) else _SINGULAR
    subject = json.dumps(term) if term else "[a-zA-Z]+"
    grammar = f"""root ::= {opening} {verb} {subject} (" " [a-zA-Z0-9 ,'-]{{1,90}})? "?\""""
    (reply,) = run.ask(
        "questioner", prompt, [run.sampled(prompt, values, 48, grammar=grammar)], [f"q{len(earlier) + 1}"]
    )
    known = [set(keywords(question["text"])) for question in earlier]
    return next((text for text in read_questions(reply.text) if set(keywords(text)) not in known), None)


def _six_each(earlier: Sequence[Question], run: RunContext) -> list[Question]:
    """A patent's questions are one batch that depends on that patent alone, so every arm and pair shares them."""
    added: list[Question] = []
    for side in SIDES:
        levels = ("surface", "deep")
        requests = [
            run.sampled("questions", {"patent": run.texts[side], "level": v}, 110, grammar=_THREE) for v in levels
        ]
        replies = run.ask("questioner", "questions", requests, [side] * 2)
        surface, deep = (
            [(v, text) for text in read_questions(r.text)[:3]] for v, r in zip(levels, replies, strict=True)
        )
        ordered = {
            "surface-first": surface + deep,
            "deep-first": deep + surface,
            "alternating": [item for item in chain(*zip_longest(surface, deep)) if item],
        }[run.settings.question_order]
        if len(ordered) < run.settings.k:
            run.warn(f"The model wrote {len(ordered)} distinct questions on patent {side.upper()}, fewer than k.")
        for rank, (level, text) in enumerate(ordered):
            added.append({**new_question([*earlier, *added], side, level, text), "shown": rank < run.settings.k})
    return added
