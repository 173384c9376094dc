"""Checking the input and pinning all that a run depends on, before any work is done."""

import secrets
from collections.abc import Mapping
from importlib.metadata import version

from ...tools.checker.calibration import load_calibration
from ...tools.checker.limits import refusal
from ...tools.checker.types import Side
from ...tools.errors import InputError
from ...tools.literature.corpus import corpus_files
from ...tools.models.base import Request
from ...tools.models.names import server_name
from ...tools.models.weights import best_available
from ...tools.text import clean, words
from ..context.prompts import RETIRED, Prompts, read_overrides
from ..context.resources import BUILT_IN_SOURCES, Resources
from ..context.run import RunContext
from ..context.toolbox import corpus_pins
from ..schema.events import FORMAT, RunSpec, Started
from ..schema.lessons import load_experience
from ..schema.records import ROLES, Document
from ..schema.settings import MACHINE_SETTINGS
from ..schema.skill import Planning, known_skill
from ..strategies import strategy_for

MAX_CHARACTERS = 200_000
_MEASURED_WITH = {"point", "exam", "standard"}  # with other wordings of these prompts, a model is tested again
_RESERVE = 700  # tokens for the instructions and the reply


def prepare(resources: Resources, *, may_substitute: bool = True) -> RunSpec:
    """Raises at once for an unknown name, a missing model or a missing corpus."""
    roles = strategy_for(resources.settings, resources.extensions.strategy).roles
    check_names(resources)
    corpora = corpus_pins(resources)
    prompts = read_overrides(resources.settings.prompts)
    notes = [f"The prompt {name}.txt is no longer used, so yours has no effect." for name in prompts if name in RETIRED]
    if may_substitute and resources.settings.model is None and "default" in map(resources.settings.model_for, roles):
        available = best_available(offline=resources.settings.offline)
        if available.warning:
            resources = resources.with_settings(resources.settings.replace(model=available.name))
            notes.append(available.warning)

    settings = resources.settings
    pins = {name: resources.fingerprint(name) for name in map(settings.model_for, roles)}
    planning: dict[str, Planning] = {name: resources.planning(name) for name in pins}
    measured = [] if _MEASURED_WITH & prompts.keys() else list(pins)
    skills = {name: known_skill(settings.home, name, pins[name], planning[name]) for name in measured}
    planner = pins[settings.model_for("planner")] if settings.experience and "planner" in roles else ""
    recorded = settings.model_dump(mode="json", exclude=set(MACHINE_SETTINGS))
    return RunSpec(
        format=FORMAT,
        settings=recorded | {"model": (settings.model or "default") if roles else None},
        pins=corpora | pins,
        prompts=prompts,
        prompts_digest=Prompts(prompts).digest,
        calibration=load_calibration(settings.home, settings.embedder, settings.checker).model_dump(mode="json"),
        version=version("tellapart"),
        notes=notes,
        lessons=load_experience(settings.home).planners.get(planner, []) if planner else [],
        planning=planning,
        skills={name: skill for name, skill in skills.items() if skill},
    )


def check_names(resources: Resources) -> None:
    settings = resources.settings
    for role in ROLES:
        server_name(settings.model_for(role))
    for name in settings.source:
        if name not in BUILT_IN_SOURCES:
            resources.plugin_source(name)
    for path in settings.corpus:
        corpus_files(path)


def start_event(
    spec: RunSpec, a: object, b: object, run: str | None = None, documents: Mapping[Side, Document] | None = None
) -> Started:
    notes = [note for document in (documents or {}).values() if (note := document.get("note"))]
    return Started(
        **dict(spec.model_copy(update={"notes": [*spec.notes, *dict.fromkeys(notes)]})),
        run=run or new_run_id(),
        a=checked_patent(a, "Text A"),
        b=checked_patent(b, "Text B"),
        documents=dict(documents or {}),
    )


def checked_patent(text: object, name: str) -> str:
    text = checked_text(text, name)
    if reason := refusal(text):
        raise InputError(f"{name} {reason}")
    return text


def checked_text(text: object, name: str) -> str:
    text = clean(text).strip() if isinstance(text, str) else ""
    if not words(text):
        raise InputError(f"{name} is empty. Give a patent's abstract or a claim.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"{name} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Give a part of it."
        )
    return text


def check_fit(run: RunContext) -> None:
    """Refuse texts that the judge cannot read whole. A token is at least a byte, so short ones need no model."""
    both = " ".join(run.texts.values())
    if "judge" not in run.strategy.roles or len(both.encode()) + _RESERVE <= run.settings.context:
        return
    model = run.resources.model(run.models.name("judge"))
    needed = model.count_tokens(Request((("user", both),))) + _RESERVE
    if needed > model.context:
        raise InputError(
            f"The two texts need {needed:,} tokens with their instructions, and the context holds {model.context:,}. "
            "Give abstracts or claims, raise --context if the model allows it, or use --strategy checker."
        )


def new_run_id() -> str:
    return secrets.token_hex(6)
