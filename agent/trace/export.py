"""A run as data: JSON, Mermaid, and where it parted from another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...graphs.schema import events as ev
from ...graphs.runs.replay import Influence
from ..terminal.console import clip
from ..terminal.narration import describe
from .reasoning import reasoning_graph

FORMAT = 1


@dataclass(frozen=True)
class Divergence:
    """`inputs` maps what differed at the start to its two values. `first` and `second` are what followed `shared`."""

    inputs: dict[str, list[Any]]
    shared: list[str]
    first: list[str]
    second: list[str]


def as_json(events: Sequence[ev.Event], influence: Sequence[Influence] | None = None) -> dict[str, Any]:
    result, fields = ev.result_of(events), ("id", "kind", "title", "text", "parents", "muted")
    return {
        "format": FORMAT,
        "run": ev.of_kind(events, ev.Started)[0].run,
        "result": result and result.model_dump(),
        "events": [event.model_dump(mode="json") for event in events],
        "nodes": [{name: getattr(node, name) for name in fields} for node in reasoning_graph(events)],
        **({} if influence is None else {"influence": [vars(item) for item in influence]}),
    }


def as_mermaid(events: Sequence[ev.Event]) -> str:
    nodes = reasoning_graph(events)
    names = {node.id: f"n{i}" for i, node in enumerate(nodes)}
    lines = ["flowchart LR", "  classDef muted fill:#eee,stroke:#bbb,color:#777"]
    for node in nodes:
        label = re.sub(r"[^\w ,.?'·→-]", lambda found: f"#{ord(found[0])};", clip(f"{node.title} · {node.text}", 70))
        style, arrow = (":::muted", "-.->") if node.muted else ("", "-->")
        lines.append(f'  {names[node.id]}["{label}"]{style}')
        lines += [f"  {names[parent]} {arrow} {names[node.id]}" for parent in node.parents]
    return "\n".join(lines)


def parting(first: Sequence[ev.Event], second: Sequence[ev.Event]) -> Divergence:
    before, after = _inputs(first), _inputs(second)
    differing = {name: [value, after.get(name)] for name, value in before.items() if value != after.get(name)}
    one, other = _steps(first), _steps(second)
    fork = next((i for i, (x, y) in enumerate(zip(one, other, strict=False)) if x != y), min(len(one), len(other)))
    return Divergence(differing, one[:fork], one[fork:], other[fork:])


def _inputs(events: Sequence[ev.Event]) -> dict[str, Any]:
    started = ev.of_kind(events, ev.Started)[0]
    settings = {name: value for name, value in started.settings.items() if name != "prompts"}
    return {"text A": started.a, "text B": started.b, "prompts": started.prompts_digest[:8]} | settings


def _steps(events: Sequence[ev.Event]) -> list[str]:
    """What happened, without what differs between any two runs: ids, time, and whether the cache answered."""
    steps = [event.model_copy(update={"cached": False}) for event in events if not isinstance(event, ev.Started)]
    return [f"{label} {line.plain}".strip() for event in steps for label, _, line in describe(event)]
