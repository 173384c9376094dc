"""The tools that find papers: one for each source."""

import re
from collections.abc import Sequence
from typing import Annotated

from langchain_core.tools import ArgsSchema, InjectedToolArg
from pydantic import BaseModel, Field, SkipValidation

from .base import Tool, fenced
from .literature.catalogue import Catalogue, Found, SearchOutcome, is_local, source_label
from .literature.queries import outgoing
from .retrieval.explanations import telling_sentence

PAPERS = 10
_SHOWN_WORDS = 45  # of each abstract


class SearchArguments(BaseModel):
    query: str = Field(
        description="One to three key phrases, separated by commas, and eight words at most. The first matters most."
    )
    limit: Annotated[int, InjectedToolArg] = PAPERS


class Search(Tool[SearchOutcome]):
    """Search a source that the user added. Lists papers, each with its id, title and a sentence of its abstract."""

    name: str = "search"
    args_schema: ArgsSchema | None = SearchArguments
    source: str
    catalogue: SkipValidation[Catalogue]
    private: Sequence[str] = Field((), repr=False)  # texts of which no sentence may leave the machine

    def _run(self, query: str, limit: int = PAPERS) -> tuple[str, SearchOutcome]:
        if not is_local(self.source):
            query = outgoing(query, self.private)
        found = self.catalogue.search(self.source, query, limit)
        return self._report(query, found), found

    def _report(self, query: str, found: SearchOutcome) -> str:
        if found.outcome == "skipped":
            return f"{source_label(self.source)} was not searched, because the run is offline."
        if found.outcome == "failed":
            return " ".join(found.warnings)
        return listing(query, found.papers)


class SearchArxiv(Search):
    """Search arXiv, which has the full text of papers in computing, electronics, physics and mathematics.

    Use it to learn what a term of art means. Lists papers, each with its id, title and a sentence of its abstract.
    """

    name: str = "search_arxiv"


class SearchScholar(Search):
    """Search Google Scholar, which covers every field but is slow, and often has only a snippet of a paper.

    Use it where arXiv is thin, as in chemistry, medicine and mechanics. Lists papers with their ids and titles.
    """

    name: str = "search_scholar"


class SearchCorpus(Search):
    """Search the user's own papers and notes. It is quick, and nothing leaves the machine.

    Lists papers, each with its id, title and a sentence of its abstract.
    """

    name: str = "search_corpus"


def listing(query: str, papers: Sequence[Found]) -> str:
    """Each paper, with the sentence of its abstract that says most about the query."""
    lines = []
    for paper in papers:
        summary = f"{paper['title']}. {telling_sentence(paper['abstract'], query, _SHOWN_WORDS)}"
        lines.append(f"{paper['id']}: {fenced(summary)}")
    return "\n".join(lines) or "Nothing was found."


_BUILT_IN = {"arxiv": SearchArxiv, "scholar": SearchScholar}


def search_tool(source: str, catalogue: Catalogue, private: Sequence[str]) -> Search:
    kind = SearchCorpus if is_local(source) else _BUILT_IN.get(source)
    if kind is None:
        name = re.sub(r"\W+", "_", f"search_{source.rpartition(':')[2]}", flags=re.ASCII).lower()
        return Search(name=name, source=source, catalogue=catalogue, private=private)
    return kind(source=source, catalogue=catalogue, private=private)
