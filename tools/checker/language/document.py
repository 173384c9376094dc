"""Two texts made ready to compare: each with its elements, its tokens and, for a claim, its form."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from ...acronyms import definitions
from ...text import Span, keywords
from ..types import SIDES, Side
from .claims import Claim, parse_claim
from .elements import split_elements
from .quantities import AT_LEAST_ONE
from .tokens import Token, tokenize

# What turns a method into a system or a medium. Between claims of two categories, these words are no difference.
_CARRIER = frozenset(
    keywords("""acts apparatus carry cause circuitry code computer computerized device embodied execute executable
    hardware implemented instructions machine media medium memory method operations perform process processor program
    readable step system tangible transitory unit module component usable""")
)
# And these, in an element that recites the carrier.
_NEAR_CARRIER = frozenset(
    keywords("""accessible communication communicatively connected coupled enable encoded operatively out physical
    product storage store using""")
) | {"when", "out"}
_RECITES_CARRIER = re.compile(r"\b(?:instructions|memory|memories|medium|media|processors?|program)\b")
_NEGATIVE_PREFIX = re.compile(r"(?:non|un|in|im|ir|dis)(?=\w{4})")
# "Non" and "un" negate any word. The other prefixes often do not, as in "inflow" and "display", so only these count.
_NEGATED = frozenset(
    keywords("""disallow disassemble disconnect discontinuous disengage dissimilar immiscible immobile immovable
    imperfect impermeable impervious impure inaccessible inaccurate inactive inaudible incompatible incomplete
    incompressible inconsistent incorrect independent indirect inelastic ineligible inflexible inoperable inorganic
    insensitive insoluble insufficient invalid invisible irregular irrelevant irreversible""")
)


@dataclass(frozen=True)
class Document:
    text: str
    claim: Claim | None
    elements: list[Span]
    tokens: list[Token]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(token.key for token in self.tokens)

    @cached_property
    def tokens_by_element(self) -> list[list[Token]]:
        grouped: list[list[Token]] = [[] for _ in self.elements]
        for token in self.tokens:
            grouped[self.element_at(token.start)].append(token)
        return grouped

    @cached_property
    def wordings(self) -> list[tuple[str, ...]]:
        """The keys of each element, grammar aside."""
        return [tuple(token.key for token in tokens if token.role != "grammar") for tokens in self.tokens_by_element]

    @cached_property
    def known_wordings(self) -> frozenset[tuple[str, ...]]:
        return frozenset(self.wordings)

    def element_at(self, position: int) -> int:
        return max(bisect_right(self.elements, position, key=lambda span: span[0]) - 1, 0)

    def element_text(self, index: int) -> str:
        start, end = self.elements[index]
        return self.text[start:end]

    def recites_carrier(self, index: int) -> bool:
        return self.names_carrier(self.elements[index])

    def names_carrier(self, span: Span) -> bool:
        return bool(_RECITES_CARRIER.search(self.quote(span)))

    def written(self, token: Token) -> str:
        return self.text[token.start : token.end]

    def quote(self, span: Span) -> str:
        return self.text[span[0] : span[1]]

    def in_preamble(self, token: Token) -> bool:
        return self.claim is not None and token.end <= self.claim.preamble[1]


Documents = dict[Side, Document]


def prepare(a: str, b: str) -> Documents:
    """Both texts, in an order that does not depend on which is A, so that swapping them mirrors every result.

    An acronym that either text spells out is known in both. A text's own definition comes first.
    """
    a_acronyms = {definition.short: definition.long for definition in definitions(a)}
    b_acronyms = {definition.short: definition.long for definition in definitions(b)}
    first = _document(a, b_acronyms | a_acronyms)
    second = _document(b, a_acronyms | b_acronyms)
    if is_recast(first, second):
        first = _without_carrier(first)
        second = _without_carrier(second)
    documents = {"a": _with_negations_split(first, second), "b": _with_negations_split(second, first)}
    return {side: documents[side] for side in sorted(SIDES, key=lambda side: documents[side].text)}


def is_recast(a: Document, b: Document) -> bool:
    """Whether these are claims of two statutory categories."""
    return a.claim is not None and b.claim is not None and a.claim.category != b.claim.category


def _document(text: str, acronyms: Mapping[str, str]) -> Document:
    return Document(text, parse_claim(text), split_elements(text) or [(0, len(text))], tokenize(text, acronyms))


def _without_carrier(document: Document) -> Document:
    kept: list[Token] = []
    for index, tokens in enumerate(document.tokens_by_element):
        dropped = _CARRIER | _NEAR_CARRIER if document.recites_carrier(index) else _CARRIER
        for token in tokens:
            if token.key not in dropped:
                kept.append(token)
            elif kept and (kept[-1].quantity == AT_LEAST_ONE or document.written(kept[-1]).lower() == "non"):
                kept.pop()
    return replace(document, tokens=kept)


def _with_negations_split(document: Document, other: Document) -> Document:
    """ "Untrusted" becomes "not trusted" where either text has "trusted"."""
    known = document.vocabulary | other.vocabulary
    tokens = []
    for token in document.tokens:
        prefix = _NEGATIVE_PREFIX.match(token.key)
        is_negated = token.key.startswith(("non", "un")) or token.key in _NEGATED
        if prefix and is_negated and token.key[prefix.end() :] in known:
            tokens += [replace(token, key="not", role="logic"), replace(token, key=token.key[prefix.end() :])]
        else:
            tokens.append(token)
    return replace(document, tokens=tokens)
