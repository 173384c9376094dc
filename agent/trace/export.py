"""A run as data: JSON, Mermaid, and where it parted from another."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from ...graphs.runs.replay import Influence
from ...graphs.schema import events as ev
from ..terminal.console import clip
from ..terminal.narration import Story
from .reasoning import Node, reasoning_graph
from .steps import Step, steps_of

FORMAT = 1

_NODE_FIELDS = ("id", "kind", "title", "text", "parents", "muted")
_UNSAFE_IN_MERMAID = re.compile(r"[^\w ,.?'·→-]")


@dataclass(frozen=True)
class Divergence:
    """`inputs` maps what differed at the start to its two values. `first` and `second` are what followed `shared`."""

    inputs: dict[str, list[object]]
    shared: list[str]
    first: list[str]
    second: list[str]


def as_json(events: Sequence[ev.Event], influence: Sequence[Influence] | None = None) -> dict[str, object]:
    result = ev.result_of(events)
    exported = {
        "format": FORMAT,
        "run": ev.start_of(events).run,
        "result": result.model_dump() if result else None,
        "steps": [_step_record(step, step.decision) for step in steps_of(events) if step.decision],
        "choosers": dict(Counter(decision.chooser for decision in ev.of_kind(events, ev.Decided))),
        "events": [event.model_dump(mode="json") for event in events],
        "nodes": [{name: getattr(node, name) for name in _NODE_FIELDS} for node in reasoning_graph(events)],
    }
    if influence is not None:
        exported["influence"] = [asdict(item) for item in influence]
    return exported


def as_mermaid(events: Sequence[ev.Event]) -> str:
    nodes = reasoning_graph(events)
    names = {node.id: f"n{number}" for number, node in enumerate(nodes)}
    lines = ["flowchart LR", "  classDef muted fill:#eee,stroke:#bbb,color:#777"]
    for node in nodes:
        style = ":::muted" if node.muted else ""
        arrow = "-.->" if node.muted else "-->"
        lines.append(f'  {names[node.id]}["{_mermaid_label(node)}"]{style}')
        lines += [f"  {names[parent]} {arrow} {names[node.id]}" for parent in node.parents]
    return "\n".join(lines)


def parting(first: Sequence[ev.Event], second: Sequence[ev.Event]) -> Divergence:
    before = _inputs(first)
    after = _inputs(second)
    differing = {name: [value, after.get(name)] for name, value in before.items() if value != after.get(name)}
    one = _happenings(first)
    other = _happenings(second)
    fork = 0
    while fork < min(len(one), len(other)) and one[fork] == other[fork]:
        fork += 1
    return Divergence(differing, one[:fork], one[fork:], other[fork:])


def _step_record(step: Step, decision: ev.Decided) -> dict[str, object]:
    return {
        "number": step.number,
        "action": decision.action,
        "chooser": decision.chooser,
        "reason": decision.reason,
        "call": decision.call,
        "reply": "\n".join(step.replies) or None,
        "point": step.point,
        "settled": [event.settlement["ruling"] for event in ev.of_kind(step.events, ev.Settled)],
    }


def _mermaid_label(node: Node) -> str:
    label = clip(f"{node.title} · {node.text}", 70)
    return _UNSAFE_IN_MERMAID.sub(lambda found: f"#{ord(found[0])};", label)


def _inputs(events: Sequence[ev.Event]) -> dict[str, object]:
    started = ev.start_of(events)
    return {"text A": started.a, "text B": started.b, **started.settings, "prompts": started.prompts_digest[:8]}


def _happenings(events: Sequence[ev.Event]) -> list[str]:
    """Without what differs between any two runs: ids, time, the model's test, and whether the cache answered."""
    story = Story()
    kept = [event for event in events if not isinstance(event, ev.Started | ev.Measured)]
    lines = [line for event in kept for line in story.lines(event.model_copy(update={"cached": False}))]
    return [f"{line.label} {line.body.plain}".strip() for line in lines]
