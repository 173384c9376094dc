"""From what a user typed to a patent text: the text itself, a file, or the number of an imported patent.

Every command resolves its texts here. A file or a number may name a claim, as in "US8930553 claim 8".
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ...tools.checker.limits import identical
from ...tools.checker.types import Side
from ...tools.errors import InputError
from ...tools.formats.documents import SUFFIXES
from ...tools.patents.claims.lists import is_amended, label_of, split_claims
from ...tools.patents.drafts import read_draft, read_draft_text
from ...tools.patents.numbers import patent_id
from ...tools.patents.references import Part, Reference
from ...tools.patents.store import PatentStore

_BY_CLAIMS = "The two abstracts are identical, so the first independent claims are compared instead."
_LONGEST_NAME = 1000
_DRAFTS = (".pdf", ".docx")
_OTHER_SUFFIXES = (".doc", ".rtf", ".odt", ".csv", ".xlsx", ".xml", ".json")
_LOOKS_LIKE_PATH = re.compile(
    r"(?:[~.]{0,2}[/\\]|[A-Za-z]:\\)\S.*|\S+\.[a-z]{2,5}|\S+[/\\]\S+"
    rf"|.{{1,120}}(?:{'|'.join(map(re.escape, SUFFIXES + _OTHER_SUFFIXES))})",
    re.IGNORECASE,
)
_LOOKS_LIKE_NUMBER = re.compile(r"(?:PCT/)?[A-Z]{2}[A-Z /-]{0,4}\d[\d ,./-]{3,}\w{0,6}(?i:,? claims?\b.{0,20})?")
_NAMED_CLAIM = (
    re.compile(r"(?P<name>.+?)(?:[,:]? +|[#:])\(?claim ?(?P<claim>\d{1,3})\)?", re.IGNORECASE),
    re.compile(r"claim ?(?P<claim>\d{1,3}) (?:of|in|from) (?P<name>.+)", re.IGNORECASE),
)


@dataclass(frozen=True)
class Located:
    """A whole document. `name` is its file's name or its number, and empty for typed text."""

    reference: Reference
    name: str = ""
    claim: int | None = None  # if the user named one with it
    path: Path | None = None

    @property
    def confidential(self) -> bool:
        return self.path is not None and self.path.suffix.lower() in _DRAFTS


@dataclass(frozen=True)
class Given:
    """The text to compare."""

    text: str
    origin: str = ""  # to tell the user what was read; empty for typed text
    confidential: bool = False
    patent: str | None = None  # its id, if it was imported
    source: Located | None = None  # None for typed text
    note: str = ""  # a warning for its run


def resolve(value: str, home: Path, part: Part = "abstract", claim: int | None = None) -> Given:
    """Typed text is taken as it is, unless it is an amended claim, or a list of which one claim is wanted."""
    source = _find(value, home)
    if source is None and claim is None and not _is_claim_listing(value, part):
        return Given(value)
    source = source or Located(read_draft_text(value))
    if source.claim is not None and claim not in (None, source.claim):
        raise InputError(f"{value.strip()} and --claim {claim} name different claims. Drop one of them.")
    excerpt = source.reference.excerpt(part, claim if source.claim is None else source.claim)
    origin = ". ".join([excerpt.name, *(warning.removesuffix(".") for warning in excerpt.warnings)])
    return Given(
        excerpt.text,
        origin=f"{source.name}: {origin}" if source.name else origin,
        confidential=source.confidential,
        patent=source.name if source.name and source.path is None else None,
        source=source,
    )


def beyond_identical_abstracts(pair: Mapping[Side, Given]) -> dict[Side, Given]:
    """A continuation repeats its parent's abstract and claims something else, so then the claims are compared."""
    if identical(pair["a"].text, pair["b"].text) and (a := _claim_for(pair["a"])) and (b := _claim_for(pair["b"])):
        return {"a": a, "b": b}
    return dict(pair)


def _claim_for(given: Given) -> Given | None:
    """None unless it is the abstract of a document that has claims."""
    source = given.source
    if source is None or not source.reference.claims or given.text != source.reference.abstract:
        return None
    excerpt = source.reference.excerpt("claims")
    return replace(given, text=excerpt.text, origin=f"{source.name}: {excerpt.name}", note=_BY_CLAIMS)


def locate(value: str, home: Path) -> Located:
    """The whole of a file, an imported patent or a typed text."""
    return _find(value, home) or Located(read_draft_text(value))


def _find(value: str, home: Path) -> Located | None:
    """None for typed text. What looks like a file's name or a patent's number, and is not found, is an error."""
    name = value.strip()
    if not name or len(name) > _LONGEST_NAME or "\n" in name:
        return None
    claim = None
    named = next(filter(None, (pattern.fullmatch(name) for pattern in _NAMED_CLAIM)), None)
    if named and not _existing_path(name):
        name = named["name"]
        claim = int(named["claim"])
    if path := _existing_path(name):
        return Located(read_draft(path), path.name, claim, path)
    if patent_id(name) or _LOOKS_LIKE_NUMBER.fullmatch(name):
        patent = PatentStore(home).require(name)
        return Located(patent.reference(), patent.id, claim)
    if _LOOKS_LIKE_PATH.fullmatch(name.strip("'\"")):
        raise InputError(f"There is no file at {name}. Check the path, or give the patent's text in quotes.")
    return None


def _is_claim_listing(text: str, part: Part) -> bool:
    if label_of(text.strip()) is None:
        return False
    return is_amended(text) or (part == "claims" and len(split_claims(text)) > 1)


def _existing_path(name: str) -> Path | None:
    path = os.path.expanduser(name.strip("'\""))  # noqa: PTH111 (unlike pathlib, these two never raise)
    return Path(path) if os.path.exists(path) else None  # noqa: PTH110


def approved(reply: str, query: str, *, blank: bool = True) -> str:
    """The query to send, or an empty one for none. `blank` is whether an empty reply means yes."""
    answer = reply.strip().lower()
    if not answer:
        return query if blank else ""
    if answer in ("y", "yes"):
        return query
    return "" if answer in ("n", "no") else reply
