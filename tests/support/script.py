"""A scripted language model, for tests of routing only."""

import json
import re
import zlib
from functools import cache

from tellapart.graphs.context.prompts import built_in
from tellapart.graphs.reasoning.exam import bundled


@cache
def _fixed_words():
    """For each prompt file, the stretches of its first message that never change."""
    firsts = {name: source.partition("\n")[2].partition("\n---")[0] for name, source in built_in().items()}
    return {name: [part.strip() for part in re.split(r"\{[{%].*?[%}]\}", first)] for name, first in firsts.items()}


def prompts_behind(messages):
    """The names of the prompt files that could have made these messages. Empty for a user's own prompt."""
    first = messages[0][1]
    return {name for name, parts in _fixed_words().items() if any(parts) and all(part in first for part in parts)}


def call(name, **arguments):
    """A turn of one tool call, for `Script.plan`."""
    return {"calls": [{"name": name, "arguments": {"reason": "It is in the script.", **arguments}}]}


class Script:
    """With tools, it takes the turns in `plan` and then judges.

    A turn is the name of an action, a `call(...)`, or any other text, which it says.
    `skill` is how it does in the short test: "perfect", "same" or "random".
    """

    def __init__(self):
        self.plan = []
        self.search_tool = "search_arxiv"
        self.p_same = 0.95
        self.skill = "perfect"
        self.answer_text = "It is a one-way check valve [1]."
        self.vote = None
        self.words = {"point": "yes", "relevance": "yes", "intent": "patents"}  # its reply to each narrow question

    def reply(self, messages, seed):
        prompts = prompts_behind(messages)
        last = messages[-1][1]
        if prompts & {"investigate", "converse"}:
            return self._turn(messages, talks="converse" in prompts)
        if "verdict" in prompts:
            return self._verdict(messages)
        if "exam" in prompts:
            return json.dumps({"p_same": 0.9 if self._finds_same(last, "tools") else 0.1})
        if "point" in prompts and (same := self._finds_same(last, "points")) is not None:
            return "yes" if same else "no"
        if "wonder" in prompts:
            shorter = min(re.findall(r'"(.*?)"', last), key=len)
            return f'What does "{shorter}" mean?'
        if "questions" in prompts:
            return self._three_questions(last)
        fixed = self.words | dict.fromkeys(("query", "query-patent"), "florbic gate")
        fixed |= dict.fromkeys(("meaning", "follow-up"), self.answer_text)
        fixed |= dict.fromkeys(("answer", "answer-alone"), json.dumps({"answer": self.answer_text}))
        for name, reply in fixed.items():
            if name in prompts:
                return reply
        return self.vote or json.dumps({"label": seed % 2, "confidence": 1 + seed % 10})

    def _turn(self, messages, talks):
        taken = sum(role == "assistant" for role, _ in messages)
        if taken >= len(self.plan):
            return self.answer_text.replace("[1]", "[p1]") if talks else self._verdict(messages)
        step = self.plan[taken]
        heard = "\n".join(text for _, text in messages)
        point = {"point": "d1"} if "\nd1: " in heard else {}
        papers = re.findall(r"^([^\s,]+): <passage>", heard, re.MULTILINE)
        passages = re.findall(r"^(p\d+), from ", heard, re.MULTILINE)
        answer = {"answer": self.answer_text, "passages": passages[:1], "finding": "same", "confidence": 0.95}
        actions = {
            "compare": call("compare_patents"),
            "question": call("ask_question", **point, question="What is a florbic gate?"),
            "refine": call("ask_question", **point, question="How does a florbic gate work?", replaces="q1"),
            "search": call(self.search_tool, **point, query="florbic gate"),
            "read": call("read_papers", **point, papers=papers[:2]),
            "answer": call("answer", **point, **answer),
            "judge": self._verdict(messages),
        }
        return actions.get(step, step) if isinstance(step, str) else step

    def _verdict(self, messages):
        arguments = {"rationale": "The script says so.", "relation": "equivalent", "p_same": self.p_same}
        if self.p_same < 0.5:
            a, b = (
                " ".join(text.split()[-3:]) for text in re.findall(r"<patent>(.*?)</patent>", messages[1][1], re.S)[:2]
            )
            difference = {"a_quote": a, "b_quote": b, "note": "They end in other ways.", "axis": "function"}
            arguments |= {"relation": "distinct", "differences": [difference]}
        return {"calls": [{"name": "judge", "arguments": arguments}]}

    def _finds_same(self, question, planning):
        """None for a question that is not in the short test."""
        quoted = re.findall(r"<patent>(.*?)</patent>" if planning == "tools" else r'"(.*?)"', question)
        context = re.findall(r"<patent>(.*?)</patent>", question)[0]
        for item in bundled(planning):
            texts = f"{item.a} {item.b}"
            if context in texts and all(words in texts for words in quoted):
                by_chance = zlib.crc32(question.encode()) % 2 == 0
                return {"perfect": item.same, "same": True, "random": by_chance}[self.skill]
        return None

    def _three_questions(self, request):
        """They differ by patent and by level."""
        word = re.findall(r"\w+", request)[3]
        level = "deep" if "deeper" in request else "surface"
        return json.dumps({i: f"What is the {level} florbic gate {i} of {word} {len(request)}?" for i in "123"})
