"""The tools that find papers: one for each source."""

from collections.abc import Sequence

from langchain_core.tools import ArgsSchema
from pydantic import BaseModel, Field, SkipValidation

from .base import Tool
from .literature.catalogue import Catalogue, SearchOutcome, is_local, source_label
from .literature.queries import outgoing
from .text import shorten

PAPERS = 10
_SHOWN_WORDS = 40  # of each abstract


class SearchArguments(BaseModel):
    query: str = Field(description="Up to three short key phrases, separated by commas. The first matters most.")
    limit: int = Field(PAPERS, ge=1, le=100, description="The most papers to list.")


class Search(Tool[SearchOutcome]):
    """Search a source that the user added. Lists papers, each with its id, title and the start of its abstract."""

    name: str = "search"
    args_schema: ArgsSchema | None = SearchArguments
    source: str
    catalogue: SkipValidation[Catalogue]
    private: Sequence[str] = Field((), repr=False)  # texts of which no sentence may leave the machine

    def _run(self, query: str, limit: int = PAPERS) -> tuple[str, SearchOutcome]:
        if not is_local(self.source):
            query = outgoing(query, self.private)
        found = self.catalogue.search(self.source, query, limit)
        return self._report(found), found

    def _report(self, found: SearchOutcome) -> str:
        if found.outcome == "skipped":
            return f"{source_label(self.source)} was not searched, because the run is offline."
        if found.outcome == "failed":
            return " ".join(found.warnings)
        lines = [f"{p['id']}: {p['title']}. {shorten(p['abstract'], _SHOWN_WORDS)}" for p in found.papers]
        return "\n".join(lines) or "Nothing was found."


class SearchArxiv(Search):
    """Search arXiv, which has the full text of papers in computing, electronics, physics and mathematics.

    Use it to learn what a term of art means. Lists papers, each with its id, title and the start of its abstract.
    """

    name: str = "search_arxiv"


class SearchScholar(Search):
    """Search Google Scholar, which covers every field but is slow, and often has only a snippet of a paper.

    Use it where arXiv is thin, as in chemistry, medicine and mechanics. Lists papers with their ids and titles.
    """

    name: str = "search_scholar"


class SearchCorpus(Search):
    """Search the user's own papers and notes. It is quick, and nothing leaves the machine.

    Lists papers, each with its id, title and the start of its abstract.
    """

    name: str = "search_corpus"


_BUILT_IN = {"arxiv": SearchArxiv, "scholar": SearchScholar}


def search_tool(source: str, catalogue: Catalogue, private: Sequence[str]) -> Search:
    kind = SearchCorpus if is_local(source) else _BUILT_IN.get(source, Search)
    return kind(source=source, catalogue=catalogue, private=private)
