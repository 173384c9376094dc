"""Claims whose disclosure is known: an application's first claim against its own description."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...tools.chart.limitations import limitations_of
from ...tools.errors import InputError
from ...tools.formats.files import read_text
from ...tools.patents.claims import ClaimSet
from ...tools.patents.passages import passages_of
from ...tools.patents.references import Reference
from ...tools.retrieval.bm25 import KeywordIndex
from ...tools.text import words

_RUN = 5  # words
_COPIES_FROM = 0.4  # the share of the claim's runs of words that a paragraph has, or of its own that the claim has
_FOREIGN = 2  # limitations put into each claim
_FOREIGN_WORDS = 6  # a shorter one, such as "a processor", may well be disclosed


@dataclass(frozen=True)
class Application:
    number: str
    abstract: str
    claims: ClaimSet
    description: str

    @property
    def claim(self) -> str:
        return next(iter(self.claims)).text


@dataclass(frozen=True)
class Disclosure:
    """An application's `own` claim, and `foreign` limitations from the most similar other application."""

    own: str
    foreign: list[str]
    reference: Reference

    @property
    def claim(self) -> str:
        return "; ".join([self.own.removesuffix("."), *self.foreign]) + "."

    def is_foreign(self, limitation: str) -> bool:
        """It may have been cut or joined otherwise than in its own claim."""
        return any(limitation in one or one in limitation for one in self.foreign) and limitation not in self.own


def read_applications(path: Path) -> list[Application]:
    try:
        rows = [json.loads(line) for line in read_text(path).splitlines() if line.strip()]
        applications = [
            Application(
                row["patent_id"], row["abstract"], ClaimSet(dict(enumerate(row["claims"], 1))), row["description"]
            )
            for row in rows
        ]
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"Each line of {path} must be JSON with patent_id, abstract, claims and description."
        ) from None
    usable = [application for application in applications if application.claims and application.description]
    if len(usable) < 2:
        raise InputError(f"{path} needs at least two applications that have claims and a description.")
    return usable


def disclosure_of(application: Application, among: Sequence[Application], seed: int = 0) -> Disclosure:
    donor = _most_similar(application, among)
    offered = [
        limitation.text
        for limitation in limitations_of(ClaimSet({1: donor.claim}), 1)[1:]
        if len(limitation.text.split()) >= _FOREIGN_WORDS
    ]
    foreign = random.Random(f"{seed} {application.number}").sample(offered, min(_FOREIGN, len(offered)))
    paragraphs = [text for text in application.description.split("\n\n") if not _copies(text, application.claim)]
    reference = Reference(number=application.number, description=passages_of("\n\n".join(paragraphs)))
    return Disclosure(application.claim, foreign, reference)


def _most_similar(application: Application, among: Sequence[Application]) -> Application:
    others = [other for other in among if other.abstract != application.abstract]
    index = KeywordIndex([f"{other.abstract} {other.claim}" for other in others])
    return others[int(index.scores(f"{application.abstract} {application.claim}").argmax())]


def _copies(paragraph: str, claim: str) -> bool:
    theirs = _runs(paragraph)
    ours = _runs(claim)
    return len(theirs & ours) >= _COPIES_FROM * max(min(len(theirs), len(ours)), 1)


def _runs(text: str) -> set[tuple[str, ...]]:
    found = words(text)
    return {tuple(found[start : start + _RUN]) for start in range(len(found) - _RUN + 1)}
