"""Asking language models: each role has one, and every batch goes through the cache."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from ...tools.errors import InputError
from ...tools.models.base import Json, Message, OnText, Reply, Request
from ...tools.models.names import server_name
from ...tools.storage.cache import RunCache
from ...tools.storage.fingerprints import Fingerprints
from ...tools.text import seed_from
from ..schema.events import Called
from ..schema.records import Role
from .prompts import Prompts, read_overrides
from .resources import Resources


def _ignore(_: Called) -> None:
    pass


@dataclass(frozen=True)
class Models:
    """A run that came in a bundle is `imported`: it may repeat from the cache, but not call a server of its choice."""

    resources: Resources
    fingerprints: Fingerprints
    cache: RunCache
    prompts: Prompts
    on_call: Callable[[Called], None] = field(default=_ignore)
    imported: bool = False

    @classmethod
    def for_task(cls, task: str, resources: Resources, *roles: Role) -> Self:
        """For work that is not a run. Its calls are cached under the name `task`."""
        settings = resources.settings
        pins = {name: resources.fingerprint(name) for name in map(settings.model_for, roles)}
        cache = RunCache(resources.cache, task, offline=settings.offline)
        prompts = Prompts(read_overrides(settings.prompts))
        return cls(resources, Fingerprints(pins, resources.fingerprint), cache, prompts)

    def apart(self, task: str) -> Self:
        """The same models, for calls that belong to no run."""
        return replace(self, cache=RunCache(self.cache.cache, task), on_call=_ignore)

    def name(self, role: Role) -> str:
        return self.resources.settings.model_for(role)

    def fingerprint(self, role: Role) -> str:
        name = self.name(role)
        if name not in self.fingerprints.pinned:
            strategy = self.resources.settings.strategy
            raise InputError(f"The strategy {strategy} needs the {role}. Add it to the strategy's roles.")
        return self.fingerprints.of(name)

    def seed(self, *content: object) -> int:
        return seed_from(self.resources.settings.seed, *content)

    def sampled(
        self,
        prompt: str,
        values: Mapping[str, object],
        max_tokens: int,
        sample: int = 0,
        *,
        grammar: str | None = None,
        schema: Json | None = None,
    ) -> Request:
        """A request for sampled text, seeded by its own content and its sample number."""
        messages = self.prompts.render(prompt, **values)
        temperature = self.resources.settings.temperature
        return Request(messages, max_tokens, temperature, self.seed(messages, sample), schema=schema, grammar=grammar)

    def ask_one(
        self, role: Role, purpose: str, request: Request, about: str | None = None, on_text: OnText | None = None
    ) -> Reply:
        return self.ask(role, purpose, [request], [about], on_text=on_text)[0]

    def ask(
        self,
        role: Role,
        purpose: str,
        requests: Sequence[Request],
        about: Sequence[str | None] = (),
        usable: Callable[[list[Reply]], bool] = lambda _: True,
        on_text: OnText | None = None,
    ) -> list[Reply]:
        """Put one batch to a role's model. The batch is cached whole, because logits shift with a batch's content.

        Replies that are not `usable` are asked for again by the next run, so that a retry is a real one.
        """
        began = time.perf_counter()
        cached = True

        def compute() -> list[dict]:
            nonlocal cached
            cached = False
            return [asdict(reply) for reply in self._complete(self.name(role), requests, on_text)]

        def is_usable(stored: list[dict]) -> bool:
            return usable([Reply(**one) for one in stored])

        key = [self.fingerprint(role), [request.key() for request in requests]]
        stored = self.cache.get("call", key, compute, ok=is_usable, fresh=not self.resources.settings.cache)
        replies = [Reply(**one) for one in stored]

        seconds = round((time.perf_counter() - began) / len(requests), 3)
        for request, reply, subject in zip(requests, replies, about or [None] * len(requests), strict=True):
            call = Called(
                role=role,
                model=self.name(role),
                purpose=purpose,
                about=subject,
                messages=list(_new_messages(request)),
                output=reply.text,
                logprobs=reply.logprobs,
                prompt_tokens=reply.prompt_tokens,
                output_tokens=reply.output_tokens,
                cached=cached,
                seconds=seconds,
                calls=reply.calls,
                thinking=reply.thinking,
            )
            self.on_call(call)
        return replies

    def _complete(self, name: str, requests: Sequence[Request], on_text: OnText | None) -> list[Reply]:
        if self.imported and server_name(name):
            raise InputError(f"This run came in a bundle and would call {name}. Name that with --model to allow it.")
        self.fingerprints.verify(name)
        return self.resources.model(name).complete(requests, on_text)


def _new_messages(request: Request) -> Sequence[Message]:
    if not request.exchanges:
        return request.messages
    return [("user", reply) for reply in request.exchanges[-1]["replies"]]
