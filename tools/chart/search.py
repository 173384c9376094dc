"""The tools of a language model that works on a chart, and the check of what it quotes."""

import re
from collections.abc import Sequence
from typing import Literal

from langchain_core.tools import ArgsSchema
from pydantic import BaseModel, ConfigDict, Field, SkipValidation

from ..base import Tool, fenced
from .candidates import Search
from .index import ReferenceIndex
from .limitations import Limitation
from .types import Quote

_HITS = 3
_FEWEST_WORDS = 3


class ReferenceQuery(BaseModel):
    query: str = Field(
        min_length=2, description="Words that the passage might use. Try other names for the same thing."
    )


class SearchReference(Tool[list[Quote]]):
    """Search the whole reference, by meaning and by keywords. Passages come back, each with its place."""

    name: str = "search_reference"
    args_schema: ArgsSchema | None = ReferenceQuery
    index: SkipValidation[ReferenceIndex]

    def _run(self, query: str) -> tuple[str, list[Quote]]:
        search = Search(Limitation("query", query), self.index)
        quotes = [self.index.in_context(candidate.sentences[0]) for candidate in search.candidates(_HITS)]
        return listed(quotes), quotes


class Decide(BaseModel):
    """Say whether the reference discloses the limitation. This ends your work on it."""

    model_config = ConfigDict(title="decide")

    reason: str = Field(
        description="One or two sentences for the chart: which words disclose what, or what is lacking."
    )
    quotes: list[str] = Field([], max_length=3, description="The deciding words, copied exactly from the reference.")
    finding: Literal["found", "missing", "unclear"]
    confidence: float = Field(ge=0.5, le=1, description="The probability that your finding is right.")


def listed(quotes: Sequence[Quote]) -> str:
    return "\n".join(f"{quote.where}: {fenced(quote.text)}" for quote in dict.fromkeys(quotes))


def located(words: str, index: ReferenceIndex, likely: Sequence[str] = ()) -> Quote | None:
    """The reference's own spelling of a quote, and its place. The places in `likely` are tried first.

    It is widened to whole words, so that "inactive layer" is never quoted as "active layer".
    """
    parts = words.strip(' "“”….').split()
    if len(parts) < _FEWEST_WORDS:
        return None
    wording = r"\s+".join(map(re.escape, parts))
    pattern = re.compile(rf"(?<!\w)\w*{wording}\w*", re.IGNORECASE)
    for passage in sorted(index.passages, key=lambda passage: passage.where not in likely):
        if found := pattern.search(passage.text):
            return Quote(text=found[0], where=passage.where)
    return None
