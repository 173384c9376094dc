"""`tellapart learn actions`: from sweeps' logs, which actions paid for their cost in which situations.

A decision's gain is how much nearer the truth the verdict ended than the checker's first reading, beyond what judging
at once gains in that situation. Its cost is the tokens spent from the decision on. Only means reach the planner,
never a label or a text.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import get_args

import numpy as np

from ...graphs.planning.experience import Situation
from ...graphs.schema.events import Called, Compared, Decided, Event, Judged, load_events, of_kind, start_of
from ...graphs.schema.lessons import Lesson
from ...graphs.schema.records import Action
from ...graphs.schema.settings import Settings
from ...tools.errors import InputError
from ..reports.statistics import mean_interval
from ..sweeps.results import read_rows
from ..sweeps.store import SweepStore

FEWEST_GROUPS = 5


@dataclass(frozen=True)
class _Payoff:
    """What came of one decision."""

    planner: str
    checker: bool
    situation: str
    action: Action
    gain: float
    tokens: int
    group: str
    run: str


def learn_lessons(folders: Sequence[Path], price: float) -> dict[str, list[Lesson]]:
    """By the planner's identity. `price` is the gain that 1,000 tokens must buy."""
    by_choice: dict[tuple[str, bool, str, Action], list[_Payoff]] = defaultdict(list)
    for folder in folders:
        for payoff in _payoffs_in(folder):
            by_choice[payoff.planner, payoff.checker, payoff.situation, payoff.action].append(payoff)
    if not by_choice:
        raise InputError("Those sweeps hold no finished run of today's agent. Sweep with --strategy agent,research.")

    lessons: dict[str, list[Lesson]] = {planner: [] for planner, *_ in by_choice}
    for (planner, checker, situation, action), payoffs in sorted(by_choice.items()):
        if action in ("judge", "invalid"):
            continue
        at_once = by_choice.get((planner, checker, situation, "judge"))
        gain_at_once = fmean(payoff.gain for payoff in at_once) if at_once else 0.0
        lessons[planner].append(_lesson(payoffs, gain_at_once, price))
    return lessons


def _payoffs_in(folder: Path) -> Iterator[_Payoff]:
    """A truncated run counts, since running out of budget is a cost. One that lacked evidence does not."""
    rows = [row for row in read_rows(folder) if row["status"] != "failed" and not row["degraded"]]
    runs = SweepStore(folder).runs
    for row in rows:
        yield from _payoffs(load_events(runs, str(row["run"])), str(row["group"]), same=row["label"] == "same")


def _payoffs(events: Sequence[Event], group: str, *, same: bool) -> Iterator[_Payoff]:
    started = start_of(events)
    judgment = of_kind(events, Judged)[-1].judgment
    planner = started.pins.get(Settings.of(started.settings).model_for("planner"))
    if planner is None or judgment["method"] == "identical":
        return
    readings = of_kind(events, Compared)
    calls = [call for call in of_kind(events, Called) if call.role != "judge"]  # any path pays the judge
    for decision in of_kind(events, Decided):
        if decision.situation not in get_args(Situation):
            continue
        has_read = readings and readings[0].step < decision.step
        belief = readings[0].comparison["p_same"] if has_read else 0.5
        movement = judgment["p_same"] - belief
        yield _Payoff(
            planner=planner,
            checker=bool(readings),
            situation=str(decision.situation),
            action=decision.action,
            gain=movement if same else -movement,
            tokens=sum(call.prompt_tokens + call.output_tokens for call in calls if call.step > decision.step),
            group=group,
            run=started.run,
        )


def _lesson(payoffs: Sequence[_Payoff], gain_at_once: float, price: float) -> Lesson:
    """An action paid if the 95% interval of its net gain lies above zero, and did not if the mean lies below."""
    gains = np.array([payoff.gain for payoff in payoffs]) - gain_at_once
    tokens = np.array([payoff.tokens for payoff in payoffs])
    groups = [payoff.group for payoff in payoffs]
    net = gains - price * tokens / 1000
    low = high = paid = None
    if len(set(groups)) >= FEWEST_GROUPS:
        low, high = (round(bound, 4) for bound in mean_interval(net, groups))
        if low > 0:
            paid = True
        elif net.mean() < 0:
            paid = False
    return Lesson(
        checker=payoffs[0].checker,
        situation=payoffs[0].situation,
        action=payoffs[0].action,
        runs=len({payoff.run for payoff in payoffs}),
        gain=round(float(gains.mean()), 4),
        tokens=round(float(tokens.mean())),
        net=round(float(net.mean()), 4),
        net_low=low,
        net_high=high,
        paid=paid,
    )
