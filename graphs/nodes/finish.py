"""finish: the result of a run, whether it reached a verdict or failed."""

import logging

from ...tools.errors import TellapartError
from ..context.run import RunContext
from ..reasoning.memory import remember
from ..schema.events import Finished
from ..schema.result import CUT_SHORT, Result, failure
from ..schema.state import State, Update, add_costs, shown_questions

log = logging.getLogger(__name__)


def finish(state: State, run: RunContext) -> Update:
    judgment = state["judgment"]
    findings = state["findings"]
    assert judgment and findings, "it follows the verdict"
    if run.remembers and not run.started.imported:
        try:
            remember(state, run)
        except TellapartError as problem:  # no reason to withhold a verdict
            log.warning("Nothing was remembered. %s", problem)
    is_truncated = state["truncated"] or CUT_SHORT in run.started.notes
    result = Result(
        run=run.id,
        status="truncated" if is_truncated else "done",
        verdict=judgment["verdict"],
        p_same=judgment["p_same"],
        calibrated=judgment["calibrated"],
        relation=findings["relation"],
        rationale=findings["rationale"],
        rationale_by="model" if findings["by_model"] else "code",
        coverage=findings["coverage"],
        strategy=run.settings.strategy,
        model=run.settings.model,
        steps=state["steps"],
        points=findings["points"],
        differences=state["differences"],
        questions=shown_questions(state),
        warnings=state["warnings"],
        cost=state["cost"],
        degraded=state["degraded"],
        judgment=judgment,
    )
    run.emit(Finished(result=result))
    return Update(result=result.model_dump(mode="json"))


def fail(state: State, run: RunContext, error: str) -> None:
    """Record that the node in progress failed, with what it had cost by then."""
    spent = run.recorder.account()
    result = failure(run.settings.strategy, run.settings.model, error, run.id)
    result.steps = state["steps"]
    result.questions = shown_questions(state)
    result.warnings = state["warnings"] + spent.get("warnings", [])
    result.cost = add_costs(state["cost"], spent.get("cost", result.cost))
    result.degraded = state["degraded"] or spent.get("degraded", False)
    run.emit(Finished(result=result))
