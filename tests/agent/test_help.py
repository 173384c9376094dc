"""What `--help` says of each flag."""

import re

import click
import pytest
from support import ROOT
from tellapart.agent.cli.flags import GROUPS, GroupedHelp, SettingOption
from tellapart.agent.cli.root import cli
from tellapart.graphs.schema.settings import Settings
from tellapart.graphs.strategies import STRATEGIES

FLAGS = {flag.name: flag for group in GROUPS.values() for flag in group}
NOT_OUR_FLAGS = {"--no-warmup", "--nthreads", "--option"}  # llama-bench's, Dask's, and a placeholder


def commands(command):
    yield command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name))


COMMANDS = list(commands(cli))
each_command = pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)


@each_command
def test_a_flag_names_its_kind_of_value(command):
    for option in command.params:
        if isinstance(option, click.Option) and not option.is_flag:
            assert option.metavar or isinstance(option.type, click.Choice), option.opts


@each_command
def test_the_settings_flags_are_grouped(command):
    if any(isinstance(option, SettingOption) for option in command.params):
        assert isinstance(command, GroupedHelp)


def test_a_stated_default_is_the_settings_own():
    for flag in FLAGS.values():
        if stated := re.search(r"Default: (.+)\.$", flag.help):
            assert float(stated[1]) == Settings.model_fields[flag.name.replace("-", "_")].default, flag.name


def test_every_strategy_is_named():
    assert set(STRATEGIES) <= set(re.findall(r"[\w-]+", FLAGS["strategy"].help))


def test_every_flag_that_a_message_names_exists():
    flags = {name for command in COMMANDS for option in command.params for name in option.opts + option.secondary_opts}
    sources = [path for package in ("agent", "evals", "graphs", "tools") for path in (ROOT / package).rglob("*.py")]
    named = {flag for path in sources for flag in re.findall(r"(?<![\w-])--[a-z][a-z-]*", path.read_text("utf-8"))}
    assert named - flags - {"--help"} == NOT_OUR_FLAGS
