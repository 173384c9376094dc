"""The paper's arms, in the order of its sections. Each ends with the vote of section 3."""

from dataclasses import replace

from ..context.strategy import Strategy
from ..planning.policies import Script
from ..schema.records import Role


def _arm(script: Script, *roles: Role) -> Strategy:
    return Strategy(script, "cosine", "vote", checker=False, assesses=False, paper=True, roles=(*roles, "judge"))


_BASELINE = _arm(Script())
_SCIENCE = _arm(Script("question", "search", "search", "answer"), "questioner", "answerer")  # a search for each patent

ARMS = {
    "baseline": _BASELINE,  # 3: the two texts alone
    "questions": _arm(Script("question"), "questioner"),  # 5.2: with questions that nobody answers
    "self-talk": _arm(Script("question", "answer"), "questioner", "answerer"),  # 5.2: with the model's own answers
    "science": _SCIENCE,  # 4 and 5.1: with answers from the literature
    "placebo": replace(_SCIENCE, placebo=True),  # 5.1: with random excerpts of the same papers
    "cot": replace(_BASELINE, reasoning="cot"),  # 5.3: with a chain of thought
    "cot-few-shot": replace(_BASELINE, reasoning="cot-few-shot"),
}
