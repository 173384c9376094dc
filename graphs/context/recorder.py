"""The record of a run: its events are numbered here, and go to the store and to whoever is watching."""

import time
from collections.abc import Callable, Sequence

from ...tools.storage.runs import RunStore
from ..schema.events import Called, Event, Finished, Searched, Started, Warned, envelope, of_kind, update_listing
from ..schema.records import Cost, no_cost
from ..schema.result import Result
from ..schema.state import Update

Listener = Callable[[Event], None]


class Recorder:
    """Without a store, as in a sweep, only the listener hears of the run."""

    def __init__(self, started: Started, store: RunStore | None = None, listener: Listener | None = None) -> None:
        self.started = started
        self.store = store
        self.listener = listener
        self.result: Result | None = None
        self.open_step(0, [], None)

    def open_step(self, step: int, warned: Sequence[str], stream: Listener | None) -> None:
        """`warned` holds the run's warnings so far, and `stream` writes to LangGraph's custom stream."""
        self._step = step
        self._warned = set(warned)
        self._stream = stream
        self._events: list[Event] = []
        self._began = time.perf_counter()

    def account(self) -> Update:
        """The step's cost and warnings, as its events show them."""
        warnings = of_kind(self._events, Warned)
        return Update(
            step=self._step,
            cost=self._cost(),
            warnings=[warning.text for warning in warnings],
            degraded=any(warning.degraded for warning in warnings),
        )

    def emit(self, event: Event) -> None:
        event.step = self._step
        event.seq = len(self._events)
        self._events.append(event)
        if isinstance(event, Finished):
            self.result = event.result
        if self.store:
            self.store.put(self.started.run, [envelope(event)])
        if isinstance(event, Started | Finished):
            self.set_status("running")
        for watcher in filter(None, (self.listener, self._stream)):
            watcher(event)

    def warn(self, text: str, *, degraded: bool = False) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self.emit(Warned(text=text, degraded=degraded))

    def set_status(self, status: str) -> None:
        """A result, once there is one, has the last word."""
        if self.store:
            update_listing(self.store, self.started, self.result, status)

    def rewind(self, step: int) -> None:
        """Drop the events after `step`: a node that was interrupted, or failed, writes them again."""
        self.result = None
        if self.store:
            self.store.rewind(self.started.run, step)

    def save_start(self) -> None:
        """Store the start event again, after a steer was added to it."""
        if self.store and self.store.has(self.started.run):
            self.store.put(self.started.run, [envelope(self.started)])

    def _cost(self) -> Cost:
        cost = no_cost()
        for call in of_kind(self._events, Called):
            if call.cached:
                cost["cached_calls"] += 1
                cost["cached_prompt_tokens"] += call.prompt_tokens
                cost["cached_output_tokens"] += call.output_tokens
            else:
                cost["model_calls"] += 1
                cost["prompt_tokens"] += call.prompt_tokens
                cost["output_tokens"] += call.output_tokens
        cost["searches"] = 1 if of_kind(self._events, Searched) else 0  # one query, however many sources got it
        cost["seconds"] = time.perf_counter() - self._began
        return cost
