"""compare: the checker reads both texts, with the answers so far as background."""

from ...tools.checker.calibration import coverage, pair_kind, sigmoid
from ..schema.events import Compared
from ..schema.records import Comparison
from ..context.run import RunContext
from ..schema.state import State, Update


def compare(state: State, run: RunContext) -> Update:
    return {"comparison": comparison_now(state, run), "steps": [*state["steps"], "compare"], "next": "decide"}


def comparison_now(state: State, run: RunContext) -> Comparison:
    background, fit, kind = run.background(state), run.calibration, pair_kind(state["a"], state["b"])
    reading = run.checker.read(state["a"], state["b"], background)
    log_odds = fit.log_odds(reading, kind)
    comparison = Comparison(
        elements=reading["elements"],
        coverage=coverage(reading),
        cosine=round(reading["cosine"], 4),
        log_odds=round(log_odds, 4),
        p_same=round(sigmoid(log_odds), 4),
        calibrated=kind in fit.fits and (fit.embedder, fit.checker) == (run.settings.embedder, run.settings.checker),
        background=background.key,
    )
    run.emit(Compared(comparison=comparison))
    return comparison
