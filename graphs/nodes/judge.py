"""judge, explain: the probability that the texts describe the same invention, and how they differ."""

from typing import Literal

from langgraph.types import Command

from ...tools.checker.calibration import sigmoid
from ...tools.checker.limits import identical
from ...tools.checker.types import Conclusion, Coverage
from ...tools.checker.verdict import conclude, differences
from ...tools.errors import ModelError
from ...tools.findings import Judge
from ..context.run import RunContext
from ..reasoning.calls import stated
from ..reasoning.exam import skill_of
from ..reasoning.leaning import log_odds_of
from ..reasoning.opinion import ask_for_opinion, bare_opinion, lean_on_whole, opinion_from, second_look
from ..reasoning.points import conclusion, is_stale, rulings
from ..reasoning.verdict import rationale_from, weigh
from ..reasoning.voting import vote
from ..schema.events import Explained, Judged
from ..schema.records import Judgment, Method, Opinion, new_judgment
from ..schema.state import Findings, State, Update
from .compare import compared
from .reporting import tell

IDENTICAL = (
    "The two texts are identical. Continuations share their abstract, so two different patents can read the same: "
    "compare their claims to tell them apart."
)
_BARE_SHARE = 0.5  # of its trust, for a yes or no on whole texts, which is not what the model was tested on


def judge(state: State, run: RunContext) -> Command[Literal["explain", "decide"]]:
    """A model that the checker contradicts is sent back to look again, once."""
    if identical(state["a"], state["b"]):
        return Command(update=_identical(run), goto="explain")
    update = Update(steps=["judge"])
    if run.strategy.checker and is_stale(state):
        update["comparison"] = compared(state, run)

    if own := stated(Judge, "judge", state, run):
        opinion, votes = opinion_from(own, run), None
        if not state["looked_again"] and (objection := second_look(opinion, state, run)):
            again = Update(steps=[], looked_again=True, opinion=opinion, reports=tell(state, run, objection))
            return Command(update=update | again, goto="decide")
    else:
        opinion, votes = _consult(state, run)
    return Command(update=update | _verdict(opinion, votes, state, run), goto="explain")


def explain(state: State, run: RunContext) -> Command[Literal["finish", "decide"]]:
    findings = state["findings"]
    assert findings, "it follows the verdict"
    run.emit(Explained(differences=state["differences"], chooser="model" if findings["by_model"] else "script"))
    return Command(update=Update(), goto="finish")


def _consult(state: State, run: RunContext) -> tuple[Opinion | None, Judgment | None]:
    """The opinion of a judge that has not given one in a call, and its votes if it voted."""
    strategy = run.strategy
    if strategy.judging is None or state["move"]["chooser"] == "rule":
        return None, None
    if strategy.judging == "logodds":
        if run.planning("judge") == "tools" and not run.settings.judging:
            return _stated_opinion(state, run), None
        if strategy.checker and not run.settings.judging:
            return None, None  # a small model has had its say on the points
        if opinion := lean_on_whole(state, run):
            return opinion, None
    votes = vote(state, run)
    return bare_opinion(sigmoid(votes["model_log_odds"] or 0)), votes


def _stated_opinion(state: State, run: RunContext) -> Opinion | None:
    opinion = ask_for_opinion(state, run)
    if opinion is None and not run.strategy.checker:
        raise ModelError(
            "The judge gave no valid verdict in three tries. Try another --judge-model, or planning=points."
        )
    if opinion is None:
        run.warn("The model gave no valid verdict, so the verdict rests on the points alone.", degraded=True)
    return opinion


def _verdict(opinion: Opinion | None, votes: Judgment | None, state: State, run: RunContext) -> Update:
    weighed = weigh(conclusion(state, run), opinion, _trust(opinion, run), run.calibration)
    final = weighed.conclusion
    judgment = _judgment(final, opinion, votes, weighed.model_weight, state, run)
    if run.strategy.checker:
        for caution in final["cautions"]:
            run.warn(caution)
    run.emit(Judged(judgment=judgment, opinion=opinion))

    spoken = weighed.prevailing if weighed.prevailing and weighed.prevailing["rationale"] else None
    findings = Findings(
        points=final["points"],
        relation=final["relation"],
        rationale=spoken["rationale"] if spoken else rationale_from(final),
        coverage=final["coverage"] if run.strategy.checker else None,
        by_model=spoken is not None,
    )
    named = spoken["differences"] if spoken else differences(final)
    if final["verdict"] == "same":
        named = [difference for difference in named if difference["axis"] == "terminology"]
    return Update(judgment=judgment, opinion=opinion, findings=findings, differences=named)


def _trust(opinion: Opinion | None, run: RunContext) -> float:
    if opinion is None:
        return 0.0
    if not run.strategy.checker:
        return 1.0
    return skill_of("judge", run).trust * (1 if opinion["rationale"] else _BARE_SHARE)


def _judgment(
    final: Conclusion, opinion: Opinion | None, votes: Judgment | None, trust: float, state: State, run: RunContext
) -> Judgment:
    if votes and not run.strategy.checker:
        return votes
    judgment = votes.copy() if votes else new_judgment(0.5, "undecided", _method(opinion, state))
    judgment["p_same"] = round(final["p_same"], 4)
    judgment["verdict"] = final["verdict"]
    judgment["calibrated"] = final["calibrated"] and run.strategy.checker
    judgment["model_weight"] = trust
    if opinion:
        judgment["model_log_odds"] = round(log_odds_of(opinion["p_same"]), 4)
        judgment["model_verdict"] = run.calibration.verdict(opinion["p_same"])
    if run.strategy.checker:
        alone = conclude(run.reading, run.calibration)
        judgment["checker_log_odds"] = round(alone["log_odds"], 4)
        judgment["checker_verdict"] = alone["verdict"]
    return judgment


def _method(opinion: Opinion | None, state: State) -> Method:
    """Of a verdict that was not voted on."""
    if opinion:
        return "opinion" if opinion["rationale"] else "logodds"
    return "points" if rulings(state) else "checker"


def _identical(run: RunContext) -> Update:
    run.warn(IDENTICAL)
    judgment = new_judgment(1.0, "same", "identical")
    run.emit(Judged(judgment=judgment))
    findings = Findings(
        points=[],
        relation="equivalent",
        rationale="The two texts are identical.",
        coverage=Coverage(a_in_b=1.0, b_in_a=1.0),
        by_model=False,
    )
    return Update(judgment=judgment, findings=findings, steps=["judge"])
