"""What the REPL remembers between commands, and how it drives a run."""

import threading
from functools import cached_property

from rich.console import Console

from ...graphs.runs.conversation import Chat
from ...graphs.runs.runner import Runner
from ...graphs.runs.spec import check_names
from ...graphs.schema.events import Event
from ...graphs.schema.result import Result
from ...graphs.schema.settings import Settings
from ...tools.chart.types import Chart
from ...tools.checker.types import SIDES, Side
from ...tools.errors import InputError
from ...tools.patents.references import Part
from ..terminal.console import text
from ..terminal.narration import Narrator
from ..terminal.results import show_result, side_by_side
from ..terminal.signals import Terminated
from ..workflows import examples
from ..workflows.inputs import Given, approved, beyond_identical_abstracts
from ..workflows.sources import documents_of
from ..workspace import Workspace
from .prompt import Reader


class Session:
    def __init__(self, settings: Settings, out: Console, reader: Reader, *, source_named: bool) -> None:
        self.settings = settings
        self.out = out
        self.reader = reader
        self.narrator = Narrator(out)
        self.part: Part = "abstract"
        self.texts: dict[Side, Given] = {}
        self.runner: Runner | None = None  # the paused run
        self.results: list[Result] = []  # on the present texts
        self.chart: Chart | None = None  # of the present texts
        self.failed = False
        self._source_named = source_named
        self._is_example = False
        self._chat: Chat | None = None  # about the last result
        self._loading = threading.Lock()

    @property
    def workspace(self) -> Workspace:
        """With today's settings, once the models that are loading have loaded."""
        if self._loading.locked():
            with self.out.status("Loading the models ..."), self._loading:
                pass
        return self._workspace

    @property
    def last(self) -> Result:
        if not self.results:
            raise InputError("There is no verdict yet. Use /run first.")
        return self.results[-1]

    @property
    def events(self) -> list[Event]:
        """Of the paused run, or else of the last."""
        if self.runner and not self.workspace.store.has(self.runner.run.id):
            raise InputError("The run has not begun. Use /run or /step first.")
        return self.workspace.events(self.runner.run.id if self.runner else self.last.run)

    @property
    def chat(self) -> Chat:
        if self._chat is None:
            self._chat = self._for_these_texts().chat(self.last.run)
        return self._chat

    def warm_up(self) -> None:
        with self._loading:
            self._workspace.warm_up()

    def note(self, message: str, style: str = "dim") -> None:
        self.out.print(text((message, style)))

    def change(self, **changes: object) -> None:
        """Names are checked now, so that a slip shows at once. A paused run keeps the settings that it began with."""
        if "home" in changes:
            raise InputError("The home cannot change here. Leave, and set TELLAPART_HOME.")
        workspace = self.workspace.replace(**changes)
        check_names(workspace.resources)
        if self.settings.offline and not workspace.settings.offline and self.texts:
            self.set_texts({})
            self.note("A and B were cleared, so that nothing from offline work is searched for.", "yellow")
        self.settings = workspace.settings
        self._workspace = workspace
        self._source_named |= "source" in changes
        self._chat = None

    def set_texts(self, texts: dict[Side, Given], *, is_example: bool = False) -> None:
        if self.runner:
            self.note(f"Run {self.runner.run.id} stays paused. /resume picks it up.")
        self.texts = texts
        self.runner = None
        self.results = []
        self.chart = None
        self._is_example = is_example
        self._chat = None

    def start(self) -> Runner:
        for side in SIDES:
            if side not in self.texts:
                raise InputError(f"Text {side.upper()} is not set. Use /{side}, or try /example.")
        pair = beyond_identical_abstracts(self.texts)
        a, b = (pair[side].text for side in SIDES)
        return self._for_these_texts().start(a, b, self.narrator, documents=documents_of(pair))

    def drive(self, runner: Runner, *, one_node: bool = False) -> None:
        """Go on until the verdict, a pause, or Ctrl-C."""
        self.runner = runner
        try:
            result = self._advance(runner, one_node)
        except Terminated:
            raise
        except KeyboardInterrupt:
            self.out.print()
            self.note("Stopped. /run carries on, /step goes a node at a time, /judge asks for the verdict.", "yellow")
            return
        except InputError:
            self.runner = None
            raise
        if result:
            self._conclude(result)
        else:
            self.note(f"Next: {runner.next_node}. /step, /run, or steer (/help).")

    def approval(self, waiting: dict[str, str]) -> str:
        query = waiting["query"]
        self.note(f"Send “{query}” to {waiting['source']}? Enter sends it. Edit it, or clear it to skip.", "bold")
        reply = self.reader.read("query> ", default=query)
        self.narrator.restart_clock()
        return approved(reply, query, blank=not self.reader.interactive)

    @cached_property
    def _workspace(self) -> Workspace:
        return Workspace(self.settings)

    def _for_these_texts(self) -> Workspace:
        changes: dict[str, object] = {}
        if self._is_example:
            changes["corpus"] = (*self.settings.corpus, examples.NOTES)
        if any(given.confidential for given in self.texts.values()) and not self._source_named:
            self.note("A draft is confidential, so nothing outside is searched. /source arxiv allows it.")
            changes["source"] = ()
        return self.workspace.replace(**changes)

    def _advance(self, runner: Runner, one_node: bool) -> Result | None:
        self.narrator.restart_clock()
        while True:
            waiting = runner.waiting_query
            result = runner.advance(one_node=one_node, query=self.approval(waiting) if waiting else None)
            if result or not runner.waiting_query:
                return result

    def _conclude(self, result: Result) -> None:
        if result.error:
            self.failed = True
            self.note(f"Error: {result.error} /run tries again.", "red")
            return
        self.runner = None
        self.results.append(result)
        self._chat = None
        self.out.print()
        self.out.print(show_result(result))
        if len(self.results) > 1:
            self.out.print()
            self.out.print(side_by_side(self.results[-2:]))
        else:
            self.note("Ask about it in plain words, overrule a point with /correct, or see the work with /trace.")
