"""compare: the open points, with what has been learned about them."""

from ..context.run import RunContext
from ..reasoning.points import account_of, comparison
from ..schema.events import Compared
from ..schema.records import Comparison
from ..schema.state import State, Update
from .reporting import tell


def compare(state: State, run: RunContext) -> Update:
    now = compared(state, run) if run.strategy.checker else None
    return Update(comparison=now, steps=["compare"], reports=tell(state, run, account_of(state, run)))


def compared(state: State, run: RunContext) -> Comparison:
    now = comparison(state, run)
    run.emit(Compared(comparison=now))
    return now
