"""Prints docs/commands.md from the real `--help`. `make docs` runs it, and a test fails when that page is stale."""

from collections.abc import Iterator

import click
from tellapart.agent.cli import cli


def sections(command: click.Command, name: str, seen: set[str]) -> Iterator[str]:
    """An option that `tellapart` itself has is a setting's flag, and is described only there."""
    context = click.Context(command, info_name=name, terminal_width=110)
    settings = [option for option in command.params if option.opts[0] in seen and name != "tellapart"]
    every, command.params = command.params, [option for option in command.params if option not in settings]
    text, command.params = command.get_help(context), every
    flags = "all of them" if len(settings) == len(seen) else ", ".join(f"`{option.opts[0]}`" for option in settings)
    yield f"## {name}\n\n```text\n{text}\n```\n" + (f"\nSettings' flags: {flags}.\n" if settings else "")
    for child, found in getattr(command, "commands", {}).items():
        yield from sections(found, f"{name} {child}", seen)


flags = {option.opts[0] for option in cli.params} - {"--version"}
print("# Commands\n\nMade from `--help` by `make docs`. The flags of `tellapart` itself are the settings' flags.\n")
print("\n".join(sections(cli, "tellapart", flags)), end="")
