"""The tools that read the papers which a search found: whole, into the index, and out of it by the passage."""

from collections.abc import Sequence
from typing import Annotated

from langchain_core.tools import ArgsSchema, InjectedToolArg, ToolException
from pydantic import BaseModel, Field, SkipValidation

from .base import Tool
from .literature.catalogue import Found, PaperText
from .retrieval.hybrid import Hit
from .retrieval.shelf import IndexedPapers, Retrieval, Shelf
from .text import counted, shorten

_SHOWN_WORDS = 600  # of a paper that is read whole

# A model names papers by id. The caller supplies the papers that the run has found.
FoundPapers = Annotated[list[Found], InjectedToolArg]


class ReadArguments(BaseModel):
    paper: str = Field(description="The id of a paper that a search listed.")
    found: FoundPapers


class ReadPaper(Tool[PaperText]):
    """Read the opening of one paper. To find a fact anywhere in a paper, index it and retrieve passages instead."""

    name: str = "read_paper"
    args_schema: ArgsSchema | None = ReadArguments
    shelf: SkipValidation[Shelf]

    def _run(self, paper: str, found: list[Found]) -> tuple[str, PaperText]:
        (wanted,) = _named([paper], found)
        text = self.shelf.catalogue.full_text(wanted)
        return shorten(text["text"], _SHOWN_WORDS), text


class IndexArguments(BaseModel):
    in_full: list[str] = Field(description="The ids of the few papers whose whole text is worth fetching.")
    found: FoundPapers


class IndexPapers(Tool[IndexedPapers]):
    """Put the papers that a search found into the index, so that passages can be retrieved from them.

    The papers that you name are fetched whole, which takes a few seconds each. The others are indexed by abstract.
    """

    name: str = "index_papers"
    args_schema: ArgsSchema | None = IndexArguments
    shelf: SkipValidation[Shelf]

    def _run(self, in_full: list[str], found: list[Found]) -> tuple[str, IndexedPapers]:
        _named(in_full, found)
        indexed = self.shelf.add(found, in_full)
        return " ".join([f"Indexed {counted(len(found), 'paper')}.", *indexed.warnings]), indexed


class RetrieveArguments(BaseModel):
    question: str = Field(description="What the passages should answer, as a plain question.")
    indexed: FoundPapers


class RetrievePassages(Tool[list[Hit]]):
    """Get the three passages of the indexed papers that best answer a question. Some may be beside the point."""

    name: str = "retrieve_passages"
    args_schema: ArgsSchema | None = RetrieveArguments
    shelf: SkipValidation[Shelf]
    retrieval: Retrieval = "hybrid"

    def _run(self, question: str, indexed: list[Found]) -> tuple[str, list[Hit]]:
        hits = self.shelf.retrieve(question, indexed, self.retrieval)
        return "\n".join(f"{indexed[hit.paper]['id']}: {hit.text}" for hit in hits), hits


def _named(ids: Sequence[str], found: Sequence[Found]) -> list[Found]:
    by_id = {paper["id"]: paper for paper in found}
    for name in ids:
        if name not in by_id:
            raise ToolException(f"No search has listed {name!r}. The papers found are: {', '.join(by_id) or 'none'}.")
    return [by_id[name] for name in ids]
