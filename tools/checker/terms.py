"""What is worth a question: the least covered elements, and the rarest words that only one text uses."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..text import STOPWORDS, keywords, overlap, stem
from .elements import split_elements
from .types import OTHER, SIDES, Element, Side

COVERED = 3.0  # the log-odds of entailment given to an element whose every keyword the other text has
RARE = 2
Pieces = Callable[[list[str]], list[int]]

_WORD = re.compile(r"(?<![\w-])[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z0-9]+)*(?![\w-])")
_AFFIXES = re.compile(
    r"^(?:un|non|re|pre|multi|sub)?(.{3,}?)(?:ies|ied|ing|ed|es|s|ly|able|er|ers|or|ors|ation|ment)?$"
)
_NOT_A_NOUN = ("s", "ed", "ing", "ly")
_BOILERPLATE = frozenset(
    keywords("""apparatus aspect based comprise comprising configured described device disclosed disclosure embodiment
    example first include including invention method plurality present provided relates respective second system
    technique third use used using various""")
)


@dataclass(frozen=True)
class QuestionTarget:
    side: Side
    element: str
    text: str
    terms: list[str]  # words of the element that the other text lacks, each with its noun if one follows


def word_elements(texts: dict[Side, str]) -> list[Element]:
    """Elements matched by shared keywords alone, for the strategies that do without the checker."""
    spans = {side: split_elements(texts[side]) for side in SIDES}
    elements = []
    for side in SIDES:
        others = [texts[OTHER[side]][start:end] for start, end in spans[OTHER[side]]]
        for i, (start, end) in enumerate(spans[side]):
            text = texts[side][start:end]
            shared = [overlap(text, other) for other in others]
            covered = overlap(text, texts[OTHER[side]])
            elements.append(
                Element(
                    id=f"{side}{i + 1}",
                    side=side,
                    start=start,
                    end=end,
                    match=f"{OTHER[side]}{shared.index(max(shared)) + 1}" if max(shared) > 0 else None,
                    near_copy=False,
                    similarity=max(shared),
                    entailment=COVERED if covered == 1 else covered - 1,
                    contradiction=0.0,
                )
            )
    return elements


def find_aims(texts: dict[Side, str], elements: Sequence[Element], asked: Sequence[str]) -> list[QuestionTarget]:
    """The elements with an unshared word that no question has had yet, least covered first."""
    taken = _BOILERPLATE | set(keywords(" ".join(asked)))
    aims = []
    for element in sorted(elements, key=lambda element: element["entailment"]):
        side = element["side"]
        text = texts[side][element["start"] : element["end"]]
        if terms := _terms(text, taken | set(keywords(texts[OTHER[side]]))):
            aims.append(QuestionTarget(side, element["id"], text, terms))
    return aims


def rarity(terms: Sequence[str], pieces: Pieces) -> list[int]:
    """From 1 to 3. A word that a tokenizer must spell in several pieces is a rare one, and so is an acronym."""
    firsts = [term.split()[0] for term in terms]
    every = sorted({form for word in firsts for form in _forms(word)})
    counts = dict(zip(every, pieces(every), strict=True))
    return [max(min(3, *(counts[form] for form in _forms(word))), RARE * word.isupper()) for word in firsts]


def rarest(aims: Sequence[QuestionTarget], pieces: Pieces) -> tuple[QuestionTarget, str]:
    """The term to ask about: a rare noun in one of the least covered elements."""
    candidates = [(rank, aim, term) for rank, aim in enumerate(aims[:4]) for term in aim.terms]
    rarities = rarity([term for _, _, term in candidates], pieces)

    def worth(i: int) -> float:
        rank, _, term = candidates[i]
        weak = term.endswith(("ed", "ly", "ing")) or "-" in term  # seldom the name of a thing
        return rarities[i] + 0.04 * len(term.split()[0]) + 0.2 * (" " in term) - 0.6 * weak - 0.25 * rank

    return candidates[max(range(len(candidates)), key=worth)][1:]


def _terms(text: str, taken: frozenset[str]) -> list[str]:
    terms = {}
    for found in _WORD.finditer(text):
        word = found[0]
        is_verb = re.match(r" (?:an?|the|said|each)\b", text[found.end() :])
        if is_verb or not (3 <= len(word) <= 40 or word.isupper()) or set(keywords(word)) <= taken:
            continue
        noun = re.match(r" ([a-z]{3,20})(?![\w-])", text[found.end() :])
        joins = noun and noun[1] not in STOPWORDS and not noun[1].endswith(_NOT_A_NOUN) and not word.endswith("s")
        terms.setdefault(stem(word.lower()), word + noun[0] if noun and joins else word)
    return list(terms.values())


def _forms(word: str) -> list[str]:
    """A word and its likely roots: "rechargeable" is no rarer than "charge"."""
    longest = max(word.lower().split("-"), key=len)
    root = found[1] if (found := _AFFIXES.match(longest)) else longest
    return [longest, stem(longest), root, f"{root}e"]
