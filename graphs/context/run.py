"""One run's context, handed to every node: its settings and tools, and the record of what it does."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

from ...tools.storage.cache import RunCache
from ...tools.errors import InputError
from ...tools.models.base import Reply, Request
from ...tools.models.names import server_name
from ...tools.storage.runs import RunStore
from ...tools.text import seed_from
from ...tools.checker.terms import QuestionTarget, find_aims, rarest, word_elements
from ...tools.checker.background import Background
from ...tools.checker.calibration import Calibration
from ...tools.checker.entailment import Checker
from ..schema.events import Called, Event, Started, Warned, envelope
from ...tools.search import Library
from .prompts import Prompts
from ...tools.checker.types import Element, Side
from ..schema.records import Role
from ..schema.settings import MACHINE_SETTINGS, Settings
from ..schema.state import State, Update, initial_state, shown_questions
from ..strategies import strategy_for
from .resources import Resources

Listener = Callable[[Event], None]


class RunContext:
    """`machine` supplies the settings that belong to this machine; all others come from the start event."""

    def __init__(
        self,
        started: Started,
        machine: Settings,
        resources: Resources,
        store: RunStore | None = None,
        listener: Listener | None = None,
    ) -> None:
        self.id, self.started, self.resources, self.store, self.listener = started.run, started, resources, store, listener
        local = machine.model_dump(include=set(MACHINE_SETTINGS))
        if offline := started.settings["offline"] or machine.offline:
            local |= {"chroma_url": None, "langsmith": False}
        # A stored run that does not mention memory had none, and must repeat without it.
        self.settings = Settings.of({"memory": False, **started.settings, **local, "offline": offline})
        if started.imported and ":" in self.settings.strategy:
            raise InputError(
                f"This run came in a bundle and would import {self.settings.strategy}. Name that with --strategy."
            )
        self.strategy = strategy_for(self.settings)
        self.prompts = Prompts(started.prompts)
        self.memo = RunCache(resources.cache, self.id, started.parent, offline)
        self.library = Library(self.settings, resources, self.memo, started.pins)
        self.begin(initial_state("", ""), step=0)

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.model_validate(self.started.calibration)

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.resources.embedder(self.settings), self.resources.entailer(self.settings), self.memo)

    def begin(self, state: State, step: int) -> None:
        """Open the account of a node's events, cost and warnings."""
        self._step, self._seq, self._began = step, 0, time.perf_counter()
        self.cost: Any = dict(state["cost"])
        self._warnings, self._degraded = list(state["warnings"]), state["degraded"]

    def end(self) -> Update:
        seconds = round(self.cost["seconds"] + time.perf_counter() - self._began, 3)
        cost = {**self.cost, "seconds": seconds}
        return {"step": self._step, "cost": cost, "warnings": self._warnings, "degraded": self._degraded}

    def emit(self, event: Event) -> None:
        event.step, event.seq = self._step, self._seq
        self._seq += 1
        if self.store:
            self.store.put(self.id, [envelope(event)])
        if self.listener:
            self.listener(event)

    def warn(self, text: str, *, degraded: bool = False) -> None:
        self._degraded |= degraded
        if text not in self._warnings:
            self._warnings.append(text)
            self.emit(Warned(text=text, degraded=degraded))

    def seed(self, *content: Any) -> int:
        return seed_from(self.settings.seed, *content)

    def sampled(self, prompt: str, values: dict[str, Any], max_tokens: int, sample: int = 0, **shape: Any) -> Request:
        """A request for sampled text, seeded by its own content and its sample number."""
        messages = self.prompts.render(prompt, **values)
        return Request(messages, max_tokens, self.settings.temperature, self.seed(messages, sample), **shape)

    def ask(
        self,
        role: Role,
        purpose: str,
        requests: Sequence[Request],
        about: Sequence[str | None] = (),
        usable: Callable[[list[Reply]], bool] = lambda _: True,
    ) -> list[Reply]:
        """Put one batch to a role's model. The batch is cached whole, because logits shift with a batch's content.

        Replies that are not `usable` are asked for again by the next run, so that a retry is a real one.
        """
        name, fresh, began = self.settings.model_for(role), False, time.perf_counter()

        def compute() -> list[dict[str, Any]]:
            nonlocal fresh
            fresh = True
            if self.started.imported and server_name(name):
                raise InputError(
                    f"This run came in a bundle and would call {name}. Name that with --model to allow it."
                )
            self.library.verify(name)
            return [asdict(reply) for reply in self.resources.model(self.settings, name).complete(requests)]

        if name not in self.started.pins:
            raise InputError(f"The strategy {self.settings.strategy} needs the {role}. Add it to the strategy's roles.")
        key = [self.started.pins[name], [vars(request) for request in requests]]
        found = self.memo.get("call", key, compute, ok=lambda found: usable([Reply(**fields) for fields in found]))
        replies, seconds = [Reply(**fields) for fields in found], (time.perf_counter() - began) / len(requests)
        for i, (request, reply) in enumerate(zip(requests, replies, strict=True)):
            self.cost["model_calls" if fresh else "cached_calls"] += 1
            self.cost["prompt_tokens" if fresh else "cached_prompt_tokens"] += reply.prompt_tokens
            self.cost["output_tokens" if fresh else "cached_output_tokens"] += reply.output_tokens
            self.emit(
                Called(
                    role=role,
                    model=name,
                    purpose=purpose,
                    about=about[i] if about else None,
                    messages=list(request.messages),
                    output=reply.text,
                    logprobs=reply.logprobs,
                    prompt_tokens=reply.prompt_tokens,
                    output_tokens=reply.output_tokens,
                    cached=not fresh,
                    seconds=round(seconds, 3),
                )
            )
        return replies

    @property
    def remembers(self) -> bool:
        return self.settings.memory and not self.strategy.paper

    @property
    def texts(self) -> dict[Side, str]:
        return {"a": self.started.a, "b": self.started.b}

    def background(self, state: State) -> Background:
        return Background.of(shown_questions(state), state["passages"])

    def is_stale(self, state: State) -> bool:
        """Whether comparing now could say something new."""
        return state["comparison"] is None or state["comparison"]["background"] != self.background(state).key

    def elements(self, state: State) -> list[Element]:
        return state["comparison"]["elements"] if state["comparison"] else word_elements(self.texts)

    def aims(self, state: State) -> list[QuestionTarget]:
        asked = [question["term"] or question["text"] for question in state["questions"]]
        return find_aims(self.texts, self.elements(state), asked)

    def next_term(self, state: State) -> tuple[QuestionTarget, str]:
        return rarest(self.aims(state), self.pieces)

    def pieces(self, forms: list[str]) -> list[int]:
        embedder = self.resources.embedder(self.settings)
        return self.memo.get("pieces", [embedder.repo, forms], lambda: [len(embedder.token_spans(f)) for f in forms])
