"""Telling a sentence that explains a term from one that only uses it, which a reranker often cannot."""

import re
from enum import IntEnum

from ..acronyms import definitions, singular
from ..text import overlap, sentences, shorten, stem, words

_QUOTED = re.compile(r'["“]([^"”]{1,80})["”]')
_ASKED_ABOUT = re.compile(
    r"(?:what (?:is|are|does|do) |look up |define )?(?:an? |the )?([^,?]{1,80}?)(?: mean\b|[,?]|\Z)", re.IGNORECASE
)
_TERM_WORDS = 5
_WORDS_AFTER = 5  # that an excerpt must have room for, after the term

_OPENING = r"\A(?:an? |the )?(?:[\w-]+ )?"
_HEAD_NOUN = r"(?: [\w-]+)?"  # as in "hyperspectral imaging is ..."
_ASIDE = r"(?: \([^()]{1,80}\))?"
_DEFINING_VERB = r" (?:is an?|refers? to|means|denotes?|stands for|(?:is|are) defined)\b"
_APPOSITION = r"(?:[,:]| ?[–—]) ?(?:an?|or|which|where|i\.e|that is)\b"
_NAMING = r"(?:called|known as|termed|referred to as) (?:an? |the )?[\"“']?"


class Treatment(IntEnum):
    """What a sentence does with a term."""

    IGNORES = 0
    USES = 1
    IS_ABOUT = 2  # the term is its subject
    DEFINES = 3
    SPELLS_OUT = 4  # an acronym


def term_asked_about(question: str) -> str | None:
    """The phrase that a question quotes, the X of "What is X?", or a query's first phrase."""
    found = _QUOTED.search(question) or _ASKED_ABOUT.match(question)
    return found[1] if found and 0 < len(words(found[1])) <= _TERM_WORDS else None


def treatment(term: str, sentence: str) -> Treatment:
    def has(pattern: str) -> bool:
        return re.search(pattern, sentence, re.IGNORECASE) is not None

    mention = _mention(term)
    if not has(mention):
        return Treatment.IGNORES
    acronyms = [singular(word) for word in re.findall(r"\w+", term)]
    if any(found.short in acronyms for found in definitions(sentence)):
        return Treatment.SPELLS_OUT
    phrase = mention + _HEAD_NOUN + _ASIDE
    defining = [phrase + _DEFINING_VERB, phrase + _APPOSITION, _NAMING + mention, rf"{_OPENING}{phrase} (?:is|are)\b"]
    if any(map(has, defining)):
        return Treatment.DEFINES
    return Treatment.IS_ABOUT if has(_OPENING + mention) else Treatment.USES


def telling_sentence(text: str, question: str, most_words: int) -> str:
    """The sentence that best explains the question's term, or else the one nearest the question. Verbatim."""
    term = term_asked_about(question)

    def worth(sentence: str) -> tuple[Treatment, float]:
        return treatment(term, sentence) if term else Treatment.IGNORES, overlap(question, sentence)

    return around(term, max(sentences(text), key=worth, default=""), most_words)


def around(term: str | None, sentence: str, most_words: int) -> str:
    """The start of the sentence, or a later part if the start would not reach the term."""
    mention = re.search(_mention(term), sentence, re.IGNORECASE) if term else None
    if mention is None or len(sentence.split()) <= most_words:
        return shorten(sentence, most_words)
    starts = [word.start() for word in re.finditer(r"\S+", sentence[: mention.end()])]
    if len(starts) + _WORDS_AFTER <= most_words:
        return shorten(sentence, most_words)
    leading_up = starts[-(most_words // 2) :]
    return shorten(sentence[leading_up[0] :], most_words)


def _mention(term: str) -> str:
    """A pattern for the term, with any ending, and with or without hyphens. An acronym keeps its capitals."""

    def spelled(word: str) -> str:
        if word.removesuffix("s").isupper():
            return f"(?-i:{re.escape(singular(word))}s?)"
        return re.escape(stem(word.lower()).rstrip("ei") or word) + "[a-z]{0,7}"

    return r"\b" + "[ -]?".join(map(spelled, re.findall(r"[^\W_]+", term))) + r"\b"
