"""A scripted language model, for tests of routing only."""

import json
import re
import threading
from functools import cache

from tellapart.graphs.context.prompts import built_in


@cache
def _openings():
    """The fixed words with which each prompt file starts."""
    return {name: re.split(r"\{[{%]|\n---", source.partition("\n")[2])[0].strip() for name, source in built_in().items()}


def prompts_behind(messages):
    """The names of the prompt files that could have made these messages. Empty for a user's own prompt."""
    first = messages[0][1]
    return {name for name, opening in _openings().items() if opening and first.startswith(opening)}


class Script:
    """`plan` lists the actions that it prefers, in turn; after those it judges."""

    def __init__(self):
        self.plan = []
        self.answer = "It is a one-way check valve [1]."
        self.vote = None
        self.verdict_on_passages = "useful"
        self.decisions = 0
        self._lock = threading.Lock()

    def reply(self, messages, seed):
        prompts = prompts_behind(messages)
        last = messages[-1][1]
        if "decide" in prompts:
            return self._next_action()
        if "ask" in prompts:
            term = re.search(r'Ask (?:what|how) "(.+)"', last)[1]
            return f"What is a {term}?"
        if "questions" in prompts:
            return self._three_questions(last)
        fixed = {
            "answer": self.answer,
            "answer-alone": self.answer,
            "assess": self.verdict_on_passages,
            "axis": "function",
            "follow-up": self.answer,
            "query": "florbic gate",
            "query-patent": "florbic gate",
            "refine": "How does a florbic gate work?",
            "source": "b",
        }
        for name, reply in fixed.items():
            if name in prompts:
                return reply
        return self.vote or json.dumps({"label": seed % 2, "confidence": 1 + seed % 10})

    def _next_action(self):
        with self._lock:
            turn = self.decisions // 2  # each decision is asked in two orders
            self.decisions += 1
        return self.plan[turn] if turn < len(self.plan) else "judge"

    def _three_questions(self, request):
        """They differ by patent and by level."""
        word = re.findall(r"\w+", request)[3]
        level = "deep" if "deeper" in request else "surface"
        return "\n".join(f"{i}. What is the {level} florbic gate {i} of {word} {len(request)}?" for i in (1, 2, 3))
