"""Cutting a list of claims into its claims, as they stand once amendments and notes are taken out."""

import re
from dataclasses import dataclass

from ...text import shorten, squeeze

_CANCELLED = r"(?:cancell?ed|deleted|not entered|void)"
CANCELLED = re.compile(rf"[(\[] ?{_CANCELLED}\b|(?:(?:are|is|have been) )?{_CANCELLED}\b(?:\W*$| without)", re.I)
_STATUS = re.compile(
    r"[(\[] ?(?:(?:original(?:ly)?|new(?:ly)?|currently|previously|presently|once|twice|thrice|amended|presented|added"
    r"|withdrawn|allowed|rejoined|reinstated|unchanged|filed|and)\b[ ,;/–—-]*){1,5}[)\]][ :.]*",
    re.IGNORECASE,
)
_LABEL = (
    r"(?P<word>[\[【]?claims?\s)?(?P<first>\d{1,3})"
    r"(?:\.?\s?(?:[-–—]|to|through|and)\s?(?P<last>\d{1,3})(?=\W{0,4}(?:are\s|have\sbeen\s)?" + _CANCELLED + "))?"
    r"(?:\s?[.):\]】](?!\d)|(?=\s[(\[][A-Z])|(?(word)(?=[ \t]*\n|\s(?:is\s|are\s)?" + _CANCELLED + r")|(?!)))\**\s*"
)
_LABEL_AT_START = re.compile(_LABEL, re.IGNORECASE)
_BEFORE_LABEL = (
    r"(?P<line>^)[ \t*#]*+"
    r"|(?<=[.:?!)\]])[ \t]*+(?<!\d[.:])"  # after the end of a sentence, and not within 1.2.
    r"|(?<=[a-z,]) (?=\d+\. (?-i:The|An?) )"  # after a claim that lacks its full stop
)
_LABEL_IN_LIST = re.compile(f"(?:{_BEFORE_LABEL}){_LABEL}", re.IGNORECASE | re.MULTILINE)
_OPENER = re.compile(r"[(\[]|(?:an?|the|one or more|use of|method|apparatus|system|device|process)\b", re.IGNORECASE)
_ABBREVIATION = re.compile(r"\b(?:figs?|nos?|e\.g|i\.e|approx|etc|vs?|al|spp?|wt|vol|min|max|eq|[A-Z])\.\Z", re.I)
_NOTE_WORD = (
    r"(?:(?:draft(?:ing|er's)? |attorney(?:'s)? )?notes?|comments?|remarks?|n\.?b\.?|to ?do|query|support|basis)"
)
_BRACKETED_NOTE = re.compile(rf"\[{_NOTE_WORD}\b[^\[\]]{{0,1000}}\]|\({_NOTE_WORD}:[^()]{{0,1000}}\)", re.IGNORECASE)
_NOTE = re.compile(rf"(?<=\.)\s+\W{{0,3}}{_NOTE_WORD}\b[^.:\n]{{0,30}}:", re.IGNORECASE)
_NEW_SENTENCE = re.compile(r"(?<=\.)[^\S\n]*\n\s*(?=[*#>\[(_/-]{0,4} ?[A-Z][A-Za-z ])")
_DELETED = re.compile(r"\[\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\]\]|⟦[^⟦⟧]*⟧|~~[^~]+~~")


@dataclass(frozen=True)
class Label:
    """The number, or the range of cancelled numbers, with which a claim starts. Its wording starts at `end`."""

    numbers: range
    end: int


def label_of(claim: str) -> Label | None:
    found = _LABEL_AT_START.match(claim)
    if not found:
        return None
    status = _STATUS.match(claim, found.end())
    return Label(_numbers(found), status.end() if status else found.end())


def is_amended(text: str) -> bool:
    """Whether it has a status label or deleted words."""
    return bool(_STATUS.search(text) or _DELETED.search(text))


def accept_deletions(text: str) -> str:
    """Without the words that an amendment deletes by [[double brackets]] or by ~~striking~~."""
    marked = _DELETED.sub("\0", text)
    return re.sub(r" ?\0+(?=[ ,.;:])|\0", "", marked)


def split_claims(text: str, warnings: list[str] | None = None) -> dict[int, str]:
    """Each claim on one line, with its number in front, by that number. A cancelled range stays one entry.

    What stands between claims is left out, and named in `warnings`.
    """
    warnings = [] if warnings is None else warnings
    text = accept_deletions(text)
    starts = _starts(text)
    lead = text[: starts[0].start()] if starts else text
    claims: dict[int, str] = {}
    if not starts or _reads_as_a_claim(lead):
        if not starts or _numbers(starts[0])[0] != 2:
            return {1: squeeze(text)} if text.strip() else {}
        claims[1] = f"1. {_wording(1, lead, warnings)}"
    ends = [start.start() for start in starts[1:]] + [len(text)]
    for start, end in zip(starts, ends, strict=True):
        numbers = _numbers(start)
        label = f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else numbers[0]
        claims[numbers[0]] = f"{label}. {_wording(numbers[0], text[start.end() : end], warnings)}".strip()
    return claims


def _numbers(label: re.Match[str]) -> range:
    first = int(label["first"])
    return range(first, max(first, int(label["last"] or first)) + 1)


def _reads_as_a_claim(text: str) -> bool:
    return bool(re.match(r"\s*An? [^\n]*\w[^\n]*\.\s*\Z", text) or re.search(r"\bcompris", text))


def _starts(text: str) -> list[re.Match[str]]:
    starts: list[re.Match[str]] = []
    for label in _LABEL_IN_LIST.finditer(text):
        last = _numbers(starts[-1])[-1] if starts else None
        if _starts_a_claim(label, last):
            starts.append(label)
    return starts


def _starts_a_claim(label: re.Match[str], last: int | None) -> bool:
    """Numbered steps, figures and wrapped references have numbers too. The longer a jump, the more must fit."""
    before = label.string[max(0, label.start() - 80) : label.start()].rstrip()
    after = label.string[label.end() : label.end() + 40]
    jump = int(label["first"]) - (last or 0)
    if jump < 1 or re.search(r"\b(?:figs?\.|nos?[.:])\Z", before, re.IGNORECASE):
        return False
    if CANCELLED.match(after) or _STATUS.match(after):
        return True
    opens = bool(_OPENER.match(after))
    is_capital = after[:1].isupper()
    starts_line = label["line"] is not None
    if last is None:
        return opens or is_capital or not before
    if re.search(r"\b(?:claims?|of|to)\Z", before):
        return False
    if re.search(r"(?:[:;,]|\band|\bor)\Z", before):
        return jump == 1 and bool(re.match(r"The\b", after))
    if jump == 1:
        return opens or is_capital or (starts_line and before.endswith("."))
    return is_capital and (jump <= 5 or (opens and starts_line))


def _wording(number: int, text: str, warnings: list[str]) -> str:
    text = _BRACKETED_NOTE.sub("", text).strip()
    end = _end_of_claim(text)
    if rest := squeeze(text[end:]):
        warnings.append(f"Claim {number} is followed by text that was left out: “{shorten(rest, 8)}”.")
    wording = squeeze(text[:end])
    status = _STATUS.match(wording)
    return wording[status.end() :] if status else wording


def _end_of_claim(text: str) -> int:
    """A claim is one sentence, unless its author wrote every element as one."""
    note = _NOTE.search(text)
    end = note.start() if note else len(text)
    for stop in _NEW_SENTENCE.finditer(text, 0, end):
        claim = text[: stop.start()]
        if _ABBREVIATION.search(claim[-10:]) or claim.count("(") > claim.count(")"):
            continue
        last_element = re.split(r"[:;]", claim)[-1]
        is_sentence_itself = ":" in claim and re.match(r"\s*\n\s*[A-Z][a-z ]", last_element)
        return end if is_sentence_itself else stop.start()
    return end
