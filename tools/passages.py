"""The tools that read the papers which a search found: into the index, and out of it by the passage."""

from typing import Annotated

from langchain_core.tools import ArgsSchema, InjectedToolArg
from pydantic import BaseModel, Field, SkipValidation

from .base import Tool, fenced
from .literature.catalogue import Found
from .literature.shelf import IndexedPapers, Retrieval, Shelf
from .retrieval.hybrid import Hit
from .text import counted

# A model names papers by id. The caller supplies the papers that the run has found.
FoundPapers = Annotated[list[Found], InjectedToolArg]


class ReadArguments(BaseModel):
    papers: list[str] = Field(
        max_length=10, description="The ids of papers that a search listed. Two or three will do."
    )
    found: FoundPapers = []


class ReadPapers(Tool[IndexedPapers]):
    """Fetch the full text of papers that a search listed, and put it into the index. Each takes a few seconds.

    The passages that best fit your latest question, or else your query, come back with ids that you can cite.
    """

    name: str = "read_papers"
    args_schema: ArgsSchema | None = ReadArguments
    shelf: SkipValidation[Shelf]

    def _run(self, papers: list[str], found: list[Found]) -> tuple[str, IndexedPapers]:
        """Those of `found` that are not named are indexed by their abstracts."""
        indexed = self.shelf.add(found, papers)
        return " ".join([f"Indexed {counted(len(found), 'paper')}.", *indexed.warnings]), indexed


class RetrieveArguments(BaseModel):
    question: str = Field(description="What the passages should answer, as a plain question.")
    indexed: FoundPapers = []
    patent: Annotated[str, InjectedToolArg] = ""


class RetrievePassages(Tool[list[Hit]]):
    """Get the three passages that best answer a question, from the papers that you have read so far."""

    name: str = "retrieve_passages"
    args_schema: ArgsSchema | None = RetrieveArguments
    shelf: SkipValidation[Shelf]
    retrieval: Retrieval = "hybrid"

    def _run(self, question: str, indexed: list[Found], patent: str = "") -> tuple[str, list[Hit]]:
        hits = self.shelf.retrieve(question, indexed, self.retrieval, patent)
        return "\n".join(f"{indexed[hit.paper]['id']}: {fenced(hit.text)}" for hit in hits), hits
