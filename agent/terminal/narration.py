"""How events and results look in a terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.text import Text

from ...graphs.schema import events as ev
from ...tools.literature.catalogue import source_label
from ...graphs.schema.records import Citation, Judgment
from ...graphs.schema.result import Result
from ...tools.text import counted
from .console import VERDICT_STYLES, clip, labelled, table, text

_OUTCOMES = {"nothing": "nothing found", "failed": "the search failed", "skipped": "not searched (offline)"}
_BASES = {"own": "the model's own knowledge", "literature": "the literature", "placebo": "placebo", "user": "you"}
_STEERS = {
    "ask": "added a question",
    "correct": "corrected the answer to",
    "reject": "rejected",
    "drop": "left out",
    "judge": "asked for the verdict now",
    "query": "reviewed the query to",
}


class Narrator:
    """Prints each event as it comes, with the time and tokens spent since the line before."""

    def __init__(self, out: Console) -> None:
        self._out, self._tokens, self._since = out, 0, None

    def __call__(self, event: ev.Event) -> None:
        if isinstance(event, ev.Called):
            self._tokens += 0 if event.cached else event.prompt_tokens + event.output_tokens
            self._since = self._since or event.at - event.seconds
        for label, style, line in describe(event):
            seconds = event.at - (self._since or event.at)
            spent = [f"{seconds:.1f} s"] * (seconds >= 0.05) + [f"{self._tokens:,} tokens"] * bool(self._tokens)
            line.append(f"  {', '.join(spent)}" if spent else "", "dim")
            self._out.print(labelled(Text(label, style), line, 9))
            self._tokens, self._since = 0, event.at

    def restart_clock(self) -> None:
        self._since = None


def describe(event: ev.Event) -> Iterator[tuple[str, str, Text]]:
    """A label, its style and a line for each thing that an event has to say."""
    match event:
        case ev.Started():
            model = f" with {event.settings['model']}" if event.settings["model"] else ""
            yield "run", "dim", text((event.run, "bold"), f" {event.settings['strategy']}{model}")
        case ev.Decided():
            ranked = sorted((event.probabilities or {}).items(), key=lambda item: -item[1])
            why = event.reason or ", ".join(f"{name} {p:.0%}" for name, p in ranked[:3])
            yield (
                "decide",
                "magenta",
                text((event.action, "bold"), (f" by {event.chooser}{f': {why}' if why else ''}", "dim")),
            )
        case ev.Compared(comparison=found):
            cover = found["coverage"]
            shares = f" A in B {cover['a_in_b']:.0%}, B in A {cover['b_in_a']:.0%}"
            yield "compare", "cyan", text((f"p_same {found['p_same']:.2f}", "bold"), shares)
        case ev.Asked(question=question) if question["shown"]:
            yield (
                "question",
                "cyan",
                text((f"{question['id']} ", "bold"), question["text"], (f" ({question['patent'].upper()})", "dim")),
            )
        case ev.Recalled():
            what = "a query" if event.query else "a verified answer"
            yield "recall", "cyan", text(f"{what} for {event.question}", (f" from run {event.origin}", "dim"))
        case ev.Queried():
            yield "query", "cyan", text(f"“{event.text}”", (f" for {', '.join(event.questions)}", "dim"))
        case ev.Searched():
            outcome = _OUTCOMES.get(event.outcome) or counted(len(event.papers), "paper")
            yield (
                "search",
                "cyan",
                text(
                    f"{source_label(event.source)}: {outcome}",
                    (" (cached)" * (event.cached and event.outcome != "skipped"), "dim"),
                ),
            )
            for sent in event.sent:
                yield "", "", text((f"{'sent earlier' if event.cached else 'sent'}: {sent}", "dim"))
        case ev.Indexed():
            full = sum(paper["level"] not in ("abstract", "snippet") for paper in event.papers)
            chunks = counted(sum(paper["chunks"] for paper in event.papers), "chunk")
            yield "index", "cyan", text(f"{counted(len(event.papers), 'paper')}, {full} in full, {chunks}")
        case ev.Assessed(passage=passage):
            label, style = ("accepted", "green") if passage["accepted"] else ("rejected", "dim")
            body = (f"“{clip(passage['text'], 140)}” ", "" if passage["accepted"] else "dim")
            level = f", {passage['level']} only" if passage["level"] in ("abstract", "snippet") else ""
            yield label, style, text((f"{passage['id']} ", "bold"), body, (f"[{passage['paper']}{level}]", "dim"))
        case ev.Answered(question=question):
            basis = ", ".join(c["paper"] for c in question["citations"]) or _BASES[question["basis"] or "own"]
            yield (
                "answer",
                "cyan",
                text((f"{question['id']} ", "bold"), question["answer"] or "", (f" [{basis}]", "dim")),
            )
        case ev.Judged(judgment=judgment):
            yield "judge", "cyan", text((f"p_same {judgment['p_same']:.2f} ", "bold"), basis_of(judgment))
        case ev.Steered(steer=steer) if steer["kind"] in _STEERS:
            yield "you", "magenta", text(f"{_STEERS[steer['kind']]} {steer['target']}")
        case ev.Warned():
            yield "warning", "yellow", text((event.text, "yellow"))


def basis_of(judgment: Judgment) -> str:
    if judgment["method"] == "identical":
        return "because the texts are identical"
    if judgment["method"] == "checker":
        return "from the checker alone"
    votes = ", ".join(f"{'yes' if vote['label'] else 'no'} {vote['confidence']}" for vote in judgment["votes"])
    model = f"the model's vote ({votes})" if votes else "the model's log-odds"
    return f"from {model}" if judgment["checker_log_odds"] is None else f"from the checker and {model}"


def headline(result: Result) -> Text:
    if result.verdict is None:
        return text(("FAILED ", VERDICT_STYLES[None]), result.error or "")
    notes = ["calibrated" if result.calibrated else "not calibrated"]
    notes += ["truncated"] * (result.status == "truncated") + ["evidence degraded"] * result.degraded
    return text(
        (result.verdict.upper(), VERDICT_STYLES[result.verdict]),
        f" p_same {result.p_same:.2f} ",
        (f"({', '.join(notes)})", "dim"),
    )


def cost_line(result: Result) -> str:
    cost = result.cost
    cached = f" ({cost['cached_calls']} more from the cache)" if cost["cached_calls"] else ""
    tokens = counted(cost["prompt_tokens"] + cost["output_tokens"], "token")
    return (
        f"{counted(cost['model_calls'], 'model call')}{cached}, {tokens}, "
        f"{counted(cost['searches'], 'search')}, {cost['seconds']:.1f} s"
    )


def citation_line(citation: Citation) -> Text:
    return text((f"“{citation['quote']}” ", "italic"), (f"[{citation['url'] or citation['paper']}]", "dim"))


def show_result(result: Result) -> RenderableType:
    rows: list[tuple[str, Any]] = [("Verdict", headline(result))]
    if cover := result.coverage:
        rows.append(("Coverage", text(f"{cover['a_in_b']:.0%} of A is in B, and {cover['b_in_a']:.0%} of B is in A")))
    for i, difference in enumerate(result.differences):
        quotes = [("A", difference["a_quote"]), ("B", difference["b_quote"])]
        lines = [labelled(Text(side, "dim"), text((f"“{quote}”", "italic")), 1) for side, quote in quotes if quote]
        rows.append(
            ("" if i else "Differs", Group(text((f"{difference['axis']}: ", "bold"), difference["note"]), *lines))
        )
    for i, question in enumerate(result.questions):
        answer = [text(question["answer"])] if question["answer"] else []
        asked = text((f"{question['id']} {question['text']}", "bold"))
        rows.append(("" if i else "Evidence", Group(asked, *answer, *map(citation_line, question["citations"]))))
    rows += [("" if i else "Warnings", text((warning, "yellow"))) for i, warning in enumerate(result.warnings)]
    rows.append(("Run", text((f"{result.run}: {cost_line(result)}", "dim"))))
    return Group(*(labelled(Text(label, "bold"), body, 9) for label, body in rows))


def side_by_side(results: Sequence[Result]) -> RenderableType:
    made = table("", *(result.run for result in results))
    for name, cell in {
        "strategy": lambda r: text(r.strategy),
        "model": lambda r: text(r.model or "none"),
        "verdict": headline,
        "path": lambda r: text(" → ".join(r.steps)),
        "questions": lambda r: Group(*(text(f"{q['id']} {q['text']}") for q in r.questions)),
        "cited": lambda r: text(", ".join({c["paper"]: 0 for q in r.questions for c in q["citations"]})),
        "differs": lambda r: Group(*(text(f"{d['axis']}: {d['note']}") for d in r.differences[:1])),
        "cost": lambda r: text(cost_line(r)),
    }.items():
        made.add_row(Text(name, "dim"), *map(cell, results))
    made.columns[0].no_wrap = True
    return made
