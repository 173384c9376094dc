"""What the chart's graph carries from node to node, and what its nodes are handed."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from typing_extensions import TypedDict

from ...tools.chart.disclosure import DisclosureJudge
from ...tools.chart.limitations import Limitation
from ...tools.chart.types import Row
from ...tools.models.base import Exchange
from .examiner import Examiner

Progress = Callable[[int, int, str], None]  # how many are done, of how many, and of what


class ChartState(TypedDict):
    claims: list[list[Limitation]]  # each with those of its parents
    rows: Annotated[dict[str, Row], operator.or_]
    waiting: list[Limitation]  # the unclear ones; the model is at work on the first
    exchanges: list[Exchange]  # its conversation about that one
    asked: int  # how many it has finished
    warnings: Annotated[list[str], operator.add]


class Update(TypedDict, total=False):
    rows: dict[str, Row]
    waiting: list[Limitation]
    exchanges: list[Exchange]
    asked: int
    warnings: list[str]


@dataclass(frozen=True)
class ChartContext:
    """Without an `examiner`, the checker's findings stand."""

    checker: DisclosureJudge
    examiner: Examiner | None
    progress: Progress
