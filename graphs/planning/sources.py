"""Where a run can still look things up."""

from ..context.run import RunContext
from ..schema.state import State


def working_sources(state: State, run: RunContext) -> list[str]:
    """The outside sources that have not failed, in the order that the user named them."""
    return [name for name in run.settings.source if name not in state["failed_sources"]]


def has_sources(state: State, run: RunContext) -> bool:
    return bool(working_sources(state, run) or run.tools.corpora or run.tools.descriptions)
