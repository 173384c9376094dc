"""Placing a reasoning graph: a column for each kind of node, and each node as level with its parents as it can be."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from .reasoning import CHECKER, COLUMNS, VERDICT, Node

WIDTH = 138  # of a box
_TALL = 62
_SHORT = 22  # a paper that was not used
_GAP = 30  # between columns
_SPACE = 8  # between the boxes of a column
_TOP = 30
_MARGIN = 2
_RESEARCH = ("question", "query", "paper", "passage", "answer")


@dataclass
class Box:
    node: Node
    x: float
    height: int
    y: float = 0

    @property
    def middle(self) -> float:
        return self.y + self.height / 2

    @property
    def bottom(self) -> float:
        return self.y + self.height


@dataclass(frozen=True)
class Edge:
    parent: Box
    child: Box

    @property
    def path(self) -> str:
        """For SVG."""
        parent = self.parent
        child = self.child
        if parent.x == child.x:  # a refinement, under its question
            return f"M{parent.x + 16},{parent.bottom}V{child.y}"
        bend = child.x - _GAP / 2
        return (
            f"M{parent.x + WIDTH},{parent.middle:.0f}H{child.x - _GAP}"
            f"C{bend},{parent.middle:.0f} {bend},{child.middle:.0f} {child.x},{child.middle:.0f}"
        )


@dataclass(frozen=True)
class Layout:
    boxes: list[Box]
    edges: list[Edge]
    headings: dict[str, int]  # where each column starts
    width: float
    height: float


def lay_out(nodes: Sequence[Node]) -> Layout:
    kinds = [kind for kind in COLUMNS if any(node.kind == kind for node in nodes)]
    columns = {kind: _MARGIN + place * (WIDTH + _GAP) for place, kind in enumerate(kinds)}
    boxes = {node.id: Box(node, columns[node.kind], _height(node)) for node in nodes}
    for kind in sorted(kinds, key=lambda kind: kind != "element"):  # the patents are centred on their elements
        column = [box for box in boxes.values() if box.node.kind == kind and box.node.id != CHECKER]
        _stack(column, {box.node.id: _wanted_level(box, boxes) for box in column})
    if CHECKER in boxes:
        _place_checker(boxes)
    return Layout(
        boxes=list(boxes.values()),
        edges=[Edge(boxes[name], box) for box in boxes.values() for name in box.node.parents],
        headings=columns,
        width=max(columns.values()) + WIDTH + _MARGIN,
        height=max(box.bottom for box in boxes.values()) + _SPACE,
    )


def _height(node: Node) -> int:
    return _SHORT if node.kind == "paper" and node.muted else _TALL


def _wanted_level(box: Box, boxes: dict[str, Box]) -> float:
    node = box.node
    if node.kind == "patent":
        elements = [other for other in boxes.values() if other.node.kind == "element" and node.id in other.node.parents]
        return fmean(element.middle for element in elements)
    parents = [boxes[name] for name in node.parents]
    if node.kind == "element" or not parents:
        return 0.0
    if parents[0].node.kind == node.kind:
        return _wanted_level(parents[0], boxes)
    return fmean(parent.middle for parent in parents)


def _stack(column: list[Box], wanted: dict[str, float]) -> None:
    """Siblings are centred on their parent, and pushed down where there is no room."""
    floor = _TOP
    for level in sorted(set(wanted.values())):
        siblings = [box for box in column if wanted[box.node.id] == level]
        height = sum(box.height + _SPACE for box in siblings) - _SPACE
        floor = max(floor, level - height / 2)
        for box in siblings:
            box.y = floor
            floor = box.bottom + _SPACE


def _place_checker(boxes: dict[str, Box]) -> None:
    """In a lane of its own under the research, so that its long edge crosses nothing."""
    checker = boxes[CHECKER]
    research = [box for box in boxes.values() if box.node.kind in _RESEARCH and box is not checker]
    lane = max((box.bottom + 2 * _SPACE for box in research), default=_TOP)
    checker.y = max(_wanted_level(checker, boxes) - _TALL / 2, lane)
    if verdict := boxes.get(VERDICT):
        verdict.y = _wanted_level(verdict, boxes) - _TALL / 2
