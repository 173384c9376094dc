"""tellapart's Python API. Names load on first use, so that the command line starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..evals.sweeps.results import load_results
    from ..graphs.context.strategy import Decision, Strategy
    from ..graphs.planning.policies import Script
    from ..graphs.runs.served import build_graph
    from ..graphs.schema.result import Result
    from ..tools.chart.types import Chart
    from ..tools.errors import InputError, SourceError, TellapartError
    from ..tools.literature.base import FullText, Paper, Query, Source
    from .api import Agent
    from .papers.chart import write_chart

__all__ = [
    "Agent",
    "Chart",
    "Decision",
    "FullText",
    "InputError",
    "Paper",
    "Query",
    "Result",
    "Script",
    "Source",
    "SourceError",
    "Strategy",
    "TellapartError",
    "build_graph",
    "load_results",
    "write_chart",
]

_HOMES = {
    ".api": ("Agent",),
    ".papers.chart": ("write_chart",),
    "..tools.chart.types": ("Chart",),
    "..evals.sweeps.results": ("load_results",),
    "..graphs.planning.policies": ("Script",),
    "..graphs.runs.served": ("build_graph",),
    "..graphs.schema.result": ("Result",),
    "..graphs.context.strategy": ("Decision", "Strategy"),
    "..tools.errors": ("InputError", "SourceError", "TellapartError"),
    "..tools.literature.base": ("FullText", "Paper", "Query", "Source"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
