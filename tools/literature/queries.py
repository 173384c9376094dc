"""What may leave the machine as a query, and how arXiv wants it written."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from ..text import STOPWORDS, sentences, words

MAX_WORDS = 8
_PHRASE_WORDS = 3
_LONGEST_WORD = 40
_SYNTAX = re.compile(r"\b(?:all|ti|abs|au|cat|site|intitle|author):|\bANDNOT\b")
_COMPUTING = "(cat:cs.* OR cat:eess.* OR cat:stat.ML)"


def phrases(text: str) -> list[str]:
    """Runs of up to three keywords, MAX_WORDS in all. Nothing but letters, digits and spaces survives."""
    found: list[list[str]] = []
    seen: set[str] = set()
    for part in re.split(r"[,;:.?!\"“”()\n]", _SYNTAX.sub(" ", text)):
        found.append([])
        for word in words(part):
            if word in STOPWORDS or word in seen or len(word) > _LONGEST_WORD or len(found[-1]) == _PHRASE_WORDS:
                found.append([])
            if word not in STOPWORDS | seen and len(word) <= _LONGEST_WORD and len(seen) < MAX_WORDS:
                found[-1].append(word)
                seen.add(word)
    return [" ".join(phrase) for phrase in found if phrase]


def outgoing(text: str, private: Iterable[str] = ()) -> str:
    """`text` as keywords that never hold every word of a sentence of the `private` texts."""
    kept = phrases(text)
    secrets = [set(words(sentence)) - STOPWORDS for secret in private for sentence in sentences(secret)]
    while any(len(secret) > 1 and secret <= set(words(" ".join(kept))) for secret in secrets):
        kept = [*kept[:-1], *filter(None, [kept[-1].rpartition(" ")[0]])]
    return ", ".join(kept)


def arxiv_queries(text: str, before: date | None) -> list[str]:
    """From the strictest to the loosest: try each in turn until one matches."""
    if not (parts := phrases(text)):
        return []
    terms = [f'all:"{part}"' for part in parts]
    steps = [
        f"{' AND '.join(terms)} AND {_COMPUTING}",
        " AND ".join(terms[:2]),
        terms[0],
        " AND ".join(f"all:{word}" for word in parts[0].split()) if " " in parts[0] else terms[0],
        f"({' OR '.join(terms)})" if len(terms) > 1 else terms[0],
    ]
    window = f" AND submittedDate:[199101010000 TO {before - timedelta(days=1):%Y%m%d}2359]" if before else ""
    return [step + window for step in dict.fromkeys(steps)]
