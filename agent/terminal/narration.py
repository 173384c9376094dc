"""A run's events as lines that a stranger can follow."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console, RenderableType
from rich.text import Text

from ...graphs.schema import events as ev
from ...graphs.schema.records import Comparison, Passage, Question, Settlement
from ...tools.literature.catalogue import source_label
from ...tools.text import counted
from . import wording
from .console import FINDING_STYLES, clip, labelled, text

_POINTS_SHOWN = 5
_FENCE = re.compile(r"</?(?:passage|patent)>")
_IN_PART = ("abstract", "snippet")
_OUTCOMES = {"nothing": "nothing found", "failed": "the search failed", "skipped": "not searched (offline)"}
_BASES = {"own": "the model's own knowledge", "literature": "the literature", "placebo": "placebo", "user": "you"}
_STEERS = {
    "ask": "added a question",
    "correct": "corrected",
    "reject": "rejected",
    "drop": "left out",
    "judge": "asked for the verdict now",
    "query": "reviewed the query to",
}


@dataclass(frozen=True)
class Line:
    label: str
    body: Text
    style: str = "cyan"

    def __rich__(self) -> RenderableType:
        return labelled(Text(self.label, self.style), self.body, 9)


class Story:
    """Gives the lines for each event of one run in turn. A point is listed once, however often it is compared."""

    def __init__(self) -> None:
        self._listed: set[str] = set()

    def lines(self, event: ev.Event) -> list[Line]:
        if isinstance(event, ev.Started):
            self._listed.clear()
        lines = list(describe(event))
        if isinstance(event, ev.Compared):
            lines += self._new_points(event.comparison)
        return lines

    def _new_points(self, comparison: Comparison) -> Iterator[Line]:
        new = [point for point in comparison.get("points", []) if point["id"] not in self._listed]
        self._listed.update(point["id"] for point in new)
        for point in wording.by_weight(new)[:_POINTS_SHOWN]:
            finding = (f"{wording.finding_of(point)}: ", FINDING_STYLES[point["finding"]])
            yield Line("point", text((f"{point['id']} ", "bold"), finding, wording.contrast(point, 60)))
        if len(new) > _POINTS_SHOWN:
            yield Line("", text((f"and {len(new) - _POINTS_SHOWN} more", "dim")))


class Narrator:
    """Prints each event as it comes, with the time and tokens spent since the line before."""

    def __init__(self, out: Console) -> None:
        self._out = out
        self._story = Story()
        self._tokens = 0
        self._since: float | None = None

    def __call__(self, event: ev.Event) -> None:
        if isinstance(event, ev.Called):
            self._since = self._since or event.at - event.seconds
            if not event.cached:
                self._tokens += event.prompt_tokens + event.output_tokens
        for line in self._story.lines(event):
            if cost := spent(event.at - (self._since or event.at), self._tokens):
                line.body.append(f"  {cost}", "dim")
            self._out.print(line)
            self._tokens = 0
            self._since = event.at

    def restart_clock(self) -> None:
        self._since = None
        self._tokens = 0


def spent(seconds: float, tokens: int) -> str:
    parts = []
    if seconds >= 0.05:
        parts.append(f"{seconds:.1f} s")
    if tokens:
        parts.append(counted(tokens, "token"))
    return ", ".join(parts)


def unfenced(reply: str) -> str:
    """Without the tags that mark, for the model, what others wrote."""
    return _FENCE.sub("", reply)


def describe(event: ev.Event) -> Iterator[Line]:
    match event:
        case ev.Started():
            model = f" with {event.model}" if event.model else ""
            yield Line("run", text((event.run, "bold"), f" {event.strategy}{model}"), "dim")
        case ev.Measured(skill=skill):
            score = f"{skill.model} got {skill.right} of {skill.pairs} test pairs right"
            yield Line("measure", text(f"{score}, so its opinion counts for {skill.trust:.0%}"))
        case ev.Called() if event.thinking.strip():
            yield Line("thinks", text((clip(event.thinking, 240), "dim italic")), "dim")
        case ev.Decided():
            yield from _decision(event)
        case ev.Replied():
            yield Line("told", text((clip(unfenced(event.text), 140), "dim")), "dim")
        case ev.Compared():
            yield Line("compare", _comparison(event.comparison))
        case ev.Asked(question=question) if question["shown"]:
            subject = question.get("point") or question["patent"].upper()
            yield Line("question", text((f"{question['id']} ", "bold"), question["text"], (f" (on {subject})", "dim")))
        case ev.Recalled():
            what = "a query" if event.query else "a verified answer"
            yield Line("recall", text(f"{what} for {event.question}", (f" from run {event.origin}", "dim")))
        case ev.Queried():
            yield Line("query", text(f"“{event.text}”", (f" for {', '.join(event.questions)}", "dim")))
        case ev.Searched():
            yield from _search(event)
        case ev.Indexed():
            in_full = sum(paper["level"] not in _IN_PART for paper in event.papers)
            chunks = counted(sum(paper["chunks"] for paper in event.papers), "chunk")
            yield Line("index", text(f"{counted(len(event.papers), 'paper')}, {in_full} in full, {chunks}"))
        case ev.Assessed():
            yield _assessment(event.passage)
        case ev.Answered():
            yield Line("answer", _answer(event.question))
        case ev.Settled():
            yield _settlement(event.settlement)
        case ev.Disagreed():
            views = f"The model gives p_same {event.opinion['p_same']:.2f} and the checker {event.checker_p_same:.2f}"
            yield Line("disagree", text(f"{views}, so the model is asked to look again."), "yellow")
        case ev.Judged(judgment=judgment):
            yield Line("judge", text((f"p_same {judgment['p_same']:.2f} ", "bold"), wording.basis_of(judgment)))
        case ev.Said():
            yield Line("says", text(event.text))
        case ev.Steered(steer=steer) if steer["kind"] in _STEERS:
            yield Line("you", text(f"{_STEERS[steer['kind']]} {steer['target']}"), "magenta")
        case ev.Warned():
            yield Line("warning", text((event.text, "yellow")), "yellow")


def _decision(event: ev.Decided) -> Iterator[Line]:
    action = f"{event.action} {event.point or ''}".strip()
    why = f" by {wording.CHOOSERS[event.chooser]}"
    if reason := wording.reason_of(event):
        why += f": {clip(reason, 300)}"
    yield Line("decide", text((action, "bold"), (why, "" if event.chooser == "model" else "dim")), "magenta")
    if event.call:
        yield Line("call", text((wording.call_line(event.call), "dim")), "dim")


def _comparison(comparison: Comparison) -> Text:
    cover = comparison["coverage"]
    facts = f"; A in B {cover['a_in_b']:.0%}, B in A {cover['b_in_a']:.0%}"
    if "points" in comparison:
        facts += f"; {counted(len(comparison['points']), 'point')} where the texts part"
    return text((f"p_same {comparison['p_same']:.2f}", "bold"), facts)


def _search(event: ev.Searched) -> Iterator[Line]:
    found = counted(len(event.papers), "paper") if event.papers else "passages found"
    line = text(f"{source_label(event.source)}: {_OUTCOMES.get(event.outcome, found)}")
    if event.cached and event.outcome != "skipped":
        line.append(" (cached)", "dim")
    yield Line("search", line)
    for sent in event.sent:
        yield Line("", text((f"{'sent earlier' if event.cached else 'sent'}: {sent}", "dim")))


def _assessment(passage: Passage) -> Line:
    name = (f"{passage['id']} ", "bold")
    level = f", {passage['level']} only" if passage["level"] in _IN_PART else ""
    origin = (f" [{passage['paper']}{level}]", "dim")
    if passage["accepted"]:
        return Line("accepted", text(name, f"“{clip(passage['text'], 140)}”", origin), "green")
    return Line("rejected", text(name, (f"“{clip(passage['text'], 70)}”", "dim"), origin), "dim")


def _answer(question: Question) -> Text:
    papers = dict.fromkeys(citation["paper"] for citation in question["citations"])
    basis = ", ".join(papers) or _BASES[question["basis"] or "own"]
    return text((f"{question['id']} ", "bold"), question["answer"] or "", (f" [{basis}]", "dim"))


def _settlement(settlement: Settlement) -> Line:
    name = (f"{settlement['id']} ", "bold")
    ruling = settlement["ruling"]
    if ruling is None:
        return Line("settle", text(name, ("stays as the checker found it", "dim")))
    finding = (wording.FINDINGS[ruling["finding"]], FINDING_STYLES[ruling["finding"]])
    how = f" by {wording.SETTLERS[ruling['settled_by']]}, p_same {ruling['p_same']:.2f}"
    return Line("settle", text(name, finding, (how, "dim")))
