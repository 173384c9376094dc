"""Benchmarks of finding papers and patents."""

import json
from statistics import fmean, median

import numpy as np

from ...tools.errors import InputError
from ...tools.files import read_text
from ...tools.literature.base import Query
from .base import Figures, Inputs, empty_home, peak_gb, timed

PAPER_SIZE = 1_319_184


def retrieval(inputs: Inputs) -> Figures:
    """How often a patent's abstract finds its own paper in --corpus, beside vectors alone and keywords alone."""
    if not inputs.queries or not inputs.settings.corpus:
        raise InputError("This benchmark needs a --corpus, and --queries with the fields patent_abstract and paper_id.")
    queries = [json.loads(line) for line in read_text(inputs.queries).split("\n") if line.strip()]
    ranks: dict[str, list[int]] = {"hybrid": [], "vectors": [], "keywords": []}
    with empty_home(inputs.settings) as (settings, bench):
        corpus, seconds = bench.corpus(settings, settings.corpus[0]), []
        for query in queries:
            took, papers = timed(lambda query=query: corpus.search(Query(query["patent_abstract"], 10)))
            seconds.append(took)
            ranks["hybrid"].append(next((i for i, paper in enumerate(papers) if paper.id == query["paper_id"]), 10))
        shelf = corpus.shelf()
        places = {paper.id: i for i, paper in enumerate(shelf.papers)}
        for query in queries:
            text = query["patent_abstract"]
            for name, scores in (
                ("vectors", corpus.similarities(text, shelf.papers)),
                ("keywords", shelf.keywords.scores(text)),
            ):
                ranks[name].append(int((scores > scores[places[query["paper_id"]]]).sum()))
    figures = {
        f"{name}, top {top}": round(fmean(r < top for r in found), 4) for name, found in ranks.items() for top in (1, 5)
    }
    later = seconds[1:] or seconds
    times = {"first search": seconds[0], "later, median": median(later), "later, slowest": max(later)}
    return {"queries": len(queries)} | figures | {f"seconds, {name}": round(value, 2) for name, value in times.items()}


def neighbours(inputs: Inputs) -> Figures:
    """The neighbour search on as many synthetic, clustered vectors as the paper has patents."""
    from ...tools.neighbours import nearest_neighbours

    random, width = np.random.default_rng(0), 384
    fields = random.standard_normal((200, width), np.float32)
    topics = fields[random.integers(200, size=20_000)] + random.standard_normal((20_000, width), np.float32)
    vectors = np.empty((PAPER_SIZE, width), np.float16)
    for start in range(0, PAPER_SIZE, 50_000):
        count = min(50_000, PAPER_SIZE - start)
        block = topics[random.integers(len(topics), size=count)] + random.standard_normal((count, width), np.float32)
        vectors[start : start + count] = block / np.linalg.norm(block, axis=1, keepdims=True)
    seconds, found = timed(lambda: nearest_neighbours(vectors))
    return {
        "vectors": PAPER_SIZE,
        "median cosine": round(float(np.median(found.similarity)), 2),
        "recall": found.recall,
        "minutes": round(seconds / 60, 1),
        "peak GB": peak_gb(),
    }
