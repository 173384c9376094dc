"""A loopback arXiv that evaluates the API's query syntax over a list of papers, and ranks them by relevance.

To serve a file of abstracts, with one JSON object a line (id, title, text, date, categories):

    PYTHONPATH=tests python -m support.arxiv abstracts.jsonl --port 8765
    TELLAPART_ARXIV_URL=http://127.0.0.1:8765 TELLAPART_SOURCE_INTERVAL=0 tellapart judge ...
"""

import argparse
import json
import math
import re
import threading
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape

from .loopback import Answer, Server

FILLER = "The rig was run for many hours and its readings were written down. " * 12

_TOKEN = re.compile(
    r"\s*(?:(?P<operator>ANDNOT\b|AND\b|OR\b|\(|\))"
    r'|(?P<field>all|ti|abs|cat):(?P<value>"[^"]+"|[\w.*-]+)'
    r"|submittedDate:\[(?P<earliest>\d{12}) TO (?P<latest>\d{12})\])"
)
_FIELD_WEIGHTS = {"all": {"title": 2, "abstract": 1}, "ti": {"title": 1}, "abs": {"abstract": 1}}


def paper(number, title, abstract, body="", published="2020-03-01", updated=None, category="cs.RO", form="html"):
    """`category` may name several, with spaces between. `form` is that of its full text: html, pdf or None."""
    return {
        "id": number if isinstance(number, str) else f"2003.{number:05d}",
        "title": title,
        "abstract": abstract,
        "body": body,
        "form": form,
        "published": published,
        "updated": updated or published,
        "category": category,
    }


PAPERS = [
    paper(1, "Florbic gates in irrigation", "We study the florbic gate.", "A florbic gate is a one-way check valve."),
    paper(2, "Wear of florbic gate seals", "Seals of a florbic gate wear out.", "Seals last a year.", "2023-05-01"),
    paper(3, "Moisture sensing", "Soil moisture is sensed by capacitance.", category="physics.geo-ph"),
]


def read_papers(path):
    """Papers that have no full text, from a file of abstracts."""
    rows = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line.strip()]
    return [
        paper(r["id"], r["title"], r["text"], published=r["date"], category=" ".join(r["categories"]), form=None)
        for r in rows
    ]


def search(query, papers):
    """The papers that match, the most relevant first. Raises SyntaxError for a query that arXiv would refuse."""
    scores = _Evaluation(query, papers).whole()
    return [papers[position] for position in sorted(scores, key=lambda position: (-scores[position], position))]


class _Evaluation:
    """A recursive-descent parser whose values are scores, by a paper's position. AND binds closer than OR."""

    def __init__(self, query, papers):
        self._papers = papers
        self._tokens = list(_TOKEN.finditer(query))
        if "".join(token[0] for token in self._tokens) != query.rstrip():
            raise SyntaxError(query)

    def whole(self):
        scores = self._either()
        if self._tokens:
            raise SyntaxError(f"unexpected {self._tokens[0][0]}")
        return scores

    def _take(self, *operators):
        if self._tokens and self._tokens[0]["operator"] in operators:
            return self._tokens.pop(0)["operator"]
        return None

    def _either(self):
        scores = self._both()
        while self._take("OR"):
            other = self._both()
            scores = {position: scores.get(position, 0) + other.get(position, 0) for position in scores | other}
        return scores

    def _both(self):
        scores = self._operand()
        while operator := self._take("AND", "ANDNOT"):
            other = self._operand()
            kept = scores.keys() & other.keys() if operator == "AND" else scores.keys() - other.keys()
            scores = {position: scores[position] + other.get(position, 0) for position in kept}
        return scores

    def _operand(self):
        if self._take("("):
            scores = self._either()
            if not self._take(")"):
                raise SyntaxError("a bracket is not closed")
            return scores
        if not self._tokens or self._tokens[0]["operator"]:
            raise SyntaxError("a term is missing")
        token = self._tokens.pop(0)
        if token["earliest"]:
            return self._where(
                lambda p: token["earliest"] <= f"{p['published'].replace('-', '')}0000" <= token["latest"]
            )
        if token["field"] == "cat":
            return self._where(lambda p: any(fnmatchcase(name, token["value"]) for name in p["category"].split()))
        return self._phrase(_stems(token["value"]), _FIELD_WEIGHTS[token["field"]])

    def _where(self, holds):
        return {position: 0.0 for position, candidate in enumerate(self._papers) if holds(candidate)}

    def _phrase(self, phrase, weights):
        """BM25, without its correction for length."""
        counts = {}
        for position, candidate in enumerate(self._papers):
            if count := sum(weight * _stems(candidate[name]).count(phrase) for name, weight in weights.items()):
                counts[position] = count
        rarity = math.log(1 + len(self._papers) / (len(counts) + 1))
        return {position: rarity * count / (count + 1.2) for position, count in counts.items()}


@cache
def _stems(text):
    """Whole words without case, punctuation or a plural's s, as arXiv's index has them."""
    return "".join(f"<{word.removesuffix('s')}>" for word in re.findall(r"[^\W_]+", text.lower())) or "<>"


def feed(papers, total=None, start=0):
    return (
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" xmlns:arxiv="http://arxiv.org/schemas/atom">'
        f"<opensearch:totalResults>{len(papers) if total is None else total}</opensearch:totalResults>"
        f"<opensearch:startIndex>{start}</opensearch:startIndex>{''.join(map(_entry, papers))}</feed>"
    )


def _entry(p):
    categories = p["category"].split()
    return (
        f"<entry><id>http://arxiv.org/abs/{p['id']}v2</id><title>{escape(p['title'])}</title>"
        f"<updated>{p['updated']}T00:00:00Z</updated><published>{p['published']}T00:00:00Z</published>"
        f"<summary>{escape(p['abstract'])}</summary><author><name>A. Author</name></author>"
        f'<link href="http://127.0.0.1:9/pdf/{p["id"]}" title="pdf" rel="related"/>'
        f'<arxiv:primary_category term="{categories[0]}"/>'
        + "".join(f'<category term="{category}"/>' for category in categories)
        + "</entry>"
    )


def _article(p):
    return (
        f'<html><article class="ltx_document"><h1>{p["title"]}</h1><p>{FILLER}</p><p>{p["body"]}</p></article></html>'
    )


class ArxivServer(Server):
    """`pdf` is served for every paper whose form is pdf."""

    def __init__(self, papers=PAPERS, port=0):
        super().__init__(port)
        self.papers = list(papers)
        self.pdf = None

    @property
    def queries(self):
        return [seen.query["search_query"] for seen in self.seen if "search_query" in seen.query]

    def respond(self, seen):
        if seen.path == "/api/query":
            return self._results(seen.query)
        form, _, name = seen.path.strip("/").partition("/")
        for candidate in self.papers:
            if name.startswith(candidate["id"]) and candidate["form"] == form:
                return Answer(_article(candidate) if form == "html" else self.pdf)
        return Answer(status=404)

    def _results(self, query):
        found = self.papers
        if "id_list" in query:
            found = [candidate for candidate in found if candidate["id"] in query["id_list"].split(",")]
        if "search_query" in query:
            try:
                found = search(query["search_query"], found)
            except SyntaxError:
                return Answer("malformed query", 400)
        start = int(query.get("start", 0))
        end = start + int(query.get("max_results", 10))
        return Answer(feed(found[start:end], len(found), start))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serve a file of abstracts as arXiv's API would, on loopback.")
    parser.add_argument("abstracts")
    parser.add_argument("--port", type=int, default=0)
    arguments = parser.parse_args()
    with ArxivServer(read_papers(arguments.abstracts), arguments.port) as server:
        print(f"{len(server.papers):,} papers at {server.url}", flush=True)
        threading.Event().wait()
