"""How every figure looks: the Okabe-Ito colours, which colour-blind readers can tell apart, and a marker for each."""

import base64
import io
import math
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "os^DvPX*"
GREY = "#777777"


class Style(TypedDict):
    color: str
    marker: str


def style(i: int) -> Style:
    return {"color": COLOURS[i % len(COLOURS)], "marker": MARKERS[i % len(MARKERS)]}


def panels(count: int, columns: int = 3, width: float = 4.4, height: float = 3.4) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure((width * columns, height * rows), layout="constrained")
    axes = [figure.add_subplot(rows, columns, i + 1) for i in range(count)]
    for axis in axes:
        axis.spines[["top", "right"]].set_visible(False)
        axis.grid(alpha=0.25)
        axis.set_axisbelow(True)
    return figure, axes


def literal(label: object) -> str:
    """A label that matplotlib will not read as mathematics."""
    return str(label).replace("$", r"\$")


def error_bars(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From (value, low, high) triples, the values and the lengths of their bars."""
    middle, low, high = np.array(values, float).reshape(-1, 3).T
    return middle, np.nan_to_num(np.array([middle - low, high - middle])).clip(0)


def forest(axis: Axes, labels: Sequence[str], values: np.ndarray, muted: Sequence[str] = ()) -> None:
    """A dot and an interval for each label, the first at the top."""
    middle, bars = error_bars(values)
    for i, label in enumerate(labels):
        axis.errorbar(middle[i], i, xerr=bars[:, [i]], fmt="o", capsize=3, color=GREY if label in muted else COLOURS[0])
    axis.set_yticks(range(len(labels)), [literal(label) for label in labels])
    axis.set_ylim(len(labels) - 0.5, -0.5)


def data_url(figure: Figure) -> str:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(buffer.getvalue()).decode()}"
