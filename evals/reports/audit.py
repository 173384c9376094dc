"""Comparing cells, and saying when a number does not mean what it seems to."""

import re

import numpy as np
import pandas as pd

from ...tools.text import counted
from .measures import TRIVIAL, Frame, balanced, by_cell, scored
from .statistics import bootstrap_weights, holm, interval, paired_test

_SHIFT = 0.05  # a smaller move toward "different" is not worth a remark


def comparisons(rows: Frame, against: str | None = None) -> Frame:
    """Each cell against a reference, on the pairs that both scored.

    The reference is `against`, else the closest baseline, else the first cell.
    """
    cells = {name: part for name, part in by_cell(scored(rows)) if name not in TRIVIAL}
    lines = []
    for name, part in cells.items():
        reference = against or _reference(name, cells)
        if reference == name or reference not in cells:
            continue
        both = part.merge(cells[reference], on="id", suffixes=("", "_2"))
        if len(both):
            lines.append({"cell": name, "against": reference, "n": len(both), **_compared(both)})
    frame = pd.DataFrame(lines)
    return frame.assign(p_holm=holm(frame["p"].tolist())) if lines else frame


def _reference(name: str, cells: dict[str, Frame]) -> str:
    baselines = [other for other, part in cells.items() if part["strategy"].iloc[0] == "baseline"]
    if not baselines:
        return next(iter(cells))
    words = set(re.split(r"[ /]", name))
    return max(baselines, key=lambda other: len(words & set(re.split(r"[ /]", other))))


def _compared(both: Frame) -> dict[str, object]:
    first, second, same = (both[name].to_numpy() for name in ("right", "right_2", "same"))
    test = paired_test(first, second, both["group"])
    shift = (both["p_same"] < 0.5).mean() - (both["p_same_2"] < 0.5).mean()
    weights = bootstrap_weights(both["group"])
    low, _ = interval(balanced(first, same, weights) - balanced(second, same, weights), both["group"].nunique())
    gained_by_shifting = test.difference > 0 and shift >= min(_SHIFT, test.difference)
    lost_on_same = not same.any() or first[same].mean() < second[same].mean()
    return {
        "gain": test.difference,
        "gain_low": test.low,
        "gain_high": test.high,
        "p": test.p,
        "test": test.method,
        "detectable": test.detectable,
        "shift_to_different": shift,
        "only_a_shift": bool(gained_by_shifting and lost_on_same and not low > 0),
    }


def audit(rows: Frame, compared: Frame, planned: int) -> list[str]:
    """`rows` includes the trivial judges. `planned` is how many rows of real cells there would be, were all run."""
    real, pairs, findings = rows[~rows["cell"].isin(TRIVIAL)], rows.drop_duplicates("id"), []
    if pairs["label"].nunique() == 1:
        label = pairs["label"].iloc[0]
        findings.append(
            f"This data set has one class only: every pair is labelled {label}. "
            f"A judge that always says {label} scores 100%, so accuracy here measures a leaning, not skill. "
            "`tellapart pairs make` adds the missing class."
        )
    if twins := int((pairs["identical"] & (pairs["label"] == "different")).sum()):
        findings.append(
            f"Identical texts are labelled different in {counted(twins, 'pair')}. No judge can tell those apart."
        )
    for line in compared[compared["only_a_shift"]].itertuples() if len(compared) else ():
        findings.append(
            f"The gain of {line.cell} over {line.against} ({line.gain:+.2f}) is only a shift toward answering "
            f"different ({line.shift_to_different:+.2f}): nothing shows that it tells the classes apart any better."
        )
    accuracy = scored(rows).groupby("cell", sort=False)["right"].mean()
    floor = accuracy.reindex(list(TRIVIAL)).max()
    if beaten := [name for name, value in accuracy.items() if name not in TRIVIAL and value <= floor]:
        listed = ", ".join(beaten[:8]) + (f" and {len(beaten) - 8} more" if len(beaten) > 8 else "")
        findings.append(f"No better than the better trivial judge ({floor:.2f}): {listed}.")
    apart = {
        "failed": real["status"] == "failed",
        "lacked evidence": real["degraded"],
        "ran out of budget": real["status"] == "truncated",
    }
    if told := [f"{counted(int(np.sum(which)), 'row')} {what}" for what, which in apart.items() if np.sum(which)]:
        findings.append(
            f"Left out of the scores: {'; '.join(told)}. Running the sweep again retries the first two kinds."
        )
    if errors := real["error"].dropna().tolist():
        findings.append(f"The first failure: {errors[0]}")
    if len(real) < planned or pairs["cosine"].isna().any():
        findings.append(
            f"The sweep is not finished: it has {len(real):,} of {planned:,} rows. The same command resumes it."
        )
    return findings
