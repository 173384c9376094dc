"""What is worth a question: the least covered elements, and the rarest words that only one text uses."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..tools.text import STOPWORDS, keywords, overlap, stem
from .elements import split_elements
from .records import OTHER, SIDES, Element, Side

COVERED = 3.0  # log-odds of entailment above which an element needs no question

_WORD = re.compile(r"(?<![\w-])[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z0-9]+)*(?![\w-])")
_AFFIXES = re.compile(r"^(?:un|non|re|pre|multi|sub)?(.{3,}?)(?:ies|ied|ing|ed|es|s|ly|able|er|ers|or|ors|ation|ment)?$")
_NOT_A_NOUN = ("s", "ed", "ing", "ly")
_BOILERPLATE = frozenset(
    keywords("""apparatus aspect based comprise comprising configured described device disclosed disclosure embodiment
    example first include including invention method plurality present provided relates respective second system
    technique third use used using various""")
)


@dataclass(frozen=True)
class Aim:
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
                    similarity=max(shared),
                    entailment=COVERED if covered == 1 else covered - 1,
                    contradiction=0.0,
                )
            )
    return elements


def find_aims(texts: dict[Side, str], elements: Sequence[Element], asked: Sequence[str]) -> list[Aim]:
    """The elements with an unshared word that no question has had yet, least covered first."""
    taken = _BOILERPLATE | set(keywords(" ".join(asked)))
    aims = []
    for element in sorted(elements, key=lambda element: element["entailment"]):
        side = element["side"]
        text = texts[side][element["start"] : element["end"]]
        if terms := _terms(text, taken | set(keywords(texts[OTHER[side]]))):
            aims.append(Aim(side, element["id"], text, terms))
    return aims


def rarest(aims: Sequence[Aim], pieces: Callable[[list[str]], list[int]]) -> tuple[Aim, str]:
    """The term to ask about. A word that a tokenizer must spell in several pieces is a rare one."""
    candidates = [(rank, aim, term) for rank, aim in enumerate(aims[:4]) for term in aim.terms]
    forms = [_forms(term.split()[0]) for _, _, term in candidates]
    every = sorted({form for group in forms for form in group})
    counts = dict(zip(every, pieces(every), strict=True))

    def worth(i: int) -> float:
        rank, _, term = candidates[i]
        word = term.split()[0]
        rarity = min(3, *(counts[form] for form in forms[i])) + 0.5 * word.isupper()
        return rarity + 0.04 * len(word) - 0.6 * word.endswith(("ed", "ly")) - 0.25 * rank

    return candidates[max(range(len(candidates)), key=worth)][1:]


def _terms(text: str, taken: frozenset[str]) -> list[str]:
    terms = {}
    for found in _WORD.finditer(text):
        word = found[0]
        if len(word) < 3 or len(word) > 40 or set(keywords(word)) <= taken:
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
