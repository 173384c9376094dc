"""Rendering a model's chat template so that users' text can never become a control token."""

import re
from collections.abc import Sequence
from typing import Any

from jinja2 import TemplateError

from ..base import Message

_MARK = "\x00"  # cleaned text never holds one


class ChatTemplate:
    def __init__(self, source: str, bos: str, eos: str, special: Sequence[str]) -> None:
        from llama_cpp.llama_chat_format import Jinja2ChatFormatter

        self._format: Any = Jinja2ChatFormatter(source, eos_token=eos, bos_token=bos)
        names = sorted((name for name in special if name.strip() and len(name) > 1), key=len, reverse=True)
        self._special = re.compile("|".join(map(re.escape, names)) or "(?!)")

    def render(self, messages: Sequence[Message]) -> str:
        """The prompt, ready for the assistant's turn, with thinking switched off."""
        turns = [{"role": role, "content": self.defuse(text)} for role, text in messages]
        try:
            return self._render(turns)
        except (TemplateError, ValueError):
            if len(turns) < 2 or turns[0]["role"] != "system":
                raise
            # Some families, such as Gemma, refuse a system turn.
            return self._render(
                [{**turns[1], "content": f"{turns[0]['content']}\n\n{turns[1]['content']}"}, *turns[2:]]
            )

    def preamble(self, messages: Sequence[Message]) -> str:
        """The part of the prompt that comes before the last message's text."""
        return self.render([*messages[:-1], (messages[-1][0], _MARK)]).partition(_MARK)[0]

    def defuse(self, text: str) -> str:
        """Break up anything that the tokenizer would read as a control token, such as <|im_end|>."""
        return self._special.sub(lambda found: f"{found[0][0]}\u200b{found[0][1:]}", text)

    def _render(self, turns: list[dict[str, str]]) -> str:
        return self._format(messages=turns, enable_thinking=False).prompt
