"""Patents that are each matched with their own paper: the ground truth for finding literature."""

from dataclasses import dataclass
from pathlib import Path

from ...tools.errors import InputError
from ...tools.formats.tables import Table, find_column
from ...tools.literature.corpus import Corpus
from ...tools.text import squeeze, words

_FIELDS = ("patent_abstract", "paper_id")


@dataclass(frozen=True)
class Match:
    patent: str
    paper: str


def load_matches(path: Path, corpus: Corpus) -> list[Match]:
    """In file order, each patent once. Every row must name a paper of `corpus`."""
    needs = f"the columns {' and '.join(_FIELDS)}"
    table = Table(path, lambda names: all(find_column(names, [field]) for field in _FIELDS), needs)
    known = corpus.shelf().texts
    matches: dict[str, str] = {}
    for frame in table:
        patents, papers = (frame[find_column(frame.columns, [field])] for field in _FIELDS)
        for number, patent, paper in zip(frame.index, patents, papers, strict=True):
            if not words(patent):
                raise InputError(f"Row {number} of {path} has no patent_abstract. Fill it in, or remove the row.")
            if paper.strip() not in known:
                raise InputError(f"Row {number} of {path} names the paper {paper!r}, which the --corpus lacks. Add it.")
            matches.setdefault(squeeze(patent), paper.strip())
    if table.problems or not matches:
        raise InputError(f"{path} cannot be used. {' '.join(table.problems[:1]) or 'It has no rows.'} Correct it.")
    return [Match(patent, paper) for patent, paper in matches.items()]
