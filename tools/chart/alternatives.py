"""A limitation that offers alternatives is disclosed by any one of them."""

import re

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
_ITEM = r"(?:(?:an?|the) )?[\w./%-]+"
_SHORT_ITEM_WORDS = 3
_MOST = 12


def readings(statement: str) -> list[str]:
    """The statement with each alternative of its first list in the list's place. Empty if it has no list."""
    if _NEGATED.search(statement):  # "free of A or B" excludes both
        return []
    before, items, after = _opened_list(statement) or _list_with_or(statement) or ("", [], "")
    return [f"{before}{item}{after}" for item in items[:_MOST]]


def _opened_list(statement: str) -> tuple[str, list[str], str] | None:
    """Such as "at least one of A, B and C". It ends at the first comma after its conjunction."""
    opener = _OPENED.search(statement)
    conjunction = opener and _CONJUNCTION.search(statement, opener.end())
    if not (opener and conjunction):
        return None
    last, comma, rest = statement[conjunction.end() :].partition(",")
    items = _SEPARATOR.split(statement[opener.end() : conjunction.end()] + last)
    is_predicate = opener[0].lower().startswith(("is ", "are "))
    verb = opener[0].split()[0] + " " if is_predicate else ""
    return statement[: opener.start()] + verb, items, comma + rest


def _list_with_or(statement: str) -> tuple[str, list[str], str] | None:
    """Such as "A, B or C". Nothing marks where it starts, so its items are taken to be as long as its last."""
    joint = _OR.search(statement)
    if not joint:
        return None
    rest = statement[joint.end() :]
    is_short = len(rest.split()) <= _SHORT_ITEM_WORDS
    last = rest if is_short else next(iter(re.findall(f"^{_ITEM}", rest)), "")
    has_article = last.startswith(("a ", "an ", "the "))
    item = _ITEM + r"(?: [\w./%-]+)" + f"{{0,{max(len(last.split()) - 1 - has_article, 0)}}}"
    earlier = re.search(rf"(?<!\S){item}(?:, {item})*$", statement[: joint.start()])
    if not (earlier and last):
        return None
    return statement[: earlier.start()], [*earlier[0].split(", "), last], rest[len(last) :]
