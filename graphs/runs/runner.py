"""Driving a run through the graph: to its end, a node at a time, or on from a checkpoint."""

import logging
from typing import Any

from langgraph.types import Command

from ...tools.errors import InputError, TellapartError
from ..schema.events import Finished, Warned, describe, envelope
from ..graph import SUCCESSORS, compiled
from ..reasoning.memory import remember
from ..nodes.judge import coverage_of
from ..schema.records import Steer
from ..schema.result import Result
from ..context.run import RunContext
from .spec import check_fit
from ..schema.state import State, initial_state, shown_questions

log = logging.getLogger(__name__)


class Runner:
    """A run with a store is checkpointed and can be resumed. One without, as in a sweep, is simply run again."""

    def __init__(self, run: RunContext) -> None:
        self.run = run
        self._graph = compiled(run.resources.checkpointer if run.store else None)
        limit = (run.settings.max_steps + 2 * len(run.started.steers) + 50) * len(SUCCESSORS)
        self._config: Any = {"configurable": {"thread_id": run.id}, "recursion_limit": limit}

    @property
    def state(self) -> State:
        """As of the last finished node."""
        saved = self._graph.get_state(self._config).values if self.run.store else None
        return saved or self._first_state()

    @property
    def waiting_query(self) -> dict[str, str] | None:
        """The outgoing query that the run is paused on."""
        return next((pause.value for pause in self._graph.get_state(self._config).interrupts), None)

    def steer(self, kind: Any, target: str = "", text: str = "") -> None:
        """Ask for a change, which the run makes as it goes on. It is stored at once."""
        state = self.state
        known = [item["id"] for item in (state["passages"] if kind == "reject" else state["questions"])]
        if target and target not in known:
            raise InputError(f"This run has no {target} so far. It has: {', '.join(known) or 'none'}.")
        self.run.started.steers.append(Steer(kind=kind, target=target, text=text, at=state["step"]))
        self._save_start()

    def require_approval(self, required: bool) -> None:
        self.run.settings = self.run.settings.replace(approve_queries=required)
        self.run.started.settings["approve_queries"] = required
        self._save_start()

    def advance(self, *, one_node: bool = False, query: str | None = None) -> Result | None:
        """Go on, with `query` as the reply to a waiting one. None means paused. Only bad input raises."""
        run, store = self.run, self.run.store
        with run.resources.guard(run.settings):
            given = self._input(query)
            state = self.state
            options = {"interrupt_after": "*" if one_node else None, "durability": "sync"} if store else {}
            try:
                for values in self._graph.stream(given, self._config, context=run, stream_mode="values", **options):
                    state = values if "step" in values else state
            except TellapartError as error:
                result = self._finish(state, str(error))
                if isinstance(error, InputError):
                    raise
                return result
            except BaseException:
                self._pause()
                raise
            return self._finish(state, None) if state["next"] == "end" else self._pause()

    def _save_start(self) -> None:
        if self.run.store and self.run.store.has(self.run.id):
            self.run.store.put(self.run.id, [envelope(self.run.started)])

    def _first_state(self) -> State:
        return {**initial_state(self.run.started.a, self.run.started.b), "warnings": list(self.run.started.notes)}

    def _input(self, query: str | None) -> Any:
        run = self.run
        if run.store and (saved := self._graph.get_state(self._config).values):
            run.store.rewind(run.id, saved["step"])
            describe(run.store, run.started, None)
            return None if query is None else Command(resume={"query": query})
        if run.started.parent is None:
            check_fit(run.started, run.settings, run.resources)
        if run.store:
            run.store.rewind(run.id, -1)
        run.begin(self._first_state(), step=0)
        if run.store:  # first, so that a run in the list can always be resumed
            run.store.put(run.id, [envelope(run.started)])
            describe(run.store, run.started, None)
        run.emit(run.started)
        for note in run.started.notes:
            run.emit(Warned(text=note))
        return self._first_state()

    def _pause(self) -> None:
        if self.run.store:
            describe(self.run.store, self.run.started, None, "paused")

    def _finish(self, state: State, error: str | None) -> Result:
        run = self.run
        result = finish(run, state, error)
        if run.store and not error:  # a failed run keeps its checkpoint, so that `resume` can try again
            run.resources.checkpointer.delete_thread(run.id)
        return result


def finish(run: RunContext, state: State, error: str | None = None) -> Result:
    judgment = None if error else state["judgment"]
    account: Any = run.end() if error else state
    result = Result(
        run=run.id,
        status="failed" if error else "truncated" if state["truncated"] else "done",
        verdict=judgment["verdict"] if judgment else None,
        p_same=judgment["p_same"] if judgment else None,
        calibrated=bool(judgment and judgment["calibrated"]),
        coverage=coverage_of(state) if judgment else None,
        strategy=run.settings.strategy,
        model=run.settings.model,
        steps=list(state["steps"]),
        differences=state["differences"] if judgment else [],
        questions=shown_questions(state),
        warnings=account["warnings"],
        cost=account["cost"],
        degraded=account["degraded"],
        error=error,
        judgment=judgment,
    )
    if judgment and run.remembers and not run.started.imported:
        try:
            remember(state, run)
        except TellapartError as problem:  # no reason to withhold a verdict
            log.warning("Nothing was remembered. %s", problem)
    run.begin(state, state["step"] + 2)  # after the events of a node that failed
    run.emit(Finished(result=result))
    if run.store:
        describe(run.store, run.started, result)
    return result
