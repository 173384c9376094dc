"""Cutting a description into passages that can be cited by paragraph number or by page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ..text import sentence_spans, squeeze

PAGE_BREAK = "\f"
MAX_PASSAGE = 2000  # characters; only a single sentence may be longer

_PARAGRAPH_NUMBER = re.compile(
    r"(?P<line>^[ \t\f*]{0,40})?[\[【] ?(?P<digits>0\d{2,4}|\d{4,5}) ?[\]】]\**", re.MULTILINE
)
_CITING = re.compile(r"(?:\bpara(?:graph)?s?\.?|¶|\][,\s]*(?:-|–|to|and))\s*\Z", re.IGNORECASE)
_BLOCK = re.compile(r"\S(?:[^\n]|\n(?![ \t]*\n))*")
_HEADING = re.compile(r"#+ .*|[A-Z][A-Z ,/'&()-]{3,100}")


@dataclass(frozen=True)
class Passage:
    """`where` is "[0023]", "claim 3", "page 4", "abstract", "description" or, counted by us, "paragraph 7".

    `text` is verbatim but for its white space. The pieces of a long paragraph have the same `where`.
    """

    where: str
    text: str


def passages_of(text: str, *, paged: bool = False) -> list[Passage]:
    """By the text's own paragraph numbers where it has them. In a `paged` text, PAGE_BREAK ends each page."""
    blocks = [block for block in _blocks(text) if not _HEADING.fullmatch(block.text.strip())]
    passages = []
    for count, block in enumerate(blocks, 1):
        for offset, piece in _pieces(block.text, by_page=not block.number):
            if block.number:
                where = block.number
            elif paged:
                where = f"page {text.count(PAGE_BREAK, 0, block.start + offset) + 1}"
            elif len(blocks) == 1 and len(text) > MAX_PASSAGE:  # its paragraphs were run together
                where = "description"
            else:
                where = f"paragraph {count}"
            passages.append(Passage(where, piece))
    return passages


def cut(where: str, text: str) -> list[Passage]:
    """One passage, or several for a long text."""
    return [Passage(where, piece) for _, piece in _pieces(text, by_page=False)]


@dataclass(frozen=True)
class _Block:
    number: str  # of the paragraph that it belongs to; empty before the first
    start: int
    text: str


def _blocks(text: str) -> Iterator[_Block]:
    marks = list(_paragraph_marks(text))
    numbers = ["", *(f"[{mark['digits']}]" for mark in marks)]
    starts = [0, *(mark.end() for mark in marks)]
    ends = [*(mark.start() for mark in marks), len(text)]
    for number, start, end in zip(numbers, starts, ends, strict=True):
        for block in _BLOCK.finditer(text, start, end):
            yield _Block(number, block.start(), block[0])


def _paragraph_marks(text: str) -> Iterator[re.Match[str]]:
    """The numbers that start a paragraph, and not those that cite one.

    Numbers may be skipped only at the start of a line, and not if the count then goes on where it was: a year or a
    crystal direction, such as [1120], can start a line too.
    """
    marks = list(_PARAGRAPH_NUMBER.finditer(text))
    line_starters = [mark for mark in marks if mark["line"] is not None]
    next_number = {mark: int(following["digits"]) for mark, following in pairwise(line_starters)}
    last = 0
    for mark in marks:
        number = int(mark["digits"])
        skips_ahead = mark["line"] is not None and number > last and next_number.get(mark) != last + 1
        is_cited = _CITING.search(text[max(0, mark.start() - 20) : mark.start()])
        if (number == last + 1 or skips_ahead) and not is_cited:
            last = number
            yield mark


def _pieces(text: str, *, by_page: bool) -> Iterator[tuple[int, str]]:
    """Runs of whole sentences, each with its offset."""
    start: int | None = None
    end = 0
    for sentence_start, sentence_end in sentence_spans(text):
        if start is None:
            start = sentence_start
        elif sentence_end - start > MAX_PASSAGE or (by_page and PAGE_BREAK in text[start:sentence_start]):
            yield start, squeeze(text[start:end])
            start = sentence_start
        end = sentence_end
    if start is not None:
        yield start, squeeze(text[start:end])
