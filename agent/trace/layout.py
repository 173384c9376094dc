"""Placing a reasoning graph: a column for each kind of node, and each node as level with its parents as it can be."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from .reasoning import COLUMNS, Node

WIDTH, GAP, TALL, SHORT, SPACE, TOP = 138, 30, 62, 22, 8, 30


@dataclass
class Box:
    node: Node
    x: float
    y: float
    height: int

    @property
    def middle(self) -> float:
        return self.y + self.height / 2


@dataclass(frozen=True)
class Layout:
    boxes: list[Box]
    edges: list[tuple[Box, Box, str]]  # with an SVG path
    headings: list[tuple[str, float]]
    width: float
    height: float


def lay_out(nodes: Sequence[Node]) -> Layout:
    kinds = [kind for kind in COLUMNS if any(node.kind == kind for node in nodes)]
    columns = {kind: 2 + i * (WIDTH + GAP) for i, kind in enumerate(kinds)}
    boxes = {n.id: Box(n, columns[n.kind], 0, SHORT if n.kind == "paper" and n.muted else TALL) for n in nodes}
    for kind in ("element", *(kind for kind in kinds if kind != "element")):
        column = [box for box in boxes.values() if box.node.kind == kind and box.node.id != "checker"]
        _stack(column, {box.node.id: _wanted(box, boxes) for box in column})
    if checker := boxes.get("checker"):  # in a lane of its own, so that its long edge crosses nothing
        research = [
            box.y + box.height for box in boxes.values() if box.node.kind in COLUMNS[2:-1] and box is not checker
        ]
        checker.y = max([_wanted(checker, boxes) - TALL / 2, *(bottom + 2 * SPACE for bottom in research)])
        if verdict := boxes.get("verdict"):
            verdict.y = _wanted(verdict, boxes) - TALL / 2
    edges = [(boxes[p], box, _path(boxes[p], box)) for box in boxes.values() for p in box.node.parents if p in boxes]
    height = max(box.y + box.height for box in boxes.values()) + SPACE
    return Layout(list(boxes.values()), edges, list(columns.items()), len(kinds) * (WIDTH + GAP) - GAP + 4, height)


def _wanted(box: Box, boxes: dict[str, Box]) -> float:
    if box.node.kind == "patent":
        return fmean(
            other.middle
            for other in boxes.values()
            if other.node.kind == "element" and box.node.id in other.node.parents
        )
    parents = [boxes[name] for name in box.node.parents if name in boxes]
    if box.node.kind == "element" or not parents:
        return 0.0
    return _wanted(parents[0], boxes) if parents[0].node.kind == box.node.kind else fmean(p.middle for p in parents)


def _stack(column: list[Box], wanted: dict[str, float]) -> None:
    """Siblings are centred on their parent, and pushed down where there is no room."""
    floor = TOP
    for level in sorted(set(wanted.values())):
        siblings = [box for box in column if wanted[box.node.id] == level]
        floor = max(floor, level - (sum(box.height + SPACE for box in siblings) - SPACE) / 2)
        for box in siblings:
            box.y, floor = floor, floor + box.height + SPACE


def _path(parent: Box, child: Box) -> str:
    if parent.x == child.x:  # a refinement, under its question
        return f"M{parent.x + 16},{parent.y + parent.height}V{child.y}"
    bend = child.x - GAP
    return (
        f"M{parent.x + WIDTH},{parent.middle:.0f}H{bend}"
        f"C{bend + GAP / 2},{parent.middle:.0f} {bend + GAP / 2},{child.middle:.0f} {child.x},{child.middle:.0f}"
    )
