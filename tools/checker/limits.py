"""Texts that need no judging, cannot be judged, or are unlike those that the checker is fitted on."""

import re

from ..text import STOPWORDS, words
from .language.claims import pair_kind, plain, text_kind

_PLACEHOLDER = re.compile(
    r"\W*(?:(?:no|without)\s+(?:abstract|claims?|text)(?:\s+(?:is\s+)?(?:available|provided|found|given))?"
    r"|(?:(?:abstract|claims?|text)\s+(?:is\s+)?)?(?:not\s+(?:available|provided|found)|unavailable|missing)"
    r"|n/?a|none|null|nan|tbd|cancell?ed|deleted)\W*",
    re.IGNORECASE,
)
_SEQUENCE = re.compile(r"\b(?:[ACGTUN]{10,}|[acgtun]{10,}|[A-Z]{30,})\b")
_TITLE_WORDS = 15
_ENGLISH_STOPWORDS = 0.12  # the least share of a text's words, where English has about 0.4
_ALSO_FOREIGN = frozenset({"a", "an", "in", "on", "as", "no", "so", "was", "also", "per", "via", "do", "is", "of"})


def identical(a: str, b: str) -> bool:
    """Equal but for white space. Case counts, as 5 mW is not 5 MW."""
    return a.split() == b.split()


def refusal(text: str) -> str | None:
    """Why the text cannot be judged at all, as the end of a sentence that starts with its name."""
    letters = sum(map(str.isalpha, text))
    if not letters:
        return "has no words."
    if _PLACEHOLDER.fullmatch(plain(text)):
        return "is a placeholder, not the text of a patent."
    if sum(map(len, _SEQUENCE.findall(text))) > letters / 2:
        return "is a biological sequence. Compare sequences with an alignment tool such as BLAST."
    return None


def outside_fit(a: str, b: str) -> list[str]:
    """Why no calibration holds for the pair, if none does."""
    reasons = [f"{name} {reason}" for name, text in (("A", a), ("B", b)) if (reason := _unlike_a_patent(text))]
    if "long" in pair_kind(a, b):
        reasons.append("The checker is fitted on abstracts and claims, and one text is much longer than an abstract.")
    return reasons


def _unlike_a_patent(text: str) -> str | None:
    if refused := refusal(text):
        return refused
    if not _is_english(text):
        return "does not read as English, which is all that the checker is fitted on."
    is_sentence = text.rstrip().endswith(".") and len(text.split()) > _TITLE_WORDS / 2
    if text_kind(text) != "claim" and len(text.split()) <= _TITLE_WORDS and not is_sentence:
        return "is as short as a title, and the checker is fitted on abstracts and claims."
    return None


def _is_english(text: str) -> bool:
    letters = [letter for letter in text if letter.isalpha()]
    if sum(map(str.isascii, letters)) < 0.8 * len(letters):
        return False
    every = words(text)
    english = [word for word in every if word in STOPWORDS or word == "comprising"]
    if len(every) <= _TITLE_WORDS:
        return bool(english) or text.isascii()
    return len(english) >= _ENGLISH_STOPWORDS * len(every) and not set(english) <= _ALSO_FOREIGN
