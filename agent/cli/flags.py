"""The flags that stand for settings, and a `--help` that lists them in groups."""

import functools
from collections.abc import Callable, Iterable
from typing import NamedTuple

import click

from ...tools.errors import InputError

Flags = dict[str, object]  # the settings that were given, by name
Callback = Callable[..., int | None]


class Flag(NamedTuple):
    """Without a `value`, it is a switch."""

    name: str
    value: str | None
    help: str
    repeatable: bool = False


_MODELS = "default, small, starter, a .gguf file, hf:owner/repo/file.gguf, openai:NAME[@URL] or ollama:NAME."
GROUPS = {
    "Models": [
        Flag("model", "MODEL", _MODELS),
        Flag("planner", "MODEL", "Another model for deciding what to do next."),
        Flag("questioner", "MODEL", "Another model for questions and queries."),
        Flag("answerer", "MODEL", "Another model for passages and answers."),
        Flag("judge-model", "MODEL", "Another model for the verdict."),
        Flag("planning", "tools|points", "The model calls tools, or is shown a point at a time. Unset: by its size."),
        Flag("context", "TOKENS", "The context window."),
        Flag("temperature", "0..2", "For sampled text."),
        Flag("seed", "N", "Seeds all sampling."),
        Flag("no-cache", None, "Ask the model again, even what it has been asked before."),
        Flag("threads", "N", "CPU threads for local models."),
    ],
    "Strategy": [
        Flag("strategy", "NAME", "agent (default), agent-pure, research, checker, or one of the paper's arms."),
        Flag("no-rule", None, "Ask the model even where no knowledge could change the verdict."),
        Flag("no-memory", None, "Neither reuse nor remember queries and answers."),
        Flag("prompts", "DIR", "Prompts that replace ours by name."),
        Flag("k", "1..6", "Paper's arms: question-answer pairs for each patent."),
        Flag("framing", "same|different", "Paper's arms: which question the vote asks."),
    ],
    "Literature": [
        Flag("source", "NAMES", "arxiv (default), scholar, both with a comma, a plug-in, or none."),
        Flag("corpus", "PATH", "Local papers: JSON Lines, or a folder. Repeatable.", repeatable=True),
        Flag("before", "DATE", "Use only what was published before it, as in 2019-06-30."),
        Flag("offline", None, "Local sources and caches only. Nothing leaves this machine."),
        Flag("approve", None, "Ask before each outgoing query."),
        Flag("embedder", "NAME", "minilm (default), specter2, paecter, a repository or a folder."),
        Flag("chroma-url", "URL", "Use a Chroma server."),
    ],
    "Budgets": [
        Flag("max-steps", "N", "Actions before it must judge."),
        Flag("max-questions", "N", "Questions, refinements included."),
        Flag("max-searches", "N", "Searches."),
        Flag("max-tokens", "N", "Prompt and output tokens."),
        Flag("max-seconds", "SECONDS", "Working time."),
    ],
    "Other settings": [
        Flag("set", "NAME=VALUE", "Any setting; `doctor --settings` lists them. Repeatable.", repeatable=True),
    ],
}
MODELS = ("model", "planner", "questioner", "answerer", "judge-model")
RETRIEVAL = ("source", "before", "embedder", "chroma-url", "threads", "corpus", "offline", "set")

_SWITCHES = {
    "no_cache": {"cache": False},
    "no_rule": {"rule": False},
    "no_memory": {"memory": False},
    "approve": {"approve_queries": True},
}


class SettingOption(click.Option):
    @property
    def group(self) -> str:
        name = self.opts[0].removeprefix("--")
        return next(title for title, flags in GROUPS.items() if any(flag.name == name for flag in flags))


class GroupedHelp(click.Command):
    """Lists the command's own options, and then the settings' flags under their headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {title: [] for title in ("Options", *GROUPS)}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                sections[option.group if isinstance(option, SettingOption) else "Options"].append(record)
        for title, records in sections.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)


def settings_options(*only: str) -> Callable[[Callback], Callback]:
    """Add the settings' flags, or some of them. The command gets those that were given as `settings`."""
    flags = [flag for group in GROUPS.values() for flag in group if not only or flag.name in only]
    keys = [flag.name.replace("-", "_") for flag in flags]

    def decorate(command: Callback) -> Callback:
        @functools.wraps(command)
        def collect(*arguments: object, **values: object) -> int | None:
            given = {key: values.pop(key) for key in keys}
            return command(*arguments, settings=_as_settings(given), **values)

        decorated: Callback = collect
        for flag in reversed(flags):
            decorated = _option(flag)(decorated)
        return decorated

    return decorate


def assignments(items: Iterable[str]) -> dict[str, str]:
    values = {}
    for item in items:
        name, sign, value = item.partition("=")
        if not sign:
            raise InputError(f"{item!r} has no equals sign. Write it as NAME=VALUE.")
        values[name.strip()] = value
    return values


def _option(flag: Flag) -> Callable[[Callback], Callback]:
    return click.option(
        f"--{flag.name}",
        cls=SettingOption,
        metavar=flag.value,
        is_flag=flag.value is None,
        multiple=flag.repeatable,
        help=flag.help,
    )


def _as_settings(values: Flags) -> Flags:
    settings: Flags = {}
    for key, value in values.items():
        if value in (None, False, ()):
            continue
        if key == "set" and isinstance(value, tuple):
            settings |= {name.replace("-", "_"): text for name, text in assignments(value).items()}
        else:
            settings |= _SWITCHES.get(key, {key: value})
    return settings
