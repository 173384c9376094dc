"""What users rely on: public names and flags stay, stored data opens, and the docs match the product."""

import inspect
import json
import shutil
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import click
import pytest
import tellapart.agent as api
from support import KETTLE, ROOT
from tellapart.agent.cli.root import cli as root
from tellapart.agent.repl.commands import COMMANDS
from tellapart.agent.repl.prompt import CHOICES
from tellapart.graphs.schema.lessons import load_experience
from tellapart.graphs.schema.settings import Settings
from tellapart.graphs.strategies import STRATEGIES
from tellapart.tools.checker.calibration import load_calibration

FIXTURES = ROOT / "tests" / "fixtures"


def flags(command, name):
    yield name
    yield from (
        f"{name} {flag}" for option in command.params if isinstance(option, click.Option) for flag in option.opts
    )
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from flags(command.get_command(context, child), f"{name} {child}")


def surface():
    names = {*flags(root, "tellapart"), *COMMANDS, *(f"setting {name}" for name in Settings.model_fields)}
    names |= {f"strategy {name}" for name in STRATEGIES} | {f"Result.{name}" for name in api.Result.model_fields}
    public = {name: getattr(api, name) for name in api.__all__}
    public |= {f"Agent.{name}": getattr(api.Agent, name) for name in vars(api.Agent) if not name.startswith("_")}
    for name, thing in public.items():
        plain = name in ("Result", "Source") or name.endswith("Error")
        names |= {name, *(() if plain else (f"{name}({argument})" for argument in inspect.signature(thing).parameters))}
    return names


def test_no_public_name_or_flag_disappears():
    """Add new names to the list. Never remove one."""
    listed = set((FIXTURES / "public.txt").read_text().splitlines())
    assert listed - surface() == set(), "these are gone"
    assert surface() - listed == set(), "add these to tests/fixtures/public.txt"


def test_the_docs_list_the_public_surface():
    reference = subprocess.run(
        [sys.executable, ROOT / ".ci" / "commands.py"], capture_output=True, text=True, check=True
    )
    assert reference.stdout == (ROOT / "docs" / "commands.md").read_text(), "run `make docs`"
    manual = " ".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    assert [
        name for name in (*api.__all__, *Settings.model_fields, *STRATEGIES, *COMMANDS) if f"`{name}" not in manual
    ] == []
    assert CHOICES["/strategy"] == list(STRATEGIES)


@pytest.mark.slow
def test_what_format_1_stored_still_opens(cli):
    with tarfile.open(FIXTURES / "format-1.tar.gz") as archive:
        archive.extractall(filter="data")
    expected = json.loads(Path("expected.json").read_text())
    assert cli("trace", expected["run"], "--json").json["result"].items() >= expected.items()
    assert cli("replay", expected["run"], "--json").json["verdict"] == expected["verdict"]
    (paused,) = cli("runs", "--status", "paused", "--json").json
    assert cli("resume", paused["run"], "--json").json["steps"] == ["compare", "judge"]
    assert cli("patents", "show", "9000001", "--json").json["abstract"] == KETTLE
    assert cli("report", "sweep", "--json").json["scores"][0]["n"] == 4
    assert cli("pairs", "stats", "pairs.parquet", "--json").json["pairs"] == 2
    assert cli("memory", "--json").json[0]["query"] == "florbic gate"
    assert [lesson.action for lessons in load_experience(Path("home")).planners.values() for lesson in lessons] != []
    assert load_calibration(Path("home"), "minilm", Settings().checker).undecided == (0.3, 0.7)
    shutil.rmtree("home")
    assert expected["run"] in cli("bundle", "import", "bundle.gz").out


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("runs", ["runs"]),
        ("memory", ["memory"]),
        ("cache", ["trace", "last"]),
        ("patents", ["patents", "show", "9000001"]),
    ],
)
def test_a_store_from_a_newer_version_is_refused(cli, home, name, command):
    home.mkdir()
    with closing(sqlite3.connect(home / f"{name}.sqlite")) as store:
        store.execute("PRAGMA user_version = 99")
    assert "Upgrade tellapart" in cli(*command, status=1).err
