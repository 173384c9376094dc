"""Judging whether a reference discloses a limitation.

Entailment runs one way only, from the passage to the limitation, so a species discloses its genus and not the reverse.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..checker.calibration import sigmoid
from ..models.encoders import Entailer
from .alternatives import readings
from .candidates import Search
from .evidence import Evidence, gather
from .index import ReferenceIndex
from .limitations import Limitation
from .terms import LIGHT
from .types import Finding, Row

FOUND_FROM = 0.6
MISSING_UNDER = 0.2

_CANDIDATES = 3
_SURE = 0.9  # no further passage is read after one that is as good as this
_ENTAILS = 3.0  # log-odds
_WORTH_QUOTING = 0.25  # the share of a limitation's words
_MOST_LACKING = 6  # words, in a note


@dataclass(frozen=True)
class DisclosureJudge:
    index: ReferenceIndex
    entailer: Entailer

    def rows(self, claims: Sequence[Sequence[Limitation]]) -> Iterator[Row]:
        """One for each limitation, however many of the claims have it."""
        searches: dict[str, Search] = {}
        for claim in claims:
            new = [limitation for limitation in claim if limitation.id not in searches]
            searches |= {limitation.id: Search(limitation, self.index) for limitation in new}
            embodiment = [searches[limitation.id].best_passage for limitation in claim]
            for limitation in new:
                yield self._judged(searches[limitation.id], embodiment)

    def _judged(self, search: Search, embodiment: Sequence[int]) -> Row:
        """Judge the limitation as it stands, and if that is not found, by the alternative that comes closest."""
        limitation = search.limitation
        row = self._row(search, self._best(search, embodiment))
        if row.finding == "found" or not (texts := readings(limitation.statement)):
            return row
        searches = [Search(replace(limitation, text=text), self.index) for text in texts]
        closest = max(searches, key=lambda one: one.best_score)
        other = self._row(closest, self._best(closest, embodiment))
        if other.finding == "missing" or other.p <= row.p:
            return row
        note = f"Read with one of its alternatives: “{other.text}”. {other.note}".strip()
        return other.model_copy(update={"text": limitation.text, "note": note})

    def _best(self, search: Search, embodiment: Sequence[int]) -> Evidence:
        """The entailment model is slow, so it reads only the passages that could still do better."""
        first, *others = search.candidates(_CANDIDATES, embodiment)
        best = gather(search, first, self.entailer)
        for candidate in others:
            good_enough = _SURE if candidate.first.in_description else FOUND_FROM
            if sigmoid(best.log_odds) < good_enough and candidate.is_promising:
                best = max(best, gather(search, candidate, self.entailer), key=lambda one: one.log_odds)
        return self._trimmed(search, best)

    def _trimmed(self, search: Search, evidence: Evidence) -> Evidence:
        """Without a second sentence, where the first says it all."""
        first, *second = evidence.candidate.sentences
        needed = 0 if evidence.values else _ENTAILS  # a unit says what is measured, without the word for it
        if not second or evidence.entailment < needed or sigmoid(evidence.log_odds) < FOUND_FROM:
            return evidence
        alone = gather(search, search.candidate(first), self.entailer)
        return alone if alone.entailment >= needed and sigmoid(alone.log_odds) >= FOUND_FROM else evidence

    def _row(self, search: Search, evidence: Evidence) -> Row:
        p = round(sigmoid(evidence.log_odds), 3)
        finding = finding_at(p)
        limitation = search.limitation
        row = Row(id=limitation.id, text=limitation.text, finding=finding, p=p, note=_note(search, evidence, finding))
        if finding == "missing" and evidence.candidate.coverage < _WORTH_QUOTING:
            return row
        return row.quoting(self.index.quotes(evidence.candidate.sentences))


def finding_at(p: float) -> Finding:
    if p >= FOUND_FROM:
        return "found"
    return "missing" if p < MISSING_UNDER else "unclear"


def _note(search: Search, evidence: Evidence, finding: Finding) -> str:
    notes = [check.note for check in evidence.values if check.claimed != check.stated]
    lacking = search.lacking(evidence.candidate.keys | LIGHT)
    if finding == "found":
        if lacking:
            notes.append(f"Matched by meaning: the quote lacks {_listed(lacking, 'and')}.")
        return " ".join(notes)
    nowhere = search.absent_words()
    unquoted = [word for word in lacking if word not in nowhere]
    is_quoted = evidence.candidate.coverage >= _WORTH_QUOTING
    if evidence.is_contradicted and is_quoted and not notes:
        notes.append("The passage seems to say otherwise.")
    if nowhere:
        notes.append(f"The reference nowhere uses {_listed(nowhere, 'or')}.")
    if unquoted and is_quoted:
        notes.append(f"The closest passage lacks {_listed(unquoted, 'and')}.")
    if not (notes or lacking):
        notes.append("The passage has its words, but may not combine them in this way.")
    return " ".join(notes)


def _listed(words: Sequence[str], conjunction: str) -> str:
    *others, last = [f"“{word}”" for word in words[:_MOST_LACKING]]
    return f"{', '.join(others)} {conjunction} {last}" if others else last
