"""Every test has an empty home, and reaches only loopback servers. Only a `slow` one has real encoders."""

import json
import os
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import ROOT, program
from support.fakes import FakeEmbedder, FakeEntailer, FakeModel, FakeReranker
from support.servers import ArxivServer, ModelServer, ScholarServer, Server
from tellapart.agent.cli import main
from tellapart.agent.cli.options import errors
from tellapart.agent.workspace import Workspace
from tellapart.graphs.context import resources
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.models import pool

_QUICK = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("seeded", derandomize=True, max_examples=100, **_QUICK)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, and the processes that we interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def nowhere():
    """A server that has nothing: where arXiv and Scholar are for a test that asks for neither."""
    with Server() as server:
        yield server


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, nowhere):
    kept = ("TELLAPART_MODELS", "TELLAPART_THREADS")
    for name in list(os.environ):
        if name.startswith("TELLAPART_") and name not in kept:
            monkeypatch.delenv(name)
    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TELLAPART_ARXIV_URL", nowhere.url)
    monkeypatch.setenv("TELLAPART_SCHOLAR_URL", nowhere.url)
    monkeypatch.setenv("TELLAPART_SOURCE_INTERVAL", "0")
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def encoders(request, monkeypatch):
    """Only a test marked `slow` gets the real encoders."""
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr(resources, "Embedder", FakeEmbedder)
        monkeypatch.setattr(resources, "Entailer", FakeEntailer)
        monkeypatch.setattr(resources, "Reranker", FakeReranker)


@pytest.fixture
def arxiv(home, monkeypatch):
    with ArxivServer() as server:
        monkeypatch.setenv("TELLAPART_ARXIV_URL", server.url)
        yield server


@pytest.fixture
def scholar(home, monkeypatch):
    with ScholarServer() as server:
        monkeypatch.setenv("TELLAPART_SCHOLAR_URL", server.url)
        yield server


@pytest.fixture
def model():
    """The scripted model on a loopback server: for tests of HTTP, and for other processes."""
    with ModelServer() as server:
        yield server


@pytest.fixture
def fake_model(home, monkeypatch):
    """The scripted model in this process, standing in for any GGUF file."""
    fake = FakeModel()
    Path(fake.name).write_text("not a real model")
    monkeypatch.setattr(pool, "load_local", lambda *_: fake)
    return fake


@pytest.fixture
def workspace(model, arxiv):
    """Makes a workspace whose model is the scripted one, unless another is named."""
    return lambda **given: Workspace(Settings.load(**{"model": model.name, **given}))


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(monkeypatch, capsys, arxiv):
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
