"""The tool that looks in a patent's own description. Nothing of it is indexed, so `forget` leaves none of it behind."""

from collections.abc import Mapping

import numpy as np
from langchain_core.tools import ArgsSchema
from pydantic import BaseModel, Field, SkipValidation
from typing_extensions import TypedDict

from .base import Tool, fenced
from .models.encoders import Reranker
from .retrieval.bm25 import KeywordIndex
from .retrieval.hybrid import TOP, excerpt
from .storage.cache import RunCache
from .text import digest

DESCRIPTION = "description"  # its name as a source
_SHORTLIST = 8


class Excerpt(TypedDict):
    patent: str  # A or B
    text: str
    score: float


class DescriptionArguments(BaseModel):
    query: str = Field(description="A term, or a few words that the passage should hold.")


class SearchDescription(Tool[list[Excerpt]]):
    """Search the patents' own descriptions. A drafter may define a term there, and that meaning outranks any paper's.

    It is quick, and nothing leaves the machine. Passages come back, each with an id that you can cite.
    """

    name: str = "search_description"
    args_schema: ArgsSchema | None = DescriptionArguments
    descriptions: Mapping[str, str] = Field(repr=False)
    reranker: SkipValidation[Reranker]
    cache: SkipValidation[RunCache]

    def _run(self, query: str) -> tuple[str, list[Excerpt]]:
        key = [self.reranker.repo, digest(dict(self.descriptions)), query]
        found = self.cache.get(DESCRIPTION, key, lambda: self._best(query))
        return "\n".join(f"{one['patent']}: {fenced(one['text'])}" for one in found), found

    def _best(self, query: str) -> list[Excerpt]:
        paragraphs = [
            (patent, paragraph)
            for patent, description in self.descriptions.items()
            for paragraph in description.splitlines()
            if paragraph.strip()
        ]
        matches = KeywordIndex([paragraph for _, paragraph in paragraphs]).scores(query)
        shortlist = [paragraphs[i] for i in np.argsort(-matches, kind="stable")[:_SHORTLIST] if matches[i] > 0]
        patent_of = {excerpt(query, paragraph, whole=True): patent for patent, paragraph in shortlist}
        if not patent_of:
            return []
        scores = self.reranker.score(query, list(patent_of))
        excerpts = [
            Excerpt(patent=patent, text=text, score=round(float(score), 3))
            for (text, patent), score in zip(patent_of.items(), scores, strict=True)
        ]
        return sorted(excerpts, key=lambda one: -one["score"])[:TOP]
