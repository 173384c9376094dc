"""`tellapart learn actions`: from sweeps' logs, which actions paid for their cost in which situations.

A decision's gain is how far p_same moved toward the truth from then to the verdict, beyond what judging at once gains
in that situation. Its cost is the tokens spent on the way. Only means reach the planner, never a label or a text.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...graphs.schema import events as ev
from ...graphs.schema.lessons import Lesson
from ...graphs.schema.settings import Settings
from ...tools.errors import InputError
from ..sweeps.store import SweepStore
from ..sweeps.results import load_results
from ..reports.statistics import bootstrap_weights, interval, weighted_mean

FEWEST_GROUPS = 5


def learn_lessons(folders: Sequence[Path], price: float) -> dict[str, list[Lesson]]:
    """By the planner's identity. `price` is the gain that 1,000 tokens must buy."""
    decisions = pd.DataFrame(decision for folder in folders for decision in _decisions(folder))
    if not len(decisions):
        raise InputError("Those sweeps hold no finished run of the agent. Sweep with --strategy agent,research.")
    lessons = defaultdict(list)
    by_planner: Any = decisions.groupby(["planner", "checker"])
    for (planner, checker), own in by_planner:
        judging = own[own["action"] == "judge"]
        at_once = judging.groupby("situation")["gain"].mean()
        for (situation, action), rows in own[own["action"] != "judge"].groupby(["situation", "action"]):
            worth = _worth(rows.assign(gain=rows["gain"] - at_once.get(situation, judging["gain"].mean())), price)
            lessons[planner].append(Lesson(checker=checker, situation=situation, action=action, **worth))
    return dict(lessons)


def _decisions(folder: Path) -> Iterator[dict[str, Any]]:
    """A truncated run counts, since running out of budget is a cost. One that lacked evidence does not."""
    rows: Any = load_results(folder).to_dict("records")
    runs = SweepStore(folder).runs
    for row in (row for row in rows if row["status"] != "failed" and not row["degraded"]):
        for decision in payoffs(ev.load_events(runs, row["run"]), same=row["label"] == "same"):
            yield decision | {"group": row["group"], "run": row["run"]}


def payoffs(events: Sequence[ev.Event], *, same: bool) -> Iterator[dict[str, Any]]:
    (started,), (judged,) = ev.of_kind(events, ev.Started), ev.of_kind(events, ev.Judged)
    planner = started.pins.get(Settings.of(started.settings).model_for("planner"))
    spent = [call for call in ev.of_kind(events, ev.Called) if call.role != "judge"]  # any path pays the judge
    belief, compared = 0.5, ev.of_kind(events, ev.Compared)
    for event in events:
        if isinstance(event, ev.Compared):
            belief = event.comparison["p_same"]
        elif isinstance(event, ev.Decided) and event.situation and judged.judgment["method"] != "identical":
            if event.action == "judge" and compared:  # it compares again if need be, which is the answers' doing
                belief = compared[-1].comparison["p_same"]
            yield {
                "planner": planner,
                "checker": judged.judgment["checker_log_odds"] is not None,
                "situation": event.situation,
                "action": event.action,
                "gain": (judged.judgment["p_same"] - belief) * (1 if same else -1),
                "tokens": sum(call.prompt_tokens + call.output_tokens for call in spent if call.step > event.step),
            }


def _worth(rows: Any, price: float) -> dict[str, Any]:
    """An action paid if the 95% interval of its net gain lies above zero, and did not if the mean lies below."""
    net, count = rows["gain"] - price * rows["tokens"] / 1000, rows["group"].nunique()
    weights = bootstrap_weights(rows["group"])
    low, high = interval(weighted_mean(net, weights), count) if count >= FEWEST_GROUPS else (np.nan, np.nan)
    return {
        "runs": rows["run"].nunique(),
        "gain": round(rows["gain"].mean(), 4),
        "tokens": round(rows["tokens"].mean()),
        "net": round(net.mean(), 4),
        "net_low": round(low, 4) if np.isfinite(low) else None,
        "net_high": round(high, 4) if np.isfinite(high) else None,
        "paid": True if low > 0 else False if count >= FEWEST_GROUPS and net.mean() < 0 else None,
    }
