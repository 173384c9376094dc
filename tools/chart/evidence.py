"""What speaks for and against one passage disclosing one limitation, and how much."""

import math
from dataclasses import dataclass
from itertools import pairwise

from ..models.encoders import Entailer
from .candidates import Candidate, Search
from .terms import LIGHT
from .values import ValueCheck, check_values, values_in

# Log-odds. The weights were set on applications' first claims against their own descriptions.
_BASE = -6.2
_COVERAGE = 4.0
_NEARBY = 3.0
_PHRASING = 1.5
_MEANING = 2.0
_ENTAILED = 0.75
_NOT_ENTAILED = 0.1
_LEAST_ENTAILMENT = -4  # a lower one counts as this

# The most that a passage can get.
_AT_BEST = 4.0
_WITH_A_GAP = 0.0
_CONTRADICTED = -0.9
_RULED_OUT = -2.5
# And the least, if it is close in meaning: it may say the same in other words, so it is worth a reader's time.
_CLOSE_IN_MEANING = -1.1
_CLOSE_FROM = 0.7  # cosine

# The entailment that makes up for what a passage lacks.
_FOR_A_RELATION = 2.5
_FOR_A_NEW_TERM = -1.0
_FOR_A_DISTANT_TERM = -3.0

_SURROUNDINGS = 5  # passages on either side
_MAY_BE_LACKING = 0.15  # the share of the words that the surroundings may lack, if the reference has them elsewhere
_CONTRADICTS_FROM = 2.0
_RELATIONS = frozenset({"only", "before", "after", "more", "less", "most", "least"})


@dataclass(frozen=True)
class Evidence:
    """`nearby` is the share of the limitation's words that the passage's surroundings have.

    `needs` is the entailment without which the passage is not enough, as it lacks something that could decide.
    """

    candidate: Candidate
    nearby: float
    entailment: float
    needs: float
    is_contradicted: bool
    values: list[ValueCheck]

    @property
    def log_odds(self) -> float:
        candidate = self.candidate
        per_entailment = _ENTAILED if self.entailment > 0 else _NOT_ENTAILED
        weighed = (
            _BASE
            + _COVERAGE * candidate.coverage
            + _NEARBY * self.nearby
            + _PHRASING * candidate.phrasing
            + _MEANING * candidate.cosine
            + per_entailment * max(self.entailment, _LEAST_ENTAILMENT)
        )
        if candidate.cosine >= _CLOSE_FROM and not self.is_contradicted:
            weighed = max(weighed, _CLOSE_IN_MEANING)
        return min(weighed, self._ceiling + weighed / 100)  # of two doubtful passages, the better is still ahead

    @property
    def _ceiling(self) -> float:
        fits = {check.fit for check in self.values}
        if fits & {"broader", "outside"}:
            return _RULED_OUT
        if self.is_contradicted:
            return _CONTRADICTED
        has_unmet_value = any(fit != "within" for fit in fits)
        return _WITH_A_GAP if has_unmet_value or self.entailment < self.needs else _AT_BEST


def gather(search: Search, candidate: Candidate, entailer: Entailer) -> Evidence:
    index = search.index
    statement = search.limitation.statement
    values = check_values(search.values, values_in(candidate.premise, index.glossary))
    for check in values:
        if check.fit == "within":  # code has settled it, and the model is poor at numbers
            statement = statement.replace(check.claimed, check.stated, 1)
    entailment, contradiction = entailer.infer([(candidate.premise, statement)])[0]
    if contradiction >= _CONTRADICTS_FROM and len(candidate.sentences) > 1:
        # Any "not" in the second sentence reads as a contradiction, so the first is asked alone.
        _, contradiction = entailer.infer([(candidate.first.text, statement)])[0]

    surroundings = index.around(candidate.first, _SURROUNDINGS)
    nearby = search.share({key for sentence in surroundings for key in sentence.keys})
    # The model takes "if X is not so" to contradict "X is not so".
    negates_alike = bool(_negations(search)) and _negations(search) <= candidate.pairs and candidate.coverage > 0.9
    return Evidence(
        candidate,
        nearby=nearby,
        entailment=float(entailment),
        needs=_entailment_needed(search, candidate, nearby),
        is_contradicted=bool(contradiction >= _CONTRADICTS_FROM) and not negates_alike,
        values=values,
    )


def _entailment_needed(search: Search, candidate: Candidate, nearby: float) -> float:
    has_relations = _relations(search.limitation.text, search) <= _relations(candidate.premise, search)
    if not (has_relations and _negations(search) <= candidate.pairs):
        return _FOR_A_RELATION
    if search.absent_words() or _has_strange_compound(search):
        return _FOR_A_NEW_TERM
    return _FOR_A_DISTANT_TERM if nearby < 1 - _MAY_BE_LACKING else -math.inf


def _relations(text: str, search: Search) -> set[str]:
    return {token.key for token in search.index.glossary.tokens(text) if token.role == "logic"} & _RELATIONS


def _negations(search: Search) -> set[tuple[str, str]]:
    return {pair for pair in search.pairs if pair[0] == "not"}


def _has_strange_compound(search: Search) -> bool:
    """A reference with an infrared lamp and a thermocouple has no "infrared thermocouple"."""
    compounds = [(one, other) for one, other in pairwise(search.terms) if other.start - one.end == 1]
    return not all(
        search.index.joins(one.key, other.key) for one, other in compounds if not {one.key, other.key} & LIGHT
    )
