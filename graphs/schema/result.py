"""What a run comes to."""

from typing import Literal

from pydantic import BaseModel

from ...tools.checker.types import Coverage, Difference, Point, Relation, Verdict
from .records import Cost, Judgment, Question, Status, no_cost

CUT_SHORT = (
    "A budget cut the original run short, and this what-if stops at the same place. "
    "To let it go further, replay the original with a larger budget."
)


class Result(BaseModel):
    """A failed run has no verdict, and says why in `error`. `degraded` means that some evidence could not be had."""

    run: str
    status: Status
    verdict: Verdict | None
    p_same: float | None
    calibrated: bool
    relation: Relation | None = None
    rationale: str = ""
    rationale_by: Literal["model", "code"] = "code"
    coverage: Coverage | None
    strategy: str
    model: str | None
    steps: list[str]
    points: list[Point] = []
    differences: list[Difference]
    questions: list[Question]
    warnings: list[str]
    cost: Cost
    degraded: bool = False
    error: str | None = None
    judgment: Judgment | None = None


def failure(strategy: str, model: str | None, error: str, run: str = "") -> Result:
    """The result for a pair on which no run could start."""
    return Result(
        run=run,
        status="failed",
        verdict=None,
        p_same=None,
        calibrated=False,
        coverage=None,
        strategy=strategy,
        model=model,
        steps=[],
        differences=[],
        questions=[],
        warnings=[],
        cost=no_cost(),
        error=error,
    )
