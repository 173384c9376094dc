"""Pairs of different inventions that look alike, made from labelled pairs with no model."""

from collections.abc import Sequence
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer

from ...tools.checker.language.claims import pair_kind, text_kind
from ...tools.formats.tables import Table, find_column
from ...tools.text import overlap
from .pairs import Pair

_CANDIDATES = 10
_SAME_FAMILY = 0.7  # the share of a claim's own abstract that another abstract has, if it is of the same family
_EDIT = 0.6  # the share of a text's keywords that an edit keeps
_NEAR_COPY = 0.75


def load_abstracts(path: Path) -> list[str]:
    table = Table(path, lambda names: bool(find_column(names, ["abstract"])), "a column named abstract")
    return [text for frame in table for text in frame[find_column(list(frame.columns), ["abstract"])] if text]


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
        nearest = (abstracts[index] for index in map(int, (-closeness).argsort(kind="stable")[:_CANDIDATES]))
        if other := next((text for text in nearest if overlap(abstract, text) < _SAME_FAMILY), None):
            negatives.append(Pair(f"{pair.id}-nearest", other, claim, "different", pair.group, "nearest-abstract"))
    return negatives


def crossed_edits(pairs: Sequence[Pair]) -> list[Pair]:
    """If X is the same as its edit Y, and differs from its near copy Z, then Y differs from Z.

    So a system claim meets the method claim with one limitation more, and a real change hides among synonyms. Without
    such pairs, a fit would learn that claims of two categories are always the same, as are texts with many synonyms.
    """
    twins = {
        original: edit
        for pair in pairs
        for original, edit in ((pair.a, pair.b), (pair.b, pair.a))
        if pair.label == "same" and text_kind(original) == text_kind(edit) and overlap(original, edit) >= _EDIT
    }
    return [
        Pair(f"{pair.id}-crossed", twins[original], copy, "different", pair.group, f"crossed-{text_kind(copy)}")
        for pair in pairs
        for original, copy in ((pair.a, pair.b), (pair.b, pair.a))
        if pair.label == "different" and original in twins and overlap(original, copy) >= _NEAR_COPY
    ]
