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
from support import FLORBIC, KETTLE, ROOT
from tellapart.agent.cli.root import cli as root
from tellapart.agent.repl.commands import COMMANDS
from tellapart.agent.repl.prompt import CHOICES
from tellapart.graphs.schema.lessons import load_experience
from tellapart.graphs.schema.settings import Settings
from tellapart.graphs.schema.skill import own_skills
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


@pytest.mark.slow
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


def unpack(version):
    """Into the working folder, where its home is the tests' home. Gives what its finished run came to."""
    with tarfile.open(FIXTURES / f"format-{version}.tar.gz") as archive:
        archive.extractall(filter="data")
    return json.loads(Path("expected.json").read_text())


@pytest.mark.parametrize("version", [1, 2])
def test_stored_runs_open_and_a_paused_one_finishes(cli, fake_model, version):
    expected = unpack(version)
    assert cli("trace", expected["run"], "--json").json["result"].items() >= expected.items()
    (paused,) = cli("runs", "--status", "paused", "--json").json
    resumed = cli("resume", paused["run"], "--json").json
    assert resumed["steps"] == ["compare", "judge"]
    assert any("earlier tellapart" in warning for warning in resumed["warnings"]) == (version == 1)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_bundle_opens(cli, version):
    expected = unpack(version)
    shutil.rmtree("home")
    assert expected["run"] in cli("bundle", "import", "bundle.gz").out
    assert cli("trace", expected["run"], "--json").json["result"].items() >= expected.items()


@pytest.mark.slow
def test_a_run_of_format_1_replays_and_says_that_it_starts_again(cli):
    expected = unpack(1)
    again = cli("replay", expected["run"], "--json").json
    assert again["verdict"] == expected["verdict"]
    assert any("earlier tellapart" in warning for warning in again["warnings"])


def test_all_else_of_format_1_opens(cli, home):
    unpack(1)
    assert cli("patents", "show", "9000001", "--json").json["abstract"] == KETTLE
    assert cli("report", "sweep", "--json").json["scores"][0]["n"] == 4
    assert cli("pairs", "stats", "pairs.parquet", "--json").json["pairs"] == 2
    assert cli("memory", "--json").json[0]["query"] == "florbic gate"
    assert any(load_experience(home).planners.values())
    assert load_calibration(home, "minilm", Settings().checker).undecided == (0.3, 0.7)


def test_all_else_of_format_2_opens(cli, home):
    unpack(2)
    assert cli("report", "sweep", "--json").json["scores"][0]["n"] == 2
    assert [skill.trust for skill in own_skills(home).models.values()] == [1.0]
    assert load_calibration(home, "minilm", Settings().checker).command == "tellapart calibrate examples.jsonl"


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("runs", ["runs"]),
        ("memory", ["memory"]),
        ("cache", ["judge", KETTLE, FLORBIC, "--strategy", "checker"]),
        ("patents", ["patents", "show", "9000001"]),
    ],
)
def test_a_store_from_a_newer_version_is_refused(cli, home, name, command):
    home.mkdir()
    with closing(sqlite3.connect(home / f"{name}.sqlite")) as store:
        store.execute("PRAGMA user_version = 99")
    assert "Upgrade tellapart" in cli(*command, status=1).err
