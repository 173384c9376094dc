"""Taking runs to their end from the command line, and printing what they come to."""

import sys

from ...graphs.runs.runner import Runner
from ...graphs.schema.result import Result
from ...tools.errors import InputError
from ..terminal.results import show_result
from ..terminal.signals import INTERRUPTED
from ..workflows.inputs import approved
from . import options as o


def drive(runner: Runner, as_json: bool) -> int:
    """Run to the end, asking about each query that needs approval. Gives the exit status."""
    try:
        result = runner.advance()
        while result is None:
            result = runner.advance(query=_approval(runner))
    except KeyboardInterrupt:
        store = runner.run.recorder.store
        if store and store.has(runner.run.id):
            o.say(f"Stopped. Finish this run with `tellapart resume {runner.run.id}`.", "yellow")
        return INTERRUPTED
    return print_result(result, as_json)


def print_result(result: Result, as_json: bool) -> int:
    if as_json:
        o.print_json(result.model_dump())
    if result.error:
        o.say(f"Error: {result.error} `tellapart resume {result.run}` tries again.", "red")
    elif not as_json:
        o.errors().print()
        o.show(show_result(result))
    return 1 if result.status == "failed" else 0


def _approval(runner: Runner) -> str:
    waiting = runner.waiting_query
    assert waiting, "nothing else pauses a run here"
    o.say(f"Send “{waiting['query']}” to {waiting['source']}? Enter sends it, `no` skips it, or type another.", "bold")
    reply = sys.stdin.readline()
    if not reply:
        raise InputError(f"No reply came, so nothing was sent. Go on with `tellapart resume {runner.run.id}`.")
    return approved(reply, waiting["query"])
