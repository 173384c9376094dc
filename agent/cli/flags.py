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


_MODEL_HELP = (
    "The language model: default (Qwen3-4B), small, starter, a .gguf file, hf:owner/repo/file.gguf, "
    "openai:NAME[@URL] or ollama:NAME."
)
_PLANNING_HELP = (
    "tools: the model sees the whole case and calls tools. points: it is shown one difference at a time. "
    "Unless set, small local models get points."
)
_STRATEGY_HELP = (
    "How to reach a verdict: agent (default), agent-pure (no checker), research (always searches), checker (no "
    "language model), or a method of the paper: baseline, questions, self-talk, science, placebo, cot, cot-few-shot."
)
_EMBEDDER_HELP = "The embedding model: minilm (default), specter2, paecter, a Hugging Face repository or a folder."
GROUPS = {
    "Models": [
        Flag("model", "MODEL", _MODEL_HELP),
        Flag("planner", "MODEL", "Another model to decide what to do next."),
        Flag("questioner", "MODEL", "Another model to write questions and search queries."),
        Flag("answerer", "MODEL", "Another model to read passages and answer the questions."),
        Flag("judge-model", "MODEL", "Another model to give the verdict."),
        Flag("planning", "tools|points", _PLANNING_HELP),
        Flag("context", "TOKENS", "The size of the model's context window. Default: 8192."),
        Flag("temperature", "0..2", "The sampling temperature. Default: 0.7."),
        Flag("seed", "N", "The seed of all sampling. Default: 0."),
        Flag("no-cache", None, "Ask the model again, even what it has been asked before."),
        Flag("threads", "N", "CPU threads for local models. Unless set, it follows the number of cores."),
    ],
    "Strategy": [
        Flag("strategy", "NAME", _STRATEGY_HELP),
        Flag("no-rule", None, "Ask the model even when nothing that it could learn would change the verdict."),
        Flag("no-memory", None, "Do not reuse earlier runs' queries and answers, or keep this run's."),
        Flag("prompts", "DIR", "A folder of .txt prompts. Each replaces the built-in one of the same name."),
        Flag("k", "1..6", "For the paper's methods: answered questions shown for each patent. Default: 6."),
        Flag("framing", "same|different", "For the paper's methods: ask if the patents are the same, or different."),
    ],
    "Literature": [
        Flag("source", "NAMES", "Where to search: arxiv (default), scholar, arxiv,scholar, a plug-in, or none."),
        Flag("corpus", "PATH", "Also search your own papers: a folder, or JSON Lines. Repeatable.", repeatable=True),
        Flag("before", "DATE", "Use only what was published before this date, such as 2019-06-30."),
        Flag("offline", None, "Use only local papers and caches. Nothing leaves this machine."),
        Flag("approve", None, "Ask before each search query leaves this machine."),
        Flag("embedder", "NAME", _EMBEDDER_HELP),
        Flag("chroma-url", "URL", "Index papers in this Chroma server, such as http://localhost:8000."),
    ],
    "Budgets": [
        Flag("max-steps", "N", "Actions that the agent may take before it must judge. Default: 16."),
        Flag("max-questions", "N", "Questions that it may ask, reworded ones included. Default: 3."),
        Flag("max-searches", "N", "Searches that it may make. Default: 4."),
        Flag("max-tokens", "N", "Prompt and output tokens, cached ones included. Default: 200000."),
        Flag("max-seconds", "SECONDS", "Working time. Sweeps and replays have no such limit. Default: 600."),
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
