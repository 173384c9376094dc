"""Settling one point: the checker and the model each have their say, and count for what they are worth."""

from collections.abc import Sequence

from ...tools.checker.calibration import sigmoid
from ...tools.checker.types import Finding, Point, Ruling, Settler
from ...tools.checker.verdict import conclude
from ...tools.findings import Answer
from ..context.run import RunContext
from ..schema.records import Settlement
from .exam import skill_of
from .leaning import bounded, log_odds_of, on_point
from .points import is_narrow

_DECIDED = 0.4  # log-odds; nearer to even, a point stays unclear
_SHARED_EVIDENCE = 0.8  # the checker and a small model read the same words, so their sum would count some twice


def by_leaning(point: Point, passages: Sequence[str], question: str | None, run: RunContext) -> Settlement:
    """The model is asked yes or no, and its leaning is added to the checker's."""
    checker = _checkers_view(point, passages, run)
    model = 0.0
    if is_narrow(point) and (skill := skill_of("answerer", run)).trust:
        model = bounded(skill.slope * (on_point(run.models, "answerer", point, passages) - skill.centre))
    if not model and not passages:
        return Settlement(id=point["id"], question=question, model_p_same=None, note="", ruling=None)
    log_odds = _SHARED_EVIDENCE * (checker + model) if model else checker
    return Settlement(
        id=point["id"],
        question=question,
        model_p_same=round(sigmoid(model), 4) if model else None,
        note="",
        ruling=_ruling(point, log_odds, _how_it_would_differ(point, run), _settler(log_odds, model, passages)),
    )


def by_statement(
    point: Point, stated: Answer, passages: Sequence[str], question: str | None, run: RunContext
) -> Settlement:
    """The model has stated its finding. The more it is trusted, the less the checker counts."""
    trust = skill_of("answerer", run).trust if run.strategy.checker else 1.0
    sureness = log_odds_of(max(stated.confidence, 0.5))
    model = {"same": sureness, "unclear": 0.0}.get(stated.finding, -sureness)
    ruling = None
    if trust:
        checker = _checkers_view(point, passages, run) if trust < 1 else 0.0
        log_odds = trust * model + (1 - trust) * checker
        otherwise = stated.finding if model < 0 else _how_it_would_differ(point, run)
        ruling = _ruling(point, log_odds, otherwise, _settler(log_odds, model, passages))
    p_same = round(sigmoid(model), 4)
    return Settlement(id=point["id"], question=question, model_p_same=p_same, note=stated.answer, ruling=ruling)


def by_user(point: Point, finding: Finding) -> Settlement:
    p_same = {"same": 1.0, "silent": 1.0, "unclear": 0.5}.get(finding, 0.0)
    ruling = Ruling(point=point["id"], finding=finding, p_same=p_same, settled_by="user")
    return Settlement(id=point["id"], question=None, model_p_same=None, note="", ruling=ruling)


def _checkers_view(point: Point, passages: Sequence[str], run: RunContext) -> float:
    if not run.strategy.checker:
        return 0.0
    if passages and is_narrow(point):
        return run.tools.checker.reread(point, passages)
    return own_log_odds(point, run)


def own_log_odds(point: Point, run: RunContext) -> float:
    """What the checker makes of a point with no help."""
    alone = next(one for one in conclude(run.reading, run.calibration)["points"] if one["id"] == point["id"])
    return log_odds_of(alone["p_same"])


def _how_it_would_differ(point: Point, run: RunContext) -> Finding:
    """The encoders cannot say which side is narrower where they do not know the term."""
    evidence = run.reading["evidence"][point["id"]]
    is_narrower = evidence["lean"] in ("a_narrower", "b_narrower") and not evidence["unread"]
    return evidence["lean"] if is_narrower else "differs"


def _settler(log_odds: float, model: float, passages: Sequence[str]) -> Settler:
    """A finding that goes against the model, or where it had none, is never credited to it."""
    if passages:
        return "literature"
    if not model and abs(log_odds) >= _DECIDED:
        return "entailment"
    return "model" if log_odds * model >= 0 else "entailment"


def _ruling(point: Point, log_odds: float, otherwise: Finding, settler: Settler) -> Ruling:
    finding = "same" if log_odds > 0 else otherwise
    return Ruling(
        point=point["id"],
        finding=finding if abs(log_odds) >= _DECIDED else "unclear",
        p_same=round(sigmoid(log_odds), 4),
        settled_by=settler,
    )
