"""Forking a finished run. A replay is a rerun on the cache, so it pays only for the calls that a change touches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...tools.errors import InputError
from ...tools.models.names import server_name
from ..schema.events import Assessed, Decided, Event, Started, Steered, of_kind, result_of
from ..schema.records import Steer
from ..schema.settings import MACHINE_SETTINGS, Settings
from .spec import new_run_id, prepare
from ...tools.literature.catalogue import CORPUS
from ..schema.records import ROLES
from ..context.resources import Resources


@dataclass(frozen=True)
class Influence:
    """`shift` is how far this piece moved p_same: the run's value, less the value without it."""

    evidence: str
    text: str
    p_without: float | None
    verdict_without: str | None
    shift: float | None


def evidence_of(events: Sequence[Event]) -> dict[str, str]:
    """The questions that the judge saw and the passages that stood accepted, by id."""
    result = result_of(events)
    questions = {question["id"]: question["text"] for question in result.questions} if result else {}
    passages = {event.passage["id"]: event.passage for event in of_kind(events, Assessed)}
    return questions | {name: p["text"] for name, p in passages.items() if p["accepted"] and p["question"] in questions}


def fork(
    events: Sequence[Event],
    machine: Settings,
    resources: Resources,
    without: Sequence[str] = (),
    answers: Mapping[str, str] | None = None,
    changes: Mapping[str, Any] | None = None,
    question: str | None = None,
) -> Started:
    """The start of a replay.

    Edited evidence keeps the run's path and judges again; other settings take their own path.
    """
    (original,) = of_kind(events, Started)
    result = result_of(events)
    if result is None or result.status == "failed":
        raise InputError(
            f"Run {original.run} has no verdict to replay. Finish it with `tellapart resume {original.run}`."
        )
    steers = [event.steer for event in of_kind(events, Steered)]
    started = original.model_dump(exclude={"at"}) | {"run": new_run_id(), "parent": original.run, "timed": False}
    if changes:
        started |= _changed(original, machine, resources, changes)
        steers = [steer for steer in steers if steer["kind"] != "query"]  # approval was for the queries of that run
    known = evidence_of(events)
    last = of_kind(events, Decided)[-1].step - 1
    edits = [("reject" if name.startswith("p") else "drop", name, "") for name in without]
    edits += [("correct", name, text) for name, text in (answers or {}).items()]
    for kind, name, text in edits:
        if name not in known or (kind == "correct" and name.startswith("p")):
            raise InputError(
                f"Run {original.run} has no such evidence as {name!r}. It has: {', '.join(known) or 'none'}."
            )
        steers.append(Steer(kind=kind, target=name, text=text, at=last))  # pyright: ignore[reportArgumentType]
    if question:
        steers.append(Steer(kind="ask", target="", text=question, at=last))
    if edits or question:
        steers.append(Steer(kind="judge", target="", text="", at=last))
    return Started.model_validate(started | {"steers": steers})


def _changed(original: Started, machine: Settings, resources: Resources, changes: Mapping[str, Any]) -> dict[str, Any]:
    if original.settings["offline"] and changes.get("offline") is False:
        raise InputError("That run was offline, so its replays are too. Start a new run to search outside.")
    local = machine.model_dump(include=set(MACHINE_SETTINGS))
    settings = Settings.of(
        {**original.settings, **local, **changes, "offline": original.settings["offline"] or machine.offline}
    )
    if original.imported:  # a bundle may not choose a server to call or a module to import
        outside = {name for role in ROLES if server_name(name := settings.model_for(role))}
        outside |= {name for name in (settings.strategy, *settings.source) if ":" in name}
        if unnamed := sorted(name for name in outside if name not in str(list(changes.values()))):
            raise InputError(f"That run came in a bundle and uses {unnamed[0]}. Name that yourself to allow it.")
    # The original's corpus and prompt folder may be elsewhere or gone. Its pins and prompts stand unless replaced.
    kept = {name: None if name == "prompts" else () for name in ("prompts", "corpus") if name not in changes}
    fresh = prepare(settings.replace(**kept), resources, may_substitute=False)
    corpora = {name: pin for name, pin in original.pins.items() if name.startswith(CORPUS) and "corpus" in kept}
    update = {
        "settings": fresh.settings | {name: original.settings[name] for name in kept},
        "pins": fresh.pins | corpora,
        "calibration": fresh.calibration,
        "lessons": fresh.lessons,
        "imported": False,
    }
    return update | ({} if "prompts" in kept else {"prompts": fresh.prompts, "prompts_digest": fresh.prompts_digest})
