"""The steps of making a chart."""

from langgraph.runtime import Runtime

from ...tools.chart.search import Decide, SearchReference, listed, located
from ...tools.chart.types import Quote, Row
from ...tools.errors import PromptTooLong
from ...tools.models.base import Call, Exchange, Request
from ...tools.text import shorten
from ..reasoning.calls import (
    TURN_TOKENS,
    exchange_from,
    name_of,
    own_arguments,
    problem_with_arguments,
    spec_of,
    with_note,
)
from ..reasoning.leaning import YES_OR_NO, leaning
from .examiner import Examiner
from .state import ChartContext, ChartState, Update
from .weighing import after_decision, after_leaning

TURNS = 6  # for one limitation
_SEARCHES = 3
_CONTEXT_WORDS = 250
_TOO_LONG = "it does not fit the model's context"


def check(state: ChartState, runtime: Runtime[ChartContext]) -> Update:
    """The checker's first pass. A limitation that several claims share is judged once."""
    context = runtime.context
    limitations = {limitation.id: limitation for claim in state["claims"] for limitation in claim}
    rows: dict[str, Row] = {}
    for row in context.checker.rows(state["claims"]):
        rows[row.id] = row
        context.progress(len(rows), len(limitations), "the checker")
    unclear = [limitations[row.id] for row in rows.values() if row.finding == "unclear"]
    return Update(rows=rows, waiting=unclear if context.examiner else [])


def vet(state: ChartState, runtime: Runtime[ChartContext]) -> Update:
    """A model that showed no skill is not asked."""
    examiner = _examiner(runtime)
    skill = examiner.skill
    if skill.trust:
        return Update(warnings=examiner.spec.notes)
    warning = (
        f"{examiner.name} was right on {skill.right} of {skill.pairs} test pairs, which chance could do, "
        "so it was not asked about the unclear rows."
    )
    return Update(waiting=[], warnings=[*examiner.spec.notes, warning])


def ask(state: ChartState, runtime: Runtime[ChartContext]) -> Update:
    """A small model says yes or no to the closest passage."""
    examiner = _examiner(runtime)
    row = _row(state)
    if not row.quotes:
        return _done(row, state, runtime)
    passage = " ".join(quote.text for quote in row.quotes)
    messages = examiner.models.prompts.render("chart-passage", passage=passage, limitation=row.text)
    try:
        reply = examiner.ask(Request(messages, options=YES_OR_NO))
    except PromptTooLong:
        return _given_up(_TOO_LONG, state, runtime)
    return _done(after_leaning(row, leaning(reply), examiner.skill), state, runtime)


def think(state: ChartState, runtime: Runtime[ChartContext]) -> Update:
    """One turn of a model that calls tools."""
    if len(state["exchanges"]) == TURNS:
        return _given_up(f"the model gave no valid finding in {TURNS} turns", state, runtime)
    examiner = _examiner(runtime)
    limitation = state["waiting"][0]
    search = SearchReference(index=runtime.context.checker.index)
    earlier = " ".join(limitation.earlier.split()[-_CONTEXT_WORDS:])
    case = examiner.models.prompts.render("chart", limitation=limitation.text, earlier=earlier, searches=_SEARCHES)
    request = Request(
        with_note(case, listed(search.use(query=limitation.text))),
        TURN_TOKENS,
        tools=(spec_of(search, pointed=False), spec_of(Decide, reasoned=False, pointed=False)),
        exchanges=tuple(state["exchanges"]),
    )
    try:
        reply = examiner.ask(request)
    except PromptTooLong:
        return _given_up(_TOO_LONG, state, runtime)
    return Update(exchanges=[*state["exchanges"], exchange_from(reply, [])])


def act(state: ChartState, runtime: Runtime[ChartContext]) -> Update:
    """Carry out the model's calls. One that is at fault goes back to it as a reply."""
    *earlier, turn = state["exchanges"]
    search = SearchReference(index=runtime.context.checker.index)
    made = [call for exchange in earlier for call in exchange["calls"]]
    replies = []
    for call in turn["calls"]:
        if call["name"] == search.name:
            replies.append(_searched(search, call, made))
        elif call["name"] != name_of(Decide):
            replies.append(f"There is no such tool. Call {search.name} or {name_of(Decide)}.")
        elif problem := problem_with_arguments(Decide, call) or _problem_with_quotes(call, state, runtime):
            replies.append(problem)
        else:
            decision = Decide.model_validate(call["arguments"])
            quotes = list(filter(None, _located(decision, state, runtime)))
            row = after_decision(_row(state), decision, quotes, _examiner(runtime).skill.trust)
            return _done(row, state, runtime)
        made.append(call)
    answered: Exchange = {**turn, "replies": replies or [f"Reply by calling {search.name} or {name_of(Decide)}."]}
    return Update(exchanges=[*earlier, answered])


def _searched(search: SearchReference, call: Call, made: list[Call]) -> str:
    if sum(earlier["name"] == search.name for earlier in made) >= _SEARCHES:
        return f"No searches are left. Call {name_of(Decide)}."
    return problem_with_arguments(search, call) or search.invoke(own_arguments(search, call))


def _problem_with_quotes(call: Call, state: ChartState, runtime: Runtime[ChartContext]) -> str | None:
    decision = Decide.model_validate(call["arguments"])
    if decision.finding == "found" and not decision.quotes:
        return "A limitation that is found needs a quote from the reference."
    for words, quote in zip(decision.quotes, _located(decision, state, runtime), strict=True):
        if quote is None:
            start = shorten(words, 12)
            return f"The reference does not say “{start}”. Copy at least three words exactly, with no gaps."
    return None


def _located(decision: Decide, state: ChartState, runtime: Runtime[ChartContext]) -> list[Quote | None]:
    likely = [quote.where for quote in _row(state).quotes]
    return [located(words, runtime.context.checker.index, likely) for words in decision.quotes]


def _given_up(why: str, state: ChartState, runtime: Runtime[ChartContext]) -> Update:
    row = _row(state)
    return {**_done(row, state, runtime), "warnings": [f"Row {row.id} stays unclear: {why}."]}


def _done(row: Row, state: ChartState, runtime: Runtime[ChartContext]) -> Update:
    asked = state["asked"] + 1
    waiting = state["waiting"][1:]
    runtime.context.progress(asked, asked + len(waiting), "the language model, on unclear rows")
    return Update(rows={row.id: row}, waiting=waiting, exchanges=[], asked=asked)


def _row(state: ChartState) -> Row:
    return state["rows"][state["waiting"][0].id]


def _examiner(runtime: Runtime[ChartContext]) -> Examiner:
    assert runtime.context.examiner, "nothing waits unless there is a model"
    return runtime.context.examiner
