"""Forking a finished run. A replay is a rerun on the cache, so it pays only for the calls that a change touches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...tools.errors import InputError
from ...tools.literature.catalogue import CORPUS
from ...tools.models.names import server_name
from ..context.resources import Resources
from ..nodes.steering import read_finding
from ..schema.events import Assessed, Decided, Event, Settled, Started, Steered, of_kind, result_of, start_of
from ..schema.records import ROLES, Steer, SteerKind
from ..schema.result import CUT_SHORT, Result
from ..schema.settings import MODEL_SETTINGS, Settings
from .launcher import open_run, upgraded
from .runner import run_to_end
from .spec import new_run_id, prepare


@dataclass(frozen=True)
class WhatIf:
    """Edited evidence keeps the run's path and judges again. Other settings take their own path."""

    without: Sequence[str] = ()
    answers: Mapping[str, str] = field(default_factory=dict)  # to questions; for a point, the user's finding
    question: str | None = None
    changes: Mapping[str, object] = field(default_factory=dict)  # to the settings


@dataclass(frozen=True)
class Influence:
    """`shift` is how far this piece moved p_same: the run's value, less the value without it."""

    evidence: str
    text: str
    p_without: float | None
    verdict_without: str | None
    shift: float | None


def evidence_of(events: Sequence[Event]) -> dict[str, str]:
    """By id: the questions that the judge saw, the passages that stood accepted, and the points settled outright."""
    result = result_of(events)
    evidence = {question["id"]: question["text"] for question in result.questions} if result else {}
    passages = {event.passage["id"]: event.passage for event in of_kind(events, Assessed)}
    for name, passage in passages.items():
        if passage["accepted"] and passage["question"] in evidence:
            evidence[name] = passage["text"]
    settlements = {event.settlement["id"]: event.settlement for event in of_kind(events, Settled)}
    for name, settlement in settlements.items():
        if (ruling := settlement["ruling"]) and not settlement["question"]:
            evidence[name] = settlement["note"] or f"Settled as {ruling['finding']} by the {ruling['settled_by']}"
    return evidence


def fork(events: Sequence[Event], machine: Resources, what_if: WhatIf) -> Started:
    """The start of a replay."""
    result = finished_result(events)
    taken = [event.steer for event in of_kind(events, Steered)]
    if what_if.changes:
        taken = [steer for steer in taken if steer["kind"] != "query"]  # approval was for the queries of that run
    edits = _edits(events, result, what_if)
    original = upgraded(start_of(events).model_copy(update={"steers": taken + edits}))
    started = original.model_dump(exclude={"at"}) | {"run": new_run_id(), "parent": original.run, "timed": False}
    if edits and result.status == "truncated" and CUT_SHORT not in original.notes:
        started["notes"] = [*original.notes, CUT_SHORT]
    if what_if.changes:
        started |= _changed(original, machine, what_if.changes)
    return Started.model_validate(started)


def influence(events: Sequence[Event], machine: Resources) -> list[Influence]:
    """Judge again with each piece of evidence left out. The forks are not stored; what they compute is the run's."""
    original = finished_result(events)
    found = []
    for evidence, text in evidence_of(events).items():
        started = fork(events, machine, WhatIf(without=[evidence])).model_copy(update={"run": original.run})
        result = run_to_end(open_run(started, machine))
        shift = None if result.p_same is None else round((original.p_same or 0) - result.p_same, 4)
        found.append(Influence(evidence, text, result.p_same, result.verdict, shift))
    return found


def finished_result(events: Sequence[Event]) -> Result:
    result = result_of(events)
    if result is None or result.status == "failed":
        run = start_of(events).run
        raise InputError(f"Run {run} has no verdict yet. Finish it with `tellapart resume {run}`.")
    return result


def _edits(events: Sequence[Event], result: Result, what_if: WhatIf) -> list[Steer]:
    """They are due just before the run's last decision, and the verdict follows at once."""
    known = evidence_of(events)
    points = {point["id"]: point for point in result.points}
    edits: list[tuple[SteerKind, str, str]] = []
    for name in what_if.without:
        _check_known(name, list(known), result)
        edits.append(("reject" if name.startswith("p") else "drop", name, ""))
    for name, text in what_if.answers.items():
        _check_known(name, [*(one for one in known if one.startswith("q")), *points], result)
        if name in points:
            read_finding(text)
        edits.append(("correct", name, text))
    if what_if.question:
        edits.append(("ask", "", what_if.question))
    if edits:
        edits.append(("judge", "", ""))
    last = of_kind(events, Decided)[-1].step - 1
    steers = [Steer(kind=kind, target=target, text=text, at=last) for kind, target, text in edits]
    for steer in steers:
        if steer["target"] in points:
            steer["point"] = points[steer["target"]]
    return steers


def _check_known(name: str, known: Sequence[str], result: Result) -> None:
    if name not in known:
        raise InputError(f"Run {result.run} has no such evidence as {name!r}. It has: {', '.join(known) or 'none'}.")


def _changed(original: Started, machine: Resources, changes: Mapping[str, object]) -> dict[str, object]:
    if original.settings["offline"] and changes.get("offline") is False:
        raise InputError("That run was offline, so its replays are too. Start a new run to search outside.")
    offline = original.settings["offline"] or machine.settings.offline or changes.get("offline", False)
    settings = Settings.of({**original.settings, **machine.settings.of_this_machine(), **changes, "offline": offline})
    if original.imported:
        _check_named(settings, changes)

    # The original's corpus and prompt folder may be elsewhere or gone. Its pins and prompts stand unless replaced.
    kept = {name: unset for name, unset in {"prompts": None, "corpus": ()}.items() if name not in changes}
    fresh = prepare(machine.with_settings(settings.replace(**kept)), may_substitute=False)
    corpora = {name: pin for name, pin in original.pins.items() if name.startswith(CORPUS) and "corpus" in kept}
    update = fresh.model_dump(include={"calibration", "lessons", "planning", "skills"})
    update["settings"] = fresh.settings | {name: original.settings[name] for name in kept}
    update["pins"] = fresh.pins | corpora
    update["imported"] = False
    if "prompts" not in kept:
        update |= fresh.model_dump(include={"prompts", "prompts_digest"})
    return update


def _check_named(settings: Settings, changes: Mapping[str, object]) -> None:
    """A bundle may not choose a server to call or a module to import."""
    servers = {name for name in map(settings.model_for, ROLES) if server_name(name)}
    modules = {name for name in (settings.strategy, *settings.source) if ":" in name}
    named = {getattr(settings, setting) for setting in (*MODEL_SETTINGS, "strategy") if setting in changes}
    if "source" in changes:
        named.update(settings.source)
    if unnamed := sorted((servers | modules) - named):
        raise InputError(f"That run came in a bundle and uses {unnamed[0]}. Name that yourself to allow it.")
