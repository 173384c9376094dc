"""What may leave the machine as a query, and how arXiv wants it written."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import groupby

from ..text import STOPWORDS, sentences, words

MAX_WORDS = 8
MAX_PHRASES = 3
_PHRASE_WORDS = 5
_LONGEST_WORD = 40
_SYNTAX = re.compile(r"\b(?:all|ti|abs|au|cat|site|intitle|author):|\b(?:ANDNOT|AND|OR)\b")
_PUNCTUATION = re.compile(r"[,;:?!\"“”()\n]|\.(?!\d)")
_FILLER = re.compile(
    r"\b(?:(?<!high.)definition|meaning|overview|explanation|explained|explain|define)\b"
    r"|\b(?:means?|works?|used|do)(?=\s*\?)",
    re.IGNORECASE,
)
# Function words that a term of art may hold: "one way valve", "on chip memory", "time out", "quality of service".
_AT_THE_START = frozenset({"all", "least", "no", "off", "on", "one", "out", "over", "through", "under", "up"})
_AT_THE_END = frozenset({"off", "out", "over", "through", "up"})
_INSIDE = _AT_THE_START | {"and", "by", "for", "from", "in", "of", "only", "per", "to"}
_COMPUTING = "(cat:cs.* OR cat:eess.* OR cat:stat.ML)"


def phrases(text: str) -> list[str]:
    """Up to three key phrases, each whole, of MAX_WORDS in all. Nothing but letters, digits and spaces survives."""
    kept: list[str] = []
    room = MAX_WORDS
    for part in _PUNCTUATION.split(_FILLER.sub(",", _SYNTAX.sub(",", text))):
        for phrase in _key_phrases(words(part)):
            written = " ".join(phrase)
            if len(phrase) <= room and written not in kept:
                kept.append(written)
                room -= len(phrase)
    return kept[:MAX_PHRASES]


def outgoing(text: str, private: Iterable[str] = ()) -> str:
    """`text` as key phrases that never hold every keyword of a sentence of the `private` texts."""
    secrets = [set(words(sentence)) - STOPWORDS for secret in private for sentence in sentences(secret)]
    query = ", ".join(phrases(text))
    while any(len(secret) > 1 and secret <= set(words(query)) for secret in secrets):
        without_last_word = query.rpartition(" ")[0]
        query = ", ".join(phrases(without_last_word))
    return query


def arxiv_queries(text: str, before: date | None) -> list[str]:
    """From the strictest to the loosest: try each in turn until one matches."""
    parts = phrases(text)
    if not parts:
        return []
    first, *others = parts
    runs = [" ".join(run) for run in _runs(first.split(), STOPWORDS)]
    keywords = " ".join(runs).split()
    steps = [
        f"{_all_of(parts)} AND {_COMPUTING}",
        _all_of(parts[:2]),
        _all_of([first]),
        _all_of(keywords),
        _any_of([*runs, *others]),
    ]
    window = f" AND submittedDate:[199101010000 TO {before - timedelta(days=1):%Y%m%d}2359]" if before else ""
    return [step + window for step in dict.fromkeys(steps)]


def _all_of(terms: list[str]) -> str:
    return " AND ".join(f'all:"{term}"' for term in terms)


def _any_of(terms: list[str]) -> str:
    either = " OR ".join(f'all:"{term}"' for term in terms)
    return f"({either})" if len(terms) > 1 else either


def _key_phrases(part: list[str]) -> Iterator[list[str]]:
    """A short run of words is one phrase. A long one is prose, of which only the runs of keywords are kept."""
    for run in map(_trimmed, _runs(part, STOPWORDS - _INSIDE)):
        if len(run) > _PHRASE_WORDS:
            yield from (keywords[:_PHRASE_WORDS] for keywords in _runs(run, STOPWORDS))
        elif set(run) - STOPWORDS:
            yield run


def _runs(part: list[str], separators: frozenset[str]) -> list[list[str]]:
    groups = groupby(part, lambda word: word in separators or len(word) > _LONGEST_WORD)
    return [list(run) for separates, run in groups if not separates]


def _trimmed(run: list[str]) -> list[str]:
    while run and run[0] in STOPWORDS - _AT_THE_START:
        run = run[1:]
    while run and run[-1] in STOPWORDS - _AT_THE_END:
        run = run[:-1]
    return run
