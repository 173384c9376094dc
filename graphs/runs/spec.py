"""Checking the input and pinning all that a run depends on, before any work is done."""

import secrets
from importlib.metadata import version

from ...tools.errors import InputError, ModelUnavailable
from ...tools.literature.corpus import corpus_files
from ...tools.models.names import server_name
from ...tools.text import clean, words
from ...tools.checker.calibration import load_calibration
from ..schema.events import Started
from ..schema.lessons import load_experience
from ..context.prompts import Prompts, read_overrides
from ..schema.settings import MACHINE_SETTINGS, Settings
from ..strategies import strategy_for
from ..context.resources import BUILT_IN_SOURCES, Resources
from ..schema.records import ROLES
from ...tools.literature.catalogue import CORPUS

MAX_CHARACTERS = 200_000
_RESERVE = 700  # tokens for the instructions and the reply
FALLBACK = (
    "The default model (Qwen3-4B) cannot be had, so `starter` stands in. That small model has no skill as a judge: "
    "the verdict rests on the checker, and questions and answers will be rough. "
    "Run `tellapart models pull` when online."
)


def prepare(settings: Settings, resources: Resources, *, may_substitute: bool = True) -> Started:
    """A start event with no texts yet. Raises at once for an unknown name, a missing model or a missing corpus."""
    strategy, notes = strategy_for(settings), []
    with resources.guard(settings):
        check_names(settings, resources)
        pins = {name: resources.identity(settings, name) for name in (f"{CORPUS}{path}" for path in settings.corpus)}
        prompts = read_overrides(settings.prompts)
        if settings.model is None and may_substitute and "default" in map(settings.model_for, strategy.roles):
            try:
                resources.identity(settings, "default")
            except ModelUnavailable:
                settings = settings.replace(model="starter")
                notes.append(FALLBACK)
        pins |= {name: resources.identity(settings, name) for name in map(settings.model_for, strategy.roles)}
    planner = pins.get(settings.model_for("planner")) if settings.experience and "planner" in strategy.roles else None
    recorded = settings.model_dump(mode="json", exclude=set(MACHINE_SETTINGS))
    return Started(
        run="",
        a="",
        b="",
        settings=recorded | {"model": (settings.model or "default") if strategy.roles else None},
        pins=pins,
        prompts=prompts,
        prompts_digest=Prompts(prompts).digest,
        calibration=load_calibration(settings.home, settings.embedder, settings.checker).model_dump(mode="json"),
        version=version("tellapart"),
        notes=notes,
        lessons=load_experience(settings.home).planners.get(planner, []) if planner else [],
    )


def check_names(settings: Settings, resources: Resources) -> None:
    for role in ROLES:
        server_name(settings.model_for(role))
    for name in (name for name in settings.source if name not in BUILT_IN_SOURCES):
        resources.source(settings, name)
    for path in settings.corpus:
        corpus_files(path)


def with_texts(template: Started, a: str, b: str, run: str | None = None) -> Started:
    texts = {"a": checked_text(a, "Text A"), "b": checked_text(b, "Text B")}
    return Started(**{**template.model_dump(exclude={"at"}), **texts, "run": run or new_run_id()})


def checked_text(text: str, name: str) -> str:
    if not isinstance(text, str) or not words(text := clean(text).strip()):
        raise InputError(f"{name} is empty. Give a patent's abstract or a claim.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"{name} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Give a part of it."
        )
    return text


def check_fit(started: Started, settings: Settings, resources: Resources) -> None:
    """Refuse texts that the judge cannot read whole. A token is at least a byte, so short ones need no model."""
    both = f"{started.a} {started.b}"
    if "judge" not in strategy_for(settings).roles or len(both.encode()) + _RESERVE <= settings.context:
        return
    model = resources.model(settings, settings.model_for("judge"))
    if (needed := model.count_tokens([("user", both)]) + _RESERVE) > model.context:
        raise InputError(
            f"The two texts need {needed:,} tokens with their instructions, and the context holds {model.context:,}. "
            "Give abstracts or claims, raise --context if the model allows it, or use --strategy checker."
        )


def new_run_id() -> str:
    return secrets.token_hex(6)
