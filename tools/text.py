"""Plain-text helpers: cleaning, sentences, keywords and digests."""

import hashlib
import json
import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

import snowballstemmer

Span = tuple[int, int]

QUOTE_WORDS = 25  # the longest quote from a patent or a paper

_UNSAFE = re.compile(
    "\x1b\\[[0-9;?]{0,30}[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff\u202a-\u202e\u2066-\u2069]"
)
_BREAKS = re.compile("\r\n?|[\x0b\x0c]")
_SEPARATE_ACCENTS = re.compile("[^\\W\\d][\u0300-\u036f]+")  # as macOS stores them
_BOUNDARY = re.compile(r"""(?<=[.!?])["”')\]]*\s+(?=["“(\[]?[A-Z0-9])|\n\s*\n""")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|figs?|nos?|pat|al|vs|eq|approx|u\.s)|^\W*\d{1,3})\.\Z", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")

_FUNCTION_WORDS = """a about above after all also an and another any are as at be because been before being below
between both but by can could did do does during each either for from further had has have having herein how however if
in into is it its itself least may might more most much must no nor not of off on once one only onto or other our out
over own per said same shall should since so some such than that the their them then there thereby therein thereof
thereon thereto these they this those through thus to too under until up upon us very via was we were what when where
whereby wherein whether which while who whom whose why will with within without would you your"""
STOPWORDS = frozenset(_FUNCTION_WORDS.split())


def clean(text: str) -> str:
    """Drop what is not text: control and escape codes, direction overrides and lone surrogates. Join accents."""
    if text.isascii() and text.isprintable():  # most text, and large imports spend their time here
        return text
    text = _UNSAFE.sub("", _BREAKS.sub("\n", text))
    return _SEPARATE_ACCENTS.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)


def squeeze(text: str) -> str:
    """Cleaned text on one line, with single spaces."""
    return " ".join(clean(text).split())


def shorten(text: str, words: int) -> str:
    """The start of `text`, verbatim, up to its `words`-th word."""
    ends = [match.end() for match in re.finditer(r"\S+", text)]
    if len(ends) > words:
        text = text[: ends[words - 1]]
    return text.strip()


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def sentence_spans(text: str) -> list[Span]:
    spans: list[Span] = []
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        if not _ABBREVIATION.search(text[max(start, boundary.start() - 12) : boundary.start()]):
            spans.append(trimmed(text, start, boundary.end()))
            start = boundary.end()
    spans.append(trimmed(text, start, len(text)))
    return [(begin, end) for begin, end in spans if end > begin]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A stemmer keeps state while it works, so each call has its own and threads share none."""
    return snowballstemmer.stemmer("english").stemWord(word)


def keywords(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [stem(word) for word in words(text) if word not in STOPWORDS and len(word) > 1]


def overlap(part: str, whole: str) -> float:
    """The share of the keywords of `part` that `whole` has too."""
    wanted = set(keywords(part))
    return len(wanted & set(keywords(whole))) / len(wanted) if wanted else 0.0


def shared_words(one: str, other: str) -> float:
    """The share of their words that two texts have in common, in order. The same whichever comes first."""
    first, second = sorted([words(one), words(other)])
    return SequenceMatcher(None, first, second, autojunk=False).ratio()


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    ending = "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{ending}"


def digest(*parts: object) -> str:
    """A stable hash of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


def seed_from(*parts: object) -> int:
    """A 31-bit seed that depends on content alone, never on call order."""
    return int(digest(*parts)[:8], 16) >> 1
