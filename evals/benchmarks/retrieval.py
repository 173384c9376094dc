"""Benchmarks of finding papers and patents."""

from random import Random
from statistics import fmean, median

import numpy as np

from ...graphs.schema.events import Asked, Assessed, Event, Queried, Recalled, of_kind
from ...graphs.context.resources import Resources
from ...tools.errors import InputError
from ...tools.literature.base import Query
from ..datasets.paper_matches import Match, load_matches
from ..datasets.pairs import Pair
from .base import Figures, Inputs, empty_home, judged, peak_gb, timed

PAPER_SIZE = 1_319_184


def retrieval(inputs: Inputs) -> Figures:
    """How often a patent's abstract finds its own paper in --corpus, beside vectors alone and keywords alone."""
    ranks: dict[str, list[int]] = {"hybrid": [], "vectors": [], "keywords": []}
    with empty_home(inputs.settings) as (settings, resources):
        queries = _matches(inputs, resources)
        corpus, seconds = resources.corpus(settings, settings.corpus[0]), []
        for query in queries:
            took, papers = timed(lambda query=query: corpus.search(Query(query.patent, 10)))
            seconds.append(took)
            ranks["hybrid"].append(next((i for i, paper in enumerate(papers) if paper.id == query.paper), 10))
        shelf = corpus.shelf()
        places = {paper.id: i for i, paper in enumerate(shelf.papers)}
        for query in queries:
            text = query.patent
            for name, scores in (
                ("vectors", corpus.similarities(text, shelf.papers)),
                ("keywords", shelf.keywords.scores(text)),
            ):
                ranks[name].append(int((scores > scores[places[query.paper]]).sum()))
    figures = {
        f"{name}, top {top}": round(fmean(r < top for r in found), 4) for name, found in ranks.items() for top in (1, 5)
    }
    later = seconds[1:] or seconds
    times = {"first search": seconds[0], "later, median": median(later), "later, slowest": max(later)}
    return {"queries": len(queries)} | figures | {f"seconds, {name}": round(value, 2) for name, value in times.items()}


def memory(inputs: Inputs) -> Figures:
    """What memory does to searches a pair and to finding a patent's own paper, when each patent meets three others."""
    figures: Figures = {}
    with empty_home(inputs.settings, strategy="research") as (settings, resources):
        matches = Random(settings.seed).sample(found := _matches(inputs, resources), len(found))
        meetings = [(matches[i // 3 % len(matches)], matches[-1 - i % len(matches)]) for i in range(inputs.sample)]
        for name, remembering in (("without memory", False), ("with memory", True)):
            runs = [
                judged(Pair("", a.patent, b.patent, "different", ""), settings.replace(memory=remembering), resources)[1]
                for a, b in meetings
            ]
            own = [_finds_own_paper(events, *meeting) for events, meeting in zip(runs, meetings, strict=True)]
            figures[f"searches a pair, {name}"] = round(fmean(len(of_kind(events, Queried)) for events in runs), 2)
            figures[f"own paper among the passages, {name}"] = round(fmean(own), 2)
    recalled = [event for events in runs for event in of_kind(events, Recalled)]
    reused = sum(event.query is not None for event in recalled)
    return {"pairs": len(runs), **figures, "answers reused": len(recalled) - reused, "queries reused": reused}


def _finds_own_paper(events: list[Event], a: Match, b: Match) -> bool:
    """Whether a question on a patent got an accepted passage from that patent's own paper."""
    own = {e.question["id"]: (a if e.question["patent"] == "a" else b).paper for e in of_kind(events, Asked)}
    passages = [event.passage for event in of_kind(events, Assessed)]
    return any(passage["accepted"] and passage["paper"] == own[passage["question"]] for passage in passages)


def _matches(inputs: Inputs, resources: Resources) -> list[Match]:
    if not inputs.queries or not inputs.settings.corpus:
        raise InputError("This benchmark needs a --corpus, and --queries with the fields patent_abstract and paper_id.")
    return load_matches(inputs.queries, resources.corpus(inputs.settings, inputs.settings.corpus[0]))


def neighbours(inputs: Inputs) -> Figures:
    """The neighbour search on as many synthetic, clustered vectors as the paper has patents."""
    from ..datasets.faiss_search import search

    random, width = np.random.default_rng(0), 384
    fields = random.standard_normal((200, width), np.float32)
    topics = fields[random.integers(200, size=20_000)] + random.standard_normal((20_000, width), np.float32)
    vectors = np.empty((PAPER_SIZE, width), np.float16)
    for start in range(0, PAPER_SIZE, 50_000):
        count = min(50_000, PAPER_SIZE - start)
        block = topics[random.integers(len(topics), size=count)] + random.standard_normal((count, width), np.float32)
        vectors[start : start + count] = block / np.linalg.norm(block, axis=1, keepdims=True)
    seconds, found = timed(lambda: search(vectors))
    return {
        "vectors": PAPER_SIZE,
        "median cosine": round(float(np.median(found.similarity)), 2),
        "recall": found.recall,
        "minutes": round(seconds / 60, 1),
        "peak GB": peak_gb(),
    }
