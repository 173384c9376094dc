"""Putting the words of a printed page in reading order, in one column or two, without its line numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import fmean, median

_SMALL_NUMBER = re.compile(r"[1-9][0-9]?")
_MULTIPLE_OF_FIVE = re.compile(r"5|[1-9lI][05]|[1-6l][OS]")  # OCR takes 10 for lO, and 35 for 3S
_GUTTER_RANGE = (0.35, 0.65)  # of the printed width
_GUTTER_STEPS = 100
_HEADER_LINES = 4

# In heights of a line:
_GUTTER_WIDTH = 0.7  # wider than a space in any font
_SPACE = 0.33
_SAME_LINE = 0.45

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
    def is_small_number(self) -> bool:
        return self.is_multiple_of_five or bool(_SMALL_NUMBER.fullmatch(self.text))

    @property
    def is_multiple_of_five(self) -> bool:
        return bool(_MULTIPLE_OF_FIVE.fullmatch(self.text))


Line = list[Word]


@dataclass(frozen=True)
class _Gutter:
    """The blank strip between two columns, where a granted US patent numbers every fifth line."""

    left: float
    right: float

    def touches(self, word: Word) -> bool:
        return word.left < self.right and word.right > self.left

    def is_crossed_by(self, line: Line) -> bool:
        return any(self.touches(word) and not word.is_multiple_of_five for word in line)

    def clears_right_of(self, line: Line) -> bool:
        """Whether the line has words in the right column, and none in the gutter."""
        return line[-1].left >= self.right and not any(map(self.touches, line))

    def columns(self, lines: list[Line]) -> tuple[list[Word], list[Word]]:
        """A short word in the gutter is a line number, even if OCR has made letters of it."""
        words = [word for line in lines for word in line if len(word.text) > 2 or not self.touches(word)]
        left = [word for word in words if word.left + word.right < self.left + self.right]
        right = [word for word in words if word.left + word.right >= self.left + self.right]
        return left, right


def reading_order(words: Sequence[Word], page_width: float) -> list[str]:
    """The lines of a page, with an empty one between paragraphs. Lines that span the page interrupt its columns."""
    lines = _column(words)
    gutter = _find_gutter(lines, page_width)
    if gutter is None:
        return _spelled(lines)
    ordered: list[Line] = []
    marked = zip(_spanning(lines, gutter), lines, strict=True)
    for is_spanning, run in groupby(marked, key=lambda pair: pair[0]):
        band = [line for _, line in run]
        if is_spanning or len(band) == 1:
            ordered += band
        else:
            ordered += [line for column in gutter.columns(band) for line in _column(column)]
    return _spelled(ordered)


def _find_gutter(lines: list[Line], page_width: float) -> _Gutter | None:
    """The strip near the middle that the most lines leave clear. Of several, the one next to the right column."""
    if not lines:
        return None
    left = min(line[0].left for line in lines)
    width = max(line[-1].right for line in lines) - left
    half = _GUTTER_WIDTH * median(word.height for line in lines for word in line) / 2
    low = left + _GUTTER_RANGE[0] * width
    high = max(left + _GUTTER_RANGE[1] * width, 0.55 * page_width)  # a last page may have little in its right column
    middles = [high - (high - low) * step / _GUTTER_STEPS for step in range(_GUTTER_STEPS + 1)]
    strips = [_Gutter(middle - half, middle + half) for middle in middles]
    best = max(strips, key=lambda strip: sum(map(strip.clears_right_of, lines)) - sum(map(strip.is_crossed_by, lines)))
    return best if _parts_columns(best, lines) else None


def _parts_columns(strip: _Gutter, lines: list[Line]) -> bool:
    """Three lines in a right column are enough. Fewer will do where no line, or only the header, crosses the strip."""
    clear = sum(map(strip.clears_right_of, lines))
    crossed = [strip.is_crossed_by(line) for line in lines]
    if clear >= 3 or (clear == 2 and not any(crossed)):
        return True
    return clear >= 1 and len(lines) > 2 * _HEADER_LINES and not any(crossed[_HEADER_LINES:])


def _spanning(lines: list[Line], gutter: _Gutter) -> list[bool]:
    """For each line, whether it runs across the page. A lone one in the midst of two full columns is a stray mark."""
    crossed = [gutter.is_crossed_by(line) for line in lines]
    clear = [gutter.clears_right_of(line) for line in lines]
    spanning = list(crossed)
    for index in range(_HEADER_LINES, len(lines) - 2):
        is_lone = not crossed[index - 1] and not crossed[index + 1]
        if is_lone and any(clear[index - 3 : index]) and any(clear[index + 1 : index + 4]):
            spanning[index] = False
    return spanning


def _column(words: Sequence[Word]) -> list[Line]:
    """The lines of one column, without the numbers that stand beside them."""
    lines = _lines(words)
    texts = [text for line in lines if (text := [word for word in line if not word.is_small_number])]
    if not texts:
        return []
    starts = [text[0].left for text in texts]
    ends = [text[-1].right for text in texts]

    for line in lines:
        first = line[0]
        gap = line[1].left - first.right if len(line) > 1 else first.height
        if _is_line_number(first, gap, past_most=median(starts) - first.right, past_all=min(starts) - first.right):
            line.remove(first)
    for line in filter(None, lines):
        last = line[-1]
        gap = last.left - line[-2].right if len(line) > 1 else last.height
        if _is_line_number(last, gap, past_most=last.left - median(ends), past_all=last.left - max(ends)):
            line.remove(last)
    return [line for line in lines if line]


def _is_line_number(word: Word, gap: float, *, past_most: float, past_all: float) -> bool:
    """`gap` parts it from the rest of its line. The others say how far it stands outside most lines, and all."""
    if not word.is_small_number or gap < _SPACE * word.height:
        return False
    return past_all > word.height / 2 or (past_most > 0 and word.is_multiple_of_five)


def _lines(words: Sequence[Word]) -> list[Line]:
    """From the top down, each from left to right."""
    tolerance = _SAME_LINE * median([word.height for word in words] or [0])
    lines: list[Line] = []
    for word in sorted(words, key=lambda word: -word.level):
        if lines and _level(lines[-1][:20]) - word.level <= tolerance:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.left) for line in lines]


def _level(line: Line) -> float:
    return fmean(word.level for word in line)


def _spelled(lines: list[Line]) -> list[str]:
    drops = [above - below for above, below in pairwise(map(_level, lines))]
    usual = median([drop for drop in drops if drop > 0] or [0])
    spelled = []
    for line, drop in zip(lines, [0, *drops], strict=False):
        if drop > _PARAGRAPH_GAP * usual:
            spelled.append("")
        spelled.append(" ".join(word.text for word in line))
    return spelled
