"""Comparing cells, and saying when a number does not mean what it seems to."""

import re
from collections.abc import Iterator

import pandas as pd

from ...tools.text import counted
from .measures import SURE, TRIVIAL, balanced, by_cell, is_sure_and_wrong, joined, scored, without_trivial_judges
from .statistics import bootstrap_interval, holm, paired_test

_RECKLESS = 0.05  # the share of a cell's pairs on which it may be sure and wrong without a remark
_SHIFT = 0.05  # a smaller move toward "different" is not worth a remark


def comparisons(rows: pd.DataFrame, against: str | None = None) -> pd.DataFrame:
    """Each cell against a reference, on the pairs that both scored.

    The reference is `against`, else the closest baseline, else the first cell.
    """
    cells = dict(by_cell(scored(without_trivial_judges(rows))))
    baselines = {name: _words_of(name) for name, part in cells.items() if part["strategy"].iloc[0] == "baseline"}
    lines = []
    for name, part in cells.items():
        reference = against or _closest(name, baselines) or next(iter(cells))
        if reference == name or reference not in cells:
            continue
        both = joined(part, cells[reference])
        if len(both):
            lines.append({"cell": name, "against": reference, "n": len(both), **_compared(both)})
    frame = pd.DataFrame(lines)
    return frame.assign(p_holm=holm(frame["p"].tolist())) if lines else frame


def _closest(name: str, baselines: dict[str, set[str]]) -> str | None:
    words = _words_of(name)
    return max(baselines, key=lambda baseline: len(words & baselines[baseline]), default=None)


def _words_of(name: str) -> set[str]:
    """The sweep, the strategy and the settings in a cell's name."""
    return set(re.split(r"[ /]", name))


def _compared(both: pd.DataFrame) -> dict[str, object]:
    first, second, same = (both[name].to_numpy() for name in ("right", "right_2", "same"))
    test = paired_test(first, second, both["group"])
    shift = (both["p_same"] < 0.5).mean() - (both["p_same_2"] < 0.5).mean()
    least_balanced_gain, _ = bootstrap_interval(
        lambda weights: balanced(first, same, weights) - balanced(second, same, weights), both["group"]
    )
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
        "only_a_shift": bool(gained_by_shifting and lost_on_same and not least_balanced_gain > 0),
    }


def audit(rows: pd.DataFrame, compared: pd.DataFrame, planned: int) -> list[str]:
    """`rows` includes the trivial judges. `planned` is how many rows of real cells there would be, were all run."""
    real = without_trivial_judges(rows)
    pairs = rows.drop_duplicates("id")
    findings = [
        *_on_the_data(pairs),
        *_on_gains(compared),
        *_on_trivial_judges(rows),
        *_on_the_loop(real),
        *_on_rows_left_out(real),
    ]
    if len(real) < planned or pairs["cosine"].isna().any():
        findings.append(
            f"The sweep is not finished: it has {len(real):,} of {planned:,} rows. The same command resumes it."
        )
    return findings


def _on_the_data(pairs: pd.DataFrame) -> Iterator[str]:
    if pairs["label"].nunique() == 1:
        label = pairs["label"].iloc[0]
        yield (
            f"This data set has one class only: every pair is labelled {label}. "
            f"A judge that always says {label} scores 100%, so accuracy here measures a leaning, not skill. "
            "`tellapart pairs make` adds the missing class."
        )
    twins = int((pairs["identical"] & (pairs["label"] == "different")).sum())
    if twins:
        yield f"Identical texts are labelled different in {counted(twins, 'pair')}. No judge can tell those apart."


def _on_gains(compared: pd.DataFrame) -> Iterator[str]:
    for line in compared.to_dict("records"):
        if line["only_a_shift"]:
            yield (
                f"The gain of {line['cell']} over {line['against']} ({line['gain']:+.2f}) is only a shift toward "
                f"answering different ({line['shift_to_different']:+.2f}): nothing shows that it tells the classes "
                "apart any better."
            )


def _on_trivial_judges(rows: pd.DataFrame) -> Iterator[str]:
    """Each cell meets them on its own pairs, as the rows that it left out may be mostly of one label."""
    cells = dict(by_cell(scored(rows)))
    judges = [cells.pop(name).set_index("id")["right"].astype(float) for name in TRIVIAL if name in cells]
    beaten = []
    for name, part in cells.items():
        accuracy = part["right"].mean()
        floor = pd.Series([right.reindex(part["id"]).mean() for right in judges]).max()
        if accuracy <= floor:
            beaten.append(f"{name} ({accuracy:.2f} against {floor:.2f})")
    if beaten:
        yield f"No better than the better trivial judge on the same pairs: {_some_of(beaten)}."


def _on_the_loop(real: pd.DataFrame) -> Iterator[str]:
    reckless = []
    idle = []
    for name, part in by_cell(scored(real)):
        blunders = int(is_sure_and_wrong(part).sum())
        is_vote = part["paper_label"].notna().any()  # whose p_same is not meant as a probability
        if blunders > _RECKLESS * len(part) and not is_vote:
            reckless.append(f"{name} on {blunders} of {len(part)}")
        if part["strategy"].iloc[0] in ("agent", "agent-pure") and not part["model_decisions"].any():
            idle.append(name)
    if reckless:
        yield f"Wrong and over {SURE:.0%} sure: {_some_of(reckless)}. Do not read p_same as a probability here."
    if idle:
        yield f"The model made none of the decisions in {_some_of(idle)}, so the scores say nothing of its planning."


def _on_rows_left_out(real: pd.DataFrame) -> Iterator[str]:
    failed = real["status"] == "failed"
    degraded = real["degraded"].astype(bool) & ~failed
    truncated = (real["status"] == "truncated") & ~degraded
    reasons = {"failed": failed, "lacked evidence": degraded, "ran out of budget": truncated}
    told = [f"{counted(int(rows.sum()), 'row')} {reason}" for reason, rows in reasons.items() if rows.any()]
    if told:
        remedy = " Running the sweep again retries rows that failed or lacked evidence."
        yield f"Left out of the scores: {'; '.join(told)}.{remedy if (failed | degraded).any() else ''}"
    errors = real["error"].dropna().tolist()
    if errors:
        yield f"The first failure: {errors[0]}"


def _some_of(names: list[str], most: int = 8) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
