"""What speaks for and against one passage disclosing one limitation, and how much."""

from dataclasses import dataclass

from ..models.encoders import Entailer
from .candidates import Candidate, Search
from .values import ValueCheck, check_values, values_in

# Log-odds. The weights were set on applications' first claims against their own descriptions.
_BASE = -6.6
_COVERAGE = 4.0
_NEARBY = 3.0
_PHRASING = 1.5
_MEANING = 2.0
_ENTAILED = 0.7
_NOT_ENTAILED = 0.1
_CAP = 4.0
_DOUBT = 0.0  # the most that a row gets when something in it is unaccounted for
_AGAINST = -2.5  # and when the passage rules it out

_SURROUNDINGS = 5  # passages on either side
_MAY_BE_LACKING = 0.15  # the share of the words that the surroundings may lack, if the reference has them elsewhere
_VOUCHES_FROM = 1.0  # the entailment that makes up for a word
_VOUCHES_IN_PREAMBLE = -1.0  # a preamble mostly names a purpose, in words that the claim does not depend on
_CONTRADICTS_FROM = 2.0
_RELATIONS = frozenset({"not", "only", "before", "after", "more", "less", "most", "least"})


@dataclass(frozen=True)
class Evidence:
    """`nearby` is the share of the limitation's words that the passage's surroundings have.

    It `has_gap` if it lacks a word that could decide: one that the whole reference lacks, or a relation such as "before".
    """

    candidate: Candidate
    nearby: float
    has_gap: bool
    entailment: float
    contradiction: float
    values: list[ValueCheck]
    is_preamble: bool

    @property
    def is_contradicted(self) -> bool:
        return self.contradiction >= _CONTRADICTS_FROM

    @property
    def log_odds(self) -> float:
        candidate = self.candidate
        entailment = max(-_CAP, min(self.entailment, _CAP))
        weighed = (
            _BASE
            + _COVERAGE * candidate.coverage
            + _NEARBY * self.nearby
            + _PHRASING * candidate.phrasing
            + _MEANING * candidate.cosine
            + entailment * (_ENTAILED if entailment > 0 else _NOT_ENTAILED)
        )
        return min(weighed, self._ceiling + weighed / 100)  # of two doubtful passages, the better is still ahead

    @property
    def _ceiling(self) -> float:
        fits = {check.fit for check in self.values}
        if fits & {"broader", "outside"}:
            return _AGAINST
        is_vouched_for = self.entailment >= (_VOUCHES_IN_PREAMBLE if self.is_preamble else _VOUCHES_FROM)
        is_incomplete = self.has_gap or self.nearby < 1 - _MAY_BE_LACKING
        if self.is_contradicted or fits - {"within"} or (is_incomplete and not is_vouched_for):
            return _DOUBT
        return _CAP


def gather(search: Search, candidate: Candidate, entailer: Entailer) -> Evidence:
    index = search.index
    premise = candidate.premise
    statement = search.limitation.statement
    values = check_values(search.values, values_in(premise, index.glossary))
    for check in values:
        if check.fit == "within":  # code has settled it, and the model is poor at numbers
            statement = statement.replace(check.claimed, check.stated, 1)
    entailment, contradiction = entailer.infer([(premise, statement)])[0]

    surroundings = {key for other in index.around(candidate.sentences[0], _SURROUNDINGS) for key in other.keys}
    lacks_relation = not _relations(statement, search) <= _relations(premise, search)
    return Evidence(
        candidate,
        nearby=search.share(surroundings),
        has_gap=lacks_relation or bool(search.lacking(index.vocabulary)),
        entailment=float(entailment),
        contradiction=float(contradiction),
        values=values,
        is_preamble=search.limitation.is_preamble,
    )


def _relations(text: str, search: Search) -> set[str]:
    return {token.key for token in search.index.glossary.tokens(text) if token.role == "logic"} & _RELATIONS
