"""Pairs of different inventions that look alike, made from labelled pairs with no model."""

from collections import defaultdict
from collections.abc import Sequence

from sklearn.feature_extraction.text import TfidfVectorizer

from ...tools.checker.language.claims import pair_kind, parse_claim, text_kind
from ...tools.text import overlap
from .pairs import Pair

_CANDIDATES = 10
_SAME_FAMILY = 0.7  # the share of a claim's own abstract that another abstract has, if it is of the same family
_NEAR_COPY = 0.9


def nearest_abstracts(pairs: Sequence[Pair], abstracts: Sequence[str]) -> list[Pair]:
    """Each claim that is paired with its own abstract, beside the nearest other abstract by TF-IDF."""
    own = [pair for pair in pairs if pair.label == "same" and pair_kind(pair.a, pair.b) == "abstract-claim"]
    if not own or not abstracts:
        return []
    vectorizer = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    library = vectorizer.fit_transform(abstracts)
    negatives = []
    for pair in own:
        abstract, claim = sorted((pair.a, pair.b), key=text_kind)
        closeness = (vectorizer.transform([claim]) @ library.T).toarray()[0]  # pyright: ignore[reportAttributeAccessIssue]
        nearest = (abstracts[index] for index in (-closeness).argsort(kind="stable")[:_CANDIDATES])
        if other := next((text for text in nearest if overlap(abstract, text) < _SAME_FAMILY), None):
            negatives.append(Pair(f"{pair.id}-nearest", other, claim, "different", pair.group, "nearest-abstract"))
    return negatives


def crossed_claims(pairs: Sequence[Pair]) -> list[Pair]:
    """If claim X is the same as claim Y, and a near copy of X differs from X, then that copy differs from Y.

    So a system claim meets the method claim with one limitation more. Without such pairs, a fit would learn that claims
    of two categories are always the same.
    """
    twins: dict[str, list[str]] = defaultdict(list)
    claims = [pair for pair in pairs if pair_kind(pair.a, pair.b) == "claim-claim"]
    for pair in claims:
        if pair.label == "same" and _category(pair.a) != _category(pair.b):
            twins[pair.a].append(pair.b)
            twins[pair.b].append(pair.a)
    return [
        Pair(f"{pair.id}-crossed", twins[original][0], copy, "different", pair.group, "crossed-claim")
        for pair in claims
        for original, copy in ((pair.a, pair.b), (pair.b, pair.a))
        if pair.label == "different" and twins[original] and overlap(original, copy) >= _NEAR_COPY
    ]


def _category(text: str) -> str | None:
    claim = parse_claim(text)
    return claim.category if claim else None
