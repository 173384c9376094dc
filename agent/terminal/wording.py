"""A run's records in plain words, the same in the terminal, a page and a spreadsheet."""

import json
from collections import Counter
from collections.abc import Sequence

from ...graphs.schema.events import Decided
from ...graphs.schema.records import Chooser, Citation, Judgment
from ...graphs.schema.result import Result
from ...tools.checker.calibration import sigmoid
from ...tools.checker.types import DIFFERING, Finding, Point, Relation, Settler, Verdict
from ...tools.models.base import Call
from ...tools.text import counted
from .console import clip

VERDICTS: dict[Verdict, str] = {"same": "Same invention", "different": "Different inventions", "undecided": "Undecided"}
RELATIONS: dict[Relation, str] = {
    "equivalent": "Each has all that the other has",
    "a_narrower": "A is narrower: it has all of B, and more",
    "b_narrower": "B is narrower: it has all of A, and more",
    "distinct": "Each has something that the other lacks",
}
FINDINGS: dict[Finding, str] = {
    "same": "same",
    "differs": "differs",
    "a_narrower": "A is narrower",
    "b_narrower": "B is narrower",
    "silent": "silent",
    "unclear": "unclear",
}
SETTLERS: dict[Settler, str] = {
    "code": "code",
    "entailment": "the entailment model",
    "model": "the language model",
    "literature": "the literature",
    "user": "you",
}
CHOOSERS: dict[Chooser, str] = {
    "model": "the model",
    "script": "code",
    "rule": "code's rule",
    "budget": "code, for the budget",
    "memory": "code, from past runs",
    "user": "you",
}
_NAMED_ELSEWHERE = ("reason", "point")  # arguments of a call


def finding_of(point: Point) -> str:
    """Silence is no difference, so it says who is silent."""
    if point["finding"] == "silent" and bool(point["a_words"]) != bool(point["b_words"]):
        return "B is silent" if point["a_words"] else "A is silent"
    return FINDINGS[point["finding"]]


def settler_of(point: Point) -> str:
    return f"settled by {SETTLERS[point['settled_by']]}" if point["settled_by"] else "not settled"


def contrast(point: Point, width: int = 200) -> str:
    a = clip(point["a_words"], width)
    b = clip(point["b_words"], width)
    if a and b:
        return f"A “{a}”, B “{b}”"
    return f"only A “{a}”" if a else f"only B “{b}”"


def point_line(point: Point) -> str:
    return f"{point['id']} {finding_of(point)}: {contrast(point)} ({settler_of(point)})"


def by_weight(points: Sequence[Point]) -> list[Point]:
    """What differs comes first, then what is unclear, then what somebody looked into."""

    def rank(point: Point) -> int:
        if point["finding"] in DIFFERING:
            return 0
        if point["finding"] == "unclear":
            return 1
        return 2 if point["settled_by"] in ("model", "literature", "user") else 3

    return sorted(points, key=rank)


def author_of(result: Result) -> str:
    return "the model's words" if result.rationale_by == "model" else "written by code"


def dissent(judgment: Judgment | None) -> str | None:
    """Both verdicts, where the checker's and the model's are not the same."""
    checker = judgment and judgment.get("checker_verdict")
    model = judgment and judgment.get("model_verdict")
    if not judgment or not checker or not model or checker == model:
        return None
    checkers = sigmoid(judgment["checker_log_odds"] or 0)
    models = sigmoid(judgment["model_log_odds"] or 0)
    return (
        f"The checker alone says {checker} (p_same {checkers:.2f}), and the model says {model} ({models:.2f}). "
        f"The model counts for {judgment['model_weight']:.0%}."
    )


def basis_of(judgment: Judgment) -> str:
    votes = ", ".join(f"{'yes' if vote['label'] else 'no'} {vote['confidence']}" for vote in judgment["votes"])
    match judgment["method"]:
        case "identical":
            return "because the texts are identical"
        case "checker":
            return "from the checker alone"
        case "points":
            return "from the checker and the points that were settled"
        case "vote":
            model = f"the model's vote ({votes})"
        case "opinion":
            model = "the model's verdict"
        case "logodds":
            model = "the model's log-odds"
    if judgment["checker_log_odds"] is None:
        return f"from {model}"
    if "model_verdict" in judgment:
        return f"from the checker and {model}, which counts for {judgment['model_weight']:.0%}"
    return f"from the checker and {model}"


def reason_of(decision: Decided) -> str:
    """Only a reason that came in the model's own call is put in quotes."""
    if decision.reason and decision.call and decision.chooser == "model":
        return f"“{decision.reason}”"
    likeliest = Counter(decision.probabilities or {}).most_common(3)
    return decision.reason or ", ".join(f"{name} {p:.0%}" for name, p in likeliest)


def call_line(call: Call) -> str:
    arguments = [
        f"{name}={clip(json.dumps(value, ensure_ascii=False), 70)}"
        for name, value in call["arguments"].items()
        if name not in _NAMED_ELSEWHERE and value not in (None, "", [])
    ]
    return f"{call['name']}({', '.join(arguments)})"


def share_of_decisions(decisions: Sequence[Decided]) -> str:
    if not decisions:
        return "No decision was made."
    by_model = sum(decision.chooser == "model" for decision in decisions)
    by_user = sum(decision.chooser == "user" for decision in decisions)
    by_code = len(decisions) - by_model - by_user
    share = f"The model made {by_model} of {counted(len(decisions), 'decision')} ({by_model / len(decisions):.0%})"
    others = [f"{who} made {count}" for who, count in (("code", by_code), ("you", by_user)) if count]
    return "; ".join([share, *others]) + "."


def source_of(citation: Citation) -> str:
    return citation["url"] or citation["title"] or citation["paper"]


def cost_line(result: Result) -> str:
    cost = result.cost
    calls = counted(cost["model_calls"], "model call")
    if cost["cached_calls"]:
        calls += f" ({cost['cached_calls']} more from the cache)"
    tokens = counted(cost["prompt_tokens"] + cost["output_tokens"], "token")
    return f"{calls}, {tokens}, {counted(cost['searches'], 'search')}, {cost['seconds']:.1f} s"
