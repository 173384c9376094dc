"""Every test has an empty home, and arXiv and Scholar are loopback servers."""

import json
import os
import signal
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from servers import ArxivServer, ScholarServer, ScriptedModel
from support import ROOT, program
from tellapart.agent.cli import main
from tellapart.agent.cli.options import errors
from tellapart.agent.desk import Desk
from tellapart.graphs.settings import Settings

_QUICK = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("seeded", derandomize=True, max_examples=100, **_QUICK)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, and the processes that we interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def _serving(kind):
    @pytest.fixture
    def fixture():
        server = kind()
        yield server
        server.stop()

    return fixture


arxiv, scholar, model = _serving(ArxivServer), _serving(ScholarServer), _serving(ScriptedModel)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, arxiv, scholar):
    for name in [
        name for name in os.environ if name.startswith("TELLAPART_") and name[10:] not in ("MODELS", "THREADS")
    ]:
        monkeypatch.delenv(name)
    variables = {"HOME": tmp_path / "home", "ARXIV_URL": arxiv.url, "SCHOLAR_URL": scholar.url, "SOURCE_INTERVAL": 0}
    for name, value in variables.items():
        monkeypatch.setenv(f"TELLAPART_{name}", str(value))
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def desk(model):
    """Makes a desk whose model is the scripted one, unless another is named."""
    return lambda **given: Desk(Settings.load(**{"model": model.name, **given}))


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs a command in this process, and checks its exit status."""

    def run(*arguments, status=0):
        errors.cache_clear()  # as in a new process: the REPL sends notes elsewhere
        monkeypatch.setattr(sys, "argv", ["tellapart", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        ran = Ran(stop.value.code, *capsys.readouterr())
        assert ran.status == status, ran.err
        return ran

    return run


@pytest.fixture
def browse():
    """Opens a page in headless Chromium, and fails the test on a console error or an outside request."""
    from playwright.sync_api import sync_playwright

    chromium, problems = program("chromium", "chromium-browser", "google-chrome"), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def open_page(path, **options):
            page = browser.new_page(**options)
            page.on("console", lambda message: message.type == "error" and problems.append(message.text))
            page.on("pageerror", lambda error: problems.append(str(error)))
            page.on("dialog", lambda dialog: problems.append(dialog.message) or dialog.dismiss())
            page.route("http*://**", lambda route: problems.append(route.request.url) or route.abort())
            page.goto(path.resolve().as_uri())
            return page

        yield open_page
        browser.close()
    assert problems == []
