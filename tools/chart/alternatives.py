"""A limitation that offers alternatives is disclosed by any one of them."""

import re
from typing import NamedTuple

_OPENED = re.compile(
    r"(?:(?:an?|at least one|one or more) (?:[\w-]+ ){0,2})?(?:is |are )?(?:selected|chosen) from "
    r"(?:(?:the|a) group (?:consisting of|comprising|of):? )?"
    r"|\b(?:at least one|one or more|one or both|any one|any|one) of:? |\beither ",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r",? (?:and/or|or|and) |, ")
_CONJUNCTION = re.compile(r" (?:and/or|or|and) ")
_OR = re.compile(r",? (?:and/or|or) (?!(?:more|less|fewer|greater|higher|lower|equal|not)\b)")
_NEGATED = re.compile(r"\b(?:not|no|without|free (?:of|from)|devoid|neither)\b", re.IGNORECASE)
_WORD = r"[\w./%-]+"
_ITEM = rf"(?:(?:an?|the) )?{_WORD}"
_SHORT_ITEM_WORDS = 3
_MOST_READINGS = 12


class _List(NamedTuple):
    """The alternatives, and the text on either side of them."""

    before: str
    items: list[str]
    after: str


def readings(statement: str) -> list[str]:
    """The statement with each alternative of its first list in the list's place. Empty if it has no list."""
    if _NEGATED.search(statement):  # "free of A or B" excludes both
        return []
    found = _opened_list(statement) or _list_with_or(statement)
    if found is None:
        return []
    return [f"{found.before}{item}{found.after}" for item in found.items[:_MOST_READINGS]]


def _opened_list(statement: str) -> _List | None:
    """Such as "at least one of A, B and C". It ends at the first comma after its conjunction."""
    opener = _OPENED.search(statement)
    conjunction = opener and _CONJUNCTION.search(statement, opener.end())
    if not (opener and conjunction):
        return None
    last, comma, rest = statement[conjunction.end() :].partition(",")
    items = _SEPARATOR.split(statement[opener.end() : conjunction.end()] + last)
    is_predicate = opener[0].lower().startswith(("is ", "are "))
    verb = opener[0].split()[0] + " " if is_predicate else ""
    return _List(statement[: opener.start()] + verb, items, comma + rest)


def _list_with_or(statement: str) -> _List | None:
    """Such as "A, B or C". Nothing marks where it starts, so its items are taken to be as long as its last."""
    joint = _OR.search(statement)
    if not joint:
        return None
    rest = statement[joint.end() :]
    last = _last_item(rest)
    has_article = last.startswith(("a ", "an ", "the "))
    further_words = max(len(last.split()) - (2 if has_article else 1), 0)
    item = rf"{_ITEM}(?: {_WORD}){{0,{further_words}}}"
    earlier = re.search(rf"(?<!\S){item}(?:, {item})*$", statement[: joint.start()])
    if not (earlier and last):
        return None
    return _List(statement[: earlier.start()], [*earlier[0].split(", "), last], rest[len(last) :])


def _last_item(after_or: str) -> str:
    """All that follows the "or" if that is short, and else its first word, with any article."""
    if len(after_or.split()) <= _SHORT_ITEM_WORDS:
        return after_or
    found = re.match(_ITEM, after_or)
    return found[0] if found else ""
