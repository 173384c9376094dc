"""The text of a saved web page, as a reader sees it."""

import re
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from ...text import squeeze
from ..files import read_text

_BLOCKS = "p, div, li, tr, br, section, title, h1, h2, h3, h4, h5, h6, dt, dd, heading, claim, claim-text"
_UNSEEN = "script, style, noscript, [hidden], [style*='display:none'], [style*='display: none']"


def parse_page(path: Path) -> BeautifulSoup:
    return BeautifulSoup(read_text(path), "lxml")


def visible_text(part: Tag) -> str:
    """With a blank line around each block, and none around a link or other inline element. It edits `part`."""
    for unseen in part.select(_UNSEEN):
        unseen.extract()
    for block in part.select(_BLOCKS):
        block.insert(0, "\n\n")
        block.append("\n\n")
    for cell in part.select("td, th"):
        cell.append(" ")
    paragraphs = map(squeeze, re.split(r"\n[^\S\n]*\n", part.get_text()))
    return "\n\n".join(filter(None, paragraphs))
