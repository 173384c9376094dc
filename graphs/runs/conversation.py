"""Talking about a finished run. Each message goes through the agent's loop, with its tools and what the run learned."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

from langgraph.checkpoint.memory import InMemorySaver

from ...tools.base import fenced
from ...tools.errors import ModelError
from ...tools.models.base import OnText
from ..context.recorder import Listener
from ..context.resources import Resources
from ..context.run import RunContext
from ..nodes.reply import MESSAGE
from ..planning.policies import Converse
from ..reasoning.opinion import dossier
from ..schema.events import Assessed, Event, Retrieved, Said, Settled, of_kind, start_of
from ..schema.records import Passage, Report, new_question
from ..schema.settings import OFF_WHEN_OFFLINE
from ..schema.state import Findings, State, Update, by_id, initial_state
from .launcher import Launcher, open_run
from .replay import finished_result
from .runner import Runner
from .spec import checked_text, start_event

Approve = Callable[[dict[str, str]], str]  # is shown a query and its source, and gives what may be sent

_REMEMBERED = 4  # earlier messages, with their replies


class Chat:
    """It changes nothing of the run, and is not stored. Its calls are cached as the run's, so `forget` removes them.

    It searches no outside source that the run could not, so a confidential draft stays so.
    """

    def __init__(self, events: Sequence[Event], machine: Resources) -> None:
        self._events = events
        self._result = finished_result(events)
        self._original = start_of(events)
        self._machine = machine
        self._earlier: list[tuple[str, str]] = []

    def ask(
        self,
        message: str,
        listener: Listener | None = None,
        on_text: OnText | None = None,
        approve: Approve = lambda _: "",
    ) -> Said:
        message = checked_text(message, "The question")
        heard: list[Event] = []

        def hear(event: Event) -> None:
            heard.append(event)
            if listener:
                listener(event)

        runner = Runner(self._context(message, hear, on_text), InMemorySaver())
        result = runner.advance()
        while result is None and (waiting := runner.waiting_query):
            result = runner.advance(query=approve(waiting))
        if result is not None:
            raise ModelError(result.error)
        (said,) = of_kind(heard, Said)
        self._earlier.append((message, said.text))
        return said

    def _context(self, message: str, listener: Listener, on_text: OnText | None) -> RunContext:
        original = self._original
        today = self._machine.settings
        allowed = original.settings["source"]
        offline = today.offline or bool(original.settings["offline"])
        settings = today.replace(
            strategy="agent",
            source=[name for name in today.source if isinstance(allowed, list) and name in allowed],
            offline=offline,
            memory=False,
            **(OFF_WHEN_OFFLINE if offline else {}),
        )
        machine = self._machine.with_settings(settings)
        started = start_event(Launcher(machine).spec, original.a, original.b, original.run, original.documents)
        run = open_run(started.model_copy(update={"notes": []}), machine, listener=listener)
        run.strategy = replace(run.strategy, policy=Converse())
        run.on_text = on_text
        run.learned = self._learned(message, run)
        return run

    def _learned(self, message: str, run: RunContext) -> Update:
        result = self._result
        answered = [question for question in result.questions if question["answer"]]
        asked = new_question(answered, "a", "user", message)
        asked["id"] = MESSAGE
        learned = Update(
            questions=[*answered, asked],
            passages=self._passages(),
            settlements=by_id([], [event.settlement for event in of_kind(self._events, Settled)]),
            judgment=result.judgment,
            findings=Findings(
                points=result.points,
                relation=result.relation,
                rationale=result.rationale,
                coverage=result.coverage,
                by_model=False,
            ),
        )
        state = cast(State, {**initial_state(run.id, **run.texts), **learned})
        lines = [
            dossier(state, run),
            f"Your verdict was: {result.verdict} (p_same {result.p_same}). {result.rationale}",
        ]
        for earlier, reply in self._earlier[-_REMEMBERED:]:
            lines.append(f"The client wrote: {earlier}\nYou replied: {fenced(reply)}")
        lines.append(f"The client now writes: {message}")
        return learned | Update(reports=[Report(text="\n\n".join(lines), is_reply=False)])

    def _passages(self) -> list[Passage]:
        offered = [passage for event in of_kind(self._events, Retrieved) for passage in event.offered]
        assessed = [event.passage for event in of_kind(self._events, Assessed)]
        return sorted(by_id(offered, assessed), key=lambda passage: int(passage["id"].removeprefix("p")))
