"""Acronyms that a text spells out, as in "user equipment (UE)" or "UE (user equipment)".

An acronym has 2 to 10 characters, and its long form has its letters in order, within 12 words.
"""

import re
from dataclasses import dataclass

from .text import Span

_SHORT = r"(?=[\w-]*[A-Z][\w-]*[A-Z0-9]|\d[A-Z])[A-Za-z0-9][\w-]{1,9}"
_SHORT_IN_BRACKETS = re.compile(rf"\(\s*[“\"]?({_SHORT})[”\"]?\s*\)")
_LONG_IN_BRACKETS = re.compile(rf"(?<![\w-])({_SHORT})\s+\(([A-Za-z][A-Za-z -]{{5,120}})\)")
_WORD = re.compile(r"[^\W_]+")
_LOOK_BACK = 160  # characters
_SPARE_WORDS = 2  # such as "of" and "and", which give no letter


@dataclass(frozen=True)
class Definition:
    short: str
    long: str
    brackets: Span


def singular(acronym: str) -> str:
    return acronym[:-1] if re.fullmatch(r".*[A-Z0-9]s", acronym) else acronym


def definitions(text: str) -> list[Definition]:
    found = []
    for match in _SHORT_IN_BRACKETS.finditer(text):
        short = singular(match[1])
        before = text[max(match.start() - _LOOK_BACK, 0) : match.start()]
        long = _long_form(short, re.split(r"[;:.()]", before)[-1])
        if long:
            found.append(Definition(short, long, match.span()))
    for match in _LONG_IN_BRACKETS.finditer(text):
        short = singular(match[1])
        if _spells(short, match[2]):
            found.append(Definition(short, match[2], (match.start(2) - 1, match.end())))
    return found


def _long_form(short: str, before: str) -> str | None:
    """The last words of `before` that spell the acronym: one word a letter if that fits, else as few as do."""
    starts = [word.start() for word in _WORD.finditer(before)]
    counts = [len(short), *range(1, len(short) + _SPARE_WORDS + 1)]
    endings = (before[starts[-count] :].strip() for count in counts if count <= len(starts))
    return next((ending for ending in endings if _spells(short, ending)), None)


def _spells(short: str, long: str) -> bool:
    letters = [letter for letter in short.lower() if letter.isalpha()]
    rest = iter(long.lower())
    starts_alike = short[0].isdigit() or long.lower().startswith(letters[0])
    return starts_alike and len(long) > len(short) and all(letter in rest for letter in letters)
