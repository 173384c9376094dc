"""answer, settle: what is so, written with the patent in view, and what it means for the point."""

from collections.abc import Sequence

from ...tools.checker.types import Point
from ...tools.findings import Answer
from ...tools.models.base import Request
from ...tools.text import counted, overlap, sentences, shorten
from ..context.run import RunContext
from ..reasoning.calls import stated
from ..reasoning.citations import cite, gist, verify, whole_sentences
from ..reasoning.points import answer_on_same_term, point_named, quote_of
from ..reasoning.settling import by_leaning, by_statement
from ..schema.events import Answered, Assessed, Settled
from ..schema.records import Citation, Passage, Question, Settlement
from ..schema.state import State, Update, accepted, find, open_questions, question_at_hand, shown_questions
from .reporting import tell

_TOKENS = 48
_CONTEXT_WORDS = 45


def answer(state: State, run: RunContext) -> Update:
    """A point that the model settles outright has no question, and goes straight on."""
    own = stated(Answer, "answerer", state, run)
    question = _question_answered(own, state)
    if question is None:
        return Update(steps=["answer"])
    update = Update(steps=["answer"], move={**state["move"], "question": question["id"]})
    if question["basis"] == "user":
        return update

    if own:
        update["passages"] = _as_the_model_trusts(own, question, state, run)
        passages = [passage for passage in update["passages"] if passage["accepted"]]
        done = answered(question, own.answer, passages, run, relied_on=True)
    else:
        passages = accepted(state, question)
        done = answered(question, _written(question, passages, state, run), passages, run)
    run.emit(done)
    return update | Update(questions=[done.question])


def settle(state: State, run: RunContext) -> Update:
    move = state["move"]
    question = find(state["questions"], move["question"])
    point = point_named(move["point"] or (question.get("point") if question else None), run)
    if point is None:
        return Update(reports=tell(state, run, f"Noted: {question['answer']}" if question else "Noted."))
    if _user_has_ruled(point, state):
        return Update(reports=tell(state, run, f"The user has ruled on {point['id']}, and that stands."))

    own = stated(Answer, "answerer", state, run)
    grounds = question or _earlier_grounds(point, own, state)
    name = grounds["id"] if grounds else None
    evidence = _evidence(grounds, state) if grounds else []
    if own:
        settlement = by_statement(point, own, evidence, name, run)
    else:
        looked_up = grounds["patent"] if grounds and grounds["term"] and evidence else point["term_side"]
        settlement = by_leaning({**point, "term_side": looked_up}, evidence, name, run)
    run.emit(Settled(settlement=settlement))
    return Update(settlements=[settlement], reports=tell(state, run, _outcome(settlement, question)))


def answered(
    question: Question, text: str, passages: Sequence[Passage], run: RunContext, *, relied_on: bool = False
) -> Answered:
    """The question with its answer, as an event to emit. With `relied_on`, the model named these passages itself."""
    text, citations, invented = verify(text, passages, question["text"])
    if invented:
        run.warn(f"Removed {counted(invented, 'citation')} from {question['id']} that nothing retrieved backs.")
    cited: list[Citation] = [cite(passage, question["text"], text) for passage in passages] if relied_on else citations
    done: Question = {**question, "answer": text, "basis": "literature" if passages else "own", "citations": cited}
    return Answered(question=done, invented=invented)


def _question_answered(own: Answer | None, state: State) -> Question | None:
    """The open one; or else the one for which the passages that the model cites were retrieved."""
    return question_at_hand(state) or find(open_questions(state), _question_cited(own, state))


def _question_cited(own: Answer | None, state: State) -> str | None:
    passage = find(state["passages"], own.passages[0]) if own and own.passages else None
    return passage["question"] if passage else None


def _user_has_ruled(point: Point, state: State) -> bool:
    settlement = find(state["settlements"], point["id"])
    ruling = settlement["ruling"] if settlement else None
    return ruling is not None and ruling["settled_by"] == "user"


def _earlier_grounds(point: Point, own: Answer | None, state: State) -> Question | None:
    """The question that a finding rests on, where none was asked about its point."""
    if own:
        return find(shown_questions(state), _question_cited(own, state))
    return answer_on_same_term(point, state)


def _as_the_model_trusts(own: Answer, question: Question, state: State, run: RunContext) -> list[Passage]:
    """It accepts the passages that it cites, and so rejects the question's others. The user's rejections stand."""
    struck = {steer["target"] for steer in run.started.steers if steer["at"] <= state["step"]}
    assessed: list[Passage] = []
    for passage in state["passages"]:
        is_cited = passage["id"] in own.passages and passage["id"] not in struck
        if is_cited or (passage["question"] == question["id"] and passage["accepted"] is None):
            owner = passage["question"] if passage["accepted"] else question["id"]
            assessed.append({**passage, "accepted": is_cited, "question": owner})
            run.emit(Assessed(passage=assessed[-1], chooser="model"))
    return assessed


def _written(question: Question, passages: Sequence[Passage], state: State, run: RunContext) -> str:
    messages = run.models.prompts.render(
        "meaning",
        passages=[gist(passage, question["text"]) for passage in passages],
        context=_context(question, point_named(question.get("point"), run), run),
        question=question["text"],
    )
    return whole_sentences(run.models.ask_one("answerer", "answer", Request(messages, _TOKENS), question["id"]))


def _context(question: Question, point: Point | None, run: RunContext) -> str:
    """The patent's sentence in which the point lies, or else the one nearest the question."""
    wanted = (quote_of(point, question["patent"]) if point else None) or question["text"]
    sentence = max(sentences(run.texts[question["patent"]]), key=lambda sentence: overlap(wanted, sentence))
    is_too_long = len(sentence.split()) > _CONTEXT_WORDS
    return wanted if point and is_too_long else shorten(sentence, _CONTEXT_WORDS)


def _evidence(question: Question, state: State) -> list[str]:
    if question["basis"] == "user":
        return [question["answer"] or ""]
    cited = {citation["passage"] for citation in question["citations"]}
    passages = [p for p in state["passages"] if p["accepted"] and (p["question"] == question["id"] or p["id"] in cited)]
    return [gist(passage, question["text"]) for passage in passages]


def _outcome(settlement: Settlement, question: Question | None) -> str:
    written = f"{question['id']} is answered: {question['answer']}\n" if question and not settlement["note"] else ""
    if settlement["ruling"] is None:
        return f"{written}Noted. The checker's finding on {settlement['id']} stands."
    return f"{written}{settlement['id']} now stands as: {settlement['ruling']['finding']}."
