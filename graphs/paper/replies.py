"""The JSON in which the paper asks for questions and answers. A reply is read even if it is cut off, or is not JSON."""

import re
from dataclasses import replace

from pydantic_core import from_json

from ...tools.models.base import Json, Reply
from ...tools.text import squeeze
from ..reasoning.citations import whole_sentences

_QUESTION_SHAPE: Json = {"type": "string", "pattern": '^(What|How|Why|Which) [^?"\\\\\n]{8,160}\\?$'}
QUESTIONS: Json = {
    "type": "object",
    "properties": dict.fromkeys("123", _QUESTION_SHAPE),
    "required": ["1", "2", "3"],
    "additionalProperties": False,
}
ANSWER: Json = {
    "type": "object",
    "properties": {"answer": {"type": "string"}},
    "required": ["answer"],
    "additionalProperties": False,
}

_QUESTION = re.compile(r"[^\W\d_][^?\n]{5,400}\?")
_LABEL = re.compile(r"^\W{0,20}(?:q(?:uestion)?\s*(?:\d+\s*)?[:.)]|\d+[.)])\s*", re.IGNORECASE | re.MULTILINE)


def read_questions(reply: str) -> list[str]:
    """Without numbering or emphasis. Each has at most 400 characters."""
    lines = "\n".join(_fields(reply).values()) or reply
    plain = _LABEL.sub("", lines.replace("*", ""))
    return list(dict.fromkeys(squeeze(found) for found in _QUESTION.findall(plain)))


def read_answer(reply: Reply) -> str:
    return whole_sentences(replace(reply, text=_fields(reply.text).get("answer", reply.text)))


def _fields(reply: str) -> dict[str, str]:
    """The text fields of the first JSON object in it."""
    start = reply.find("{")
    try:
        found = from_json(reply[max(start, 0) :], allow_partial="trailing-strings")
    except (ValueError, TypeError):
        return {}
    return {name: value for name, value in found.items() if isinstance(value, str)} if isinstance(found, dict) else {}
