"""Putting the words of a printed page in reading order, in one column or two."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

_LINE_NUMBER = re.compile(r"[1-9][0-9]?")
_GUTTER_RANGE = (0.35, 0.65)  # of the printed width
_GUTTER_WIDTH = 0.7  # of a line's height, which is wider than a space in any font
_GUTTER_STEPS = 120
_PARAGRAPH_GAP = 1.45  # of the usual distance between lines


@dataclass(frozen=True)
class Word:
    text: str
    left: float
    right: float
    bottom: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def level(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def may_number_a_line(self) -> bool:
        return bool(_LINE_NUMBER.fullmatch(self.text))


Line = list[Word]


@dataclass(frozen=True)
class _Gutter:
    """The blank strip between two columns, where a granted US patent has its line numbers."""

    left: float
    right: float

    def touches(self, word: Word) -> bool:
        return word.left < self.right and word.right > self.left

    def is_crossed_by(self, line: Line) -> bool:
        return any(self.touches(word) and not _is_fifth_line(word) for word in line)

    def divides(self, line: Line) -> bool:
        return line[0].right <= self.left and line[-1].left >= self.right and not self.is_crossed_by(line)


def reading_order(words: Sequence[Word]) -> list[str]:
    """The lines of a page, with an empty one between paragraphs. Lines that span the page interrupt its columns."""
    words = _without_margin_numbers(words)
    if not words:
        return []
    lines = _lines(words)
    gutter = _find_gutter(lines, words)
    ordered: list[Line] = []
    for is_spanning, run in groupby(lines, gutter.is_crossed_by):
        band = list(run)
        if is_spanning or not _has_two_columns(band, gutter):
            ordered += band
            continue
        in_band = [word for line in band for word in line]
        left = [word for word in in_band if word.right <= gutter.left]
        right = [word for word in in_band if word.left >= gutter.right]
        ordered += _lines(_without_margin_numbers(left))
        ordered += _lines(_without_margin_numbers(right))
    return _spelled(ordered)


def _has_two_columns(band: list[Line], gutter: _Gutter) -> bool:
    has_left = any(line[0].right <= gutter.left for line in band)
    has_right = any(line[-1].left >= gutter.right for line in band)
    return has_left and has_right and len(band) > 1


def _is_fifth_line(word: Word) -> bool:
    return word.may_number_a_line and int(word.text) % 5 == 0


def _without_margin_numbers(words: Sequence[Word]) -> list[Word]:
    """A number that stands clear of all the text, to its left or its right, counts lines."""
    text = [word for word in words if not word.may_number_a_line]
    if not text:
        return []
    left = min(word.left for word in text)
    right = max(word.right for word in text)

    def is_in_margin(word: Word) -> bool:
        clearance = max(left - word.right, word.left - right)
        return clearance > word.height / 2 or (clearance > word.height / 3 and _is_fifth_line(word))

    return [word for word in words if not (word.may_number_a_line and is_in_margin(word))]


def _lines(words: Sequence[Word]) -> list[Line]:
    """From the top down, each from left to right."""
    lines: list[Line] = []
    for word in sorted(words, key=lambda word: -word.level):
        if lines and lines[-1][-1].level - word.level < 0.3 * word.height:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.left) for line in lines]


def _find_gutter(lines: list[Line], words: Sequence[Word]) -> _Gutter:
    """The strip near the middle that the fewest lines cross. Of several, the one next to the right column."""
    left = min(word.left for word in words)
    width = max(word.right for word in words) - left
    half = _GUTTER_WIDTH * median(word.height for word in words) / 2
    low, high = _GUTTER_RANGE
    shares = [high - (high - low) * step / _GUTTER_STEPS for step in range(_GUTTER_STEPS + 1)]
    strips = [_Gutter(left + share * width - half, left + share * width + half) for share in shares]
    return max(strips, key=lambda strip: sum(map(strip.divides, lines)) - sum(map(strip.is_crossed_by, lines)))


def _spelled(lines: list[Line]) -> list[str]:
    drops = [above[0].level - below[0].level for above, below in pairwise(lines)]
    usual = median([drop for drop in drops if drop > 0] or [0])
    spelled = []
    for line, drop in zip(lines, [0, *drops], strict=False):
        if drop > _PARAGRAPH_GAP * usual:
            spelled.append("")
        spelled.append(" ".join(word.text for word in line))
    return spelled
