"""Plain English text from what an export puts in a cell: markup, placeholders, and lists of translations."""

import ast
import html
import json
import re
import warnings
from collections.abc import Mapping

from ...formats.tables import cell_text
from ...text import clean, squeeze
from ..claims.lists import label_of

MAX_DEPTH = 12  # of a nested value

# The keys under which Lens, BigQuery, PatentsView and the EPO keep the text of a structure.
_TEXT_KEYS = (
    *("text", "claims", "claim_text", "p", "$", "#text", "en", "EN"),
    *("value", "extracted_name", "name", "assignee_organization"),
    *("code", "symbol", "classifications", "cpc_group_id"),
)
_LANGUAGE_KEYS = ("lang", "language", "@lang")
_STRUCTURE = re.compile(r"""\[\s*(?:[{'"].*)?\]|\{\s*(?:['"].*)?\}""", re.DOTALL)

_INLINE_TAG = re.compile(r"</?(?:b|i|u|em|strong|sub|sup|span|mark|font|claim-ref|figref)(?:\s[^<>]{0,300})?>", re.I)
_BLOCK_TAG = re.compile(r"</?(?:p|br|div|li|heading|abstract|claim|claims|claim-text|img)(?:\s[^<>]{0,300})?/?>", re.I)
_ENTITY = re.compile(r"&#?\w{2,8};")
_NOTHING = re.compile(
    r"\W*(?:n/?a|null|none|nan|\\n|(?:(?:the )?(?:abstract|title|claims?|description|text) )?(?:is )?"
    r"(?:not available|unavailable|not found|missing)|no (?:english )?(?:abstract|title|claims|description|data|text)"
    r"(?: is)?(?: available| found| provided)?(?: for this \w+)?|published without (?:an )?abstract)?\W*",
    re.IGNORECASE,
)
# Espacenet runs these notices into the text, so in "US4500002A folding ladder" the A is an article.
_DOCUMENT = r"[A-Z]{2,4} ?\d+(?: ?\([A-Z]\d?\)| ?[A-Z]\d|[A-Z](?= An? | The |\W*$|\W+[Aa]bstract of))?"
_NOTICES = re.compile(
    rf"(?:(?:(?i:abstract not available for|abstract of corresponding document:?)\s*{_DOCUMENT}|Abstract of {_DOCUMENT}"
    r"|\(57\)(?: Abstract)?|Translated from [A-Z][a-z]+)[\s.:—-]*)+"
)
_LANGUAGE_MARK = re.compile(r"(?:^|(?<=\s))[(\[](EN|FR|DE|ES|PT|RU|ZH|JA|KO|AR|IT|NL)[)\]]\s*")


def plain_text(cell: str) -> str:
    """Line breaks are kept. Empty for a placeholder, and for a structure in which no text is found."""
    cell = cell.strip()
    if _STRUCTURE.fullmatch(cell):
        cell = _spelled_structure(cell)
    if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', ""):
        cell = cell[1:-1].replace('""', '"')  # PatentsView's query tool quotes every cell twice
    if "<" in cell:
        cell = _BLOCK_TAG.sub("\n\n", _INLINE_TAG.sub("", cell))
    if "&" in cell:
        cell = _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
    if _LANGUAGE_MARK.match(cell):
        cell = _english_of_marked(cell)
    if notices := _NOTICES.match(cell):
        cell = cell[notices.end() :]
    return "" if len(cell) < 60 and _NOTHING.fullmatch(cell) else clean(cell).strip()


def texts_in(value: object, depth: int = 0) -> list[str]:
    """The texts of a nested value. Of several translations, the English one, or else the first."""
    if depth > MAX_DEPTH:
        return []
    if isinstance(value, Mapping):
        key = next((key for key in _TEXT_KEYS if value.get(key)), None)
        return texts_in(value[key], depth + 1) if key else []
    if isinstance(value, list):
        return [text for item in _in_one_language(value) for text in _item_texts(item, depth + 1)]
    return [cell_text(value)] if value is not None else []


def numbered(claims: list[str]) -> list[str]:
    """Lens gives European claims one by one, without their numbers."""
    if len(claims) < 2 or any(label_of(squeeze(claim)) for claim in claims):
        return claims
    return [f"{number}. {claim}" for number, claim in enumerate(claims, 1)]


def _item_texts(item: object, depth: int) -> list[str]:
    """Lens gives a claim as a list of its lines, which belong together."""
    texts = texts_in(item, depth)
    return ["\n".join(texts)] if isinstance(item, Mapping) and "claim_text" in item else texts


def _in_one_language(items: list[object]) -> list[object]:
    languages = [_language(item) for item in items]
    chosen = "en" if "en" in languages else next(iter(languages), "")
    return [item for item, language in zip(items, languages, strict=True) if language == chosen]


def _language(item: object) -> str:
    if not isinstance(item, Mapping):
        return ""
    return next((str(item[key]).lower()[:2] for key in _LANGUAGE_KEYS if item.get(key)), "")


def _spelled_structure(cell: str) -> str:
    """A structure that was saved as JSON, or as Python prints it. Anything else is text that has brackets."""
    cell = re.sub(r"(?<=\})\s+(?=\{)", ", ", cell)  # NumPy prints no commas
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return "\n\n".join(texts_in(parse(cell)))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return cell


def _english_of_marked(cell: str) -> str:
    """Patentscope writes "(EN) A valve (FR) Une vanne"."""
    _, *pieces = _LANGUAGE_MARK.split(cell)
    texts = dict(zip(pieces[::2], pieces[1::2], strict=True))
    return texts.get("EN", pieces[1])
