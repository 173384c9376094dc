"""Prints docs/commands.md from the real `--help`. `make docs` runs it, and a test fails when that page is stale."""

from collections.abc import Iterator
from copy import copy

import click
from tellapart.agent.cli.flags import GROUPS, SettingOption
from tellapart.agent.cli.root import cli

FLAG_COUNT = sum(map(len, GROUPS.values()))


def sections(command: click.Command, name: str) -> Iterator[str]:
    """The settings' flags are described once, under `tellapart` itself."""
    settings = [option for option in command.params if isinstance(option, SettingOption) and command is not cli]
    shown = copy(command)
    shown.params = [option for option in command.params if option not in settings]
    context = click.Context(shown, info_name=name, terminal_width=110)
    section = f"## {name}\n\n```text\n{shown.get_help(context)}\n```\n"
    if len(settings) == FLAG_COUNT:
        section += "\nSettings' flags: all of them.\n"
    elif settings:
        section += "\nSettings' flags: " + ", ".join(f"`{option.opts[0]}`" for option in settings) + ".\n"
    yield section
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            if found := command.get_command(context, child):
                yield from sections(found, f"{name} {child}")


print("# Commands\n\nMade from `--help` by `make docs`. The flags of `tellapart` itself are the settings' flags.\n")
print("\n".join(sections(cli, "tellapart")), end="")
