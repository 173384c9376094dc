"""What the REPL remembers between commands, and how it drives a run."""

import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from rich.console import Console

from ...graphs.schema.settings import Settings
from ...tools.errors import InputError, TellapartError
from ...tools.storage.runs import RunStore
from ..terminal.console import text
from ..workflows.inputs import Given, approved
from .prompt import Reader

if TYPE_CHECKING:
    from ...graphs.runs.runner import Runner
    from ...graphs.schema.result import Result
    from ..workspace import Workspace


class Session:
    def __init__(self, settings: Settings, out: Console, reader: Reader, *, source_named: bool) -> None:
        self.settings, self.out, self.reader, self.source_named = settings, out, reader, source_named
        self.part: Any = "abstract"
        self.texts: dict[str, Given] = {}
        self.is_example = False
        self.runner: Runner | None = None  # the paused run
        self.results: list[Result] = []  # on the present texts
        self.failed = False
        self._workspace: Workspace | None = None
        self._warming: threading.Thread | None = None
        self._narrator: Any = None

    @property
    def prompt(self) -> str:
        return "paused> " if self.runner else "tellapart> "

    def toolbar(self) -> str:
        settings = self.settings
        texts = " ".join(f"{side.upper()} {'✓' if side in self.texts else '-'}" for side in "ab")
        sources = "offline" if settings.offline else ",".join(settings.source) or "no source"
        return f"{texts} · {settings.strategy} · {settings.model or 'default model'} · {sources}"

    def note(self, message: str, style: str = "dim") -> None:
        self.out.print(text((message, style)))

    def mention_paused(self) -> None:
        with suppress(TellapartError):
            for run in RunStore(self.settings.home / "runs.sqlite").find(status="paused", limit=1):
                self.note(f"Run {run['run']} is paused. /resume picks it up.", "yellow")

    def warm_up(self) -> None:
        """Import the graph and load the models that are on disk, while the user types."""

        def work() -> None:
            with suppress(TellapartError):
                self._made_workspace().replace(offline=True, chroma_url=None, langsmith=False).warm_up()

        if self._warming is None:
            self._warming = threading.Thread(target=work, name="warm-up", daemon=True)
            self._warming.start()

    @property
    def is_warming_up(self) -> bool:
        return bool(self._warming and self._warming.is_alive())

    @property
    def workspace(self) -> "Workspace":
        if self._warming and self.is_warming_up:
            with self.out.status("Loading the models ..."):
                self._warming.join()
        return self._made_workspace()

    @property
    def narrator(self) -> Any:
        from ..terminal.narration import Narrator

        self._narrator = self._narrator or Narrator(self.out)
        return self._narrator

    def change(self, **changes: Any) -> None:
        """Names are checked now, so that a slip shows at once. A paused run keeps the settings that it began with."""
        from ...graphs.runs.spec import check_names

        if "home" in changes:
            raise InputError("The home cannot change here. Leave, and set TELLAPART_HOME.")
        workspace = self.workspace.replace(**changes)
        check_names(workspace.resources)
        if self.settings.offline and not workspace.settings.offline and self.texts:
            self.set_texts({})
            self.note("A and B were cleared, so that nothing from offline work is searched for.", "yellow")
        self.settings, self._workspace = workspace.settings, workspace
        self.source_named |= "source" in changes

    def set_texts(self, texts: dict[str, Given], *, is_example: bool = False) -> None:
        if self.runner:
            self.note(f"Run {self.runner.run.id} stays paused. /resume picks it up.")
        self.texts, self.is_example, self.runner, self.results = texts, is_example, None, []

    def start(self) -> "Runner":
        from ..workflows import examples

        if missing := [side for side in "ab" if side not in self.texts]:
            raise InputError(f"Text {missing[0].upper()} is not set. Use /{missing[0]}, or try /example.")
        changes: dict[str, Any] = {"corpus": (*self.settings.corpus, examples.NOTES)} if self.is_example else {}
        if any(given.confidential for given in self.texts.values()) and not self.source_named:
            self.note("A draft is confidential, so nothing outside is searched. /source arxiv allows it.")
            changes["source"] = ()
        return self.workspace.replace(**changes).start(self.texts["a"].text, self.texts["b"].text, self.narrator)

    def drive(self, runner: "Runner", *, one_node: bool = False) -> None:
        """Go on until the verdict, a pause, or Ctrl-C."""
        self.runner, result = runner, None
        try:
            while True:
                query = self._approval(waiting) if (waiting := runner.waiting_query) else None
                self.narrator.restart_clock()
                result = runner.advance(one_node=one_node, query=query)
                if result or not runner.waiting_query:
                    break
        except KeyboardInterrupt:
            self.out.print()
            self.note(
                "Stopped. /run carries on, /step goes a node at a time, /judge asks for the verdict now.", "yellow"
            )
            return
        except InputError:
            self.runner = None
            raise
        if result:
            self._conclude(result)
        else:
            self.note(f"Next: {runner.state['next']}. /step, /run, or steer (/help).")

    @property
    def last(self) -> "Result":
        if not self.results:
            raise InputError("There is no verdict yet. Use /run first.")
        return self.results[-1]

    def _approval(self, waiting: dict[str, str]) -> str:
        query, source = waiting["query"], waiting["source"]
        self.note(f"Send “{query}” to {source}? Enter sends it. Edit it, or clear it to skip.", "bold")
        reply = self.reader.read("query> ", default=query)
        return approved(reply, query, blank=not self.reader.interactive)

    def _conclude(self, result: "Result") -> None:
        from ..terminal.narration import show_result, side_by_side

        if result.error:
            self.failed = True
            self.note(f"Error: {result.error} /run tries again.", "red")
            return
        self.runner = None
        self.results.append(result)
        self.out.print()
        self.out.print(show_result(result))
        if len(self.results) > 1:
            self.out.print()
            self.out.print(side_by_side(self.results[-2:]))
        else:
            self.note("Ask about it in plain words, or try /trace, /influence, or another /strategy and /run.")

    def _made_workspace(self) -> "Workspace":
        from ..workspace import Workspace

        self._workspace = self._workspace or Workspace(self.settings)
        return self._workspace
