"""Benchmarks of finding papers and patents."""

from collections.abc import Sequence
from random import Random
from statistics import fmean, median

import numpy as np

from ...graphs.context.resources import Resources
from ...graphs.schema.events import Asked, Assessed, Event, Queried, Recalled, of_kind
from ...tools.errors import InputError
from ...tools.literature.base import Query
from ...tools.literature.corpus import Corpus
from ..datasets.neighbours import nearest_neighbours
from ..datasets.paper_matches import Match, load_matches
from .base import PAPER_SIZE, Figures, Inputs, changed, empty_home, judge, peak_gb, timing

_RESULTS = 10
_MEETINGS = 3  # other patents that each patent is compared with
_WIDTH = 384
_BLOCK = 50_000


def retrieval(inputs: Inputs) -> Figures:
    """How often a patent's abstract finds its own paper in --corpus, beside vectors alone and keywords alone."""
    ranks: dict[str, list[int]] = {"hybrid": [], "vectors": [], "keywords": []}
    seconds = []
    with empty_home(inputs.settings) as resources:
        corpus, matches = _corpus_and_matches(inputs, resources)
        loaded = corpus.shelf()
        places = {paper.id: place for place, paper in enumerate(loaded.papers)}
        for match in matches:
            with timing() as watch:
                found = [paper.id for paper in corpus.search(Query(match.patent, _RESULTS))]
            seconds.append(watch.seconds)
            ranks["hybrid"].append(found.index(match.paper) if match.paper in found else _RESULTS)
            ranks["vectors"].append(_rank(corpus.similarities(match.patent, loaded.papers), places[match.paper]))
            ranks["keywords"].append(_rank(loaded.keywords.scores(match.patent), places[match.paper]))

    figures: Figures = {"queries": len(matches)}
    for method, own_ranks in ranks.items():
        for top in (1, 5):
            figures[f"{method}, top {top}"] = round(fmean(rank < top for rank in own_ranks), 4)
    later = seconds[1:] or seconds
    return figures | {
        "seconds, first search": round(seconds[0], 2),
        "seconds, later, median": round(median(later), 2),
        "seconds, later, slowest": round(max(later), 2),
    }


def _rank(scores: np.ndarray, place: int) -> int:
    return int((scores > scores[place]).sum())


def memory(inputs: Inputs) -> Figures:
    """What memory does to searches a pair and to finding a patent's own paper, when each patent meets three others."""
    figures: Figures = {"pairs": inputs.sample}
    recalled: list[Recalled] = []
    with empty_home(inputs.settings, strategy="research") as resources:
        _, matches = _corpus_and_matches(inputs, resources)
        Random(inputs.settings.seed).shuffle(matches)
        count = len(matches)
        meetings = [(matches[i // _MEETINGS % count], matches[-1 - i % count]) for i in range(inputs.sample)]
        for name, remembers in (("without memory", False), ("with memory", True)):
            searches = []
            found_own = []
            for a, b in meetings:
                events = judge(a.patent, b.patent, changed(resources, memory=remembers)).events
                searches.append(len(of_kind(events, Queried)))
                found_own.append(_finds_own_paper(events, a, b))
                recalled += of_kind(events, Recalled)
            figures[f"searches a pair, {name}"] = round(fmean(searches), 2)
            figures[f"own paper among the passages, {name}"] = round(fmean(found_own), 2)
    queries = sum(event.query is not None for event in recalled)
    return figures | {"answers reused": len(recalled) - queries, "queries reused": queries}


def _finds_own_paper(events: Sequence[Event], a: Match, b: Match) -> bool:
    """Whether a question on a patent got an accepted passage from that patent's own paper."""
    papers = {"a": a.paper, "b": b.paper}
    own = {event.question["id"]: papers[event.question["patent"]] for event in of_kind(events, Asked)}
    passages = [event.passage for event in of_kind(events, Assessed)]
    return any(passage["accepted"] and passage["paper"] == own.get(passage["question"]) for passage in passages)


def _corpus_and_matches(inputs: Inputs, resources: Resources) -> tuple[Corpus, list[Match]]:
    if not inputs.queries or not inputs.settings.corpus:
        raise InputError("This benchmark needs a --corpus, and --queries with the fields patent_abstract and paper_id.")
    corpus = resources.corpus(inputs.settings.corpus[0])
    return corpus, load_matches(inputs.queries, corpus)


def neighbours(_: Inputs) -> Figures:
    """The neighbour search on as many synthetic, clustered vectors as the paper has patents."""
    vectors = _clustered_vectors(PAPER_SIZE)
    with timing() as watch:
        found = nearest_neighbours(vectors)
    return {
        "vectors": len(vectors),
        "median cosine": round(float(np.median(found.similarity)), 2),
        "recall": found.recall,
        "minutes": round(watch.seconds / 60, 1),
        "peak GB, without the search's own process": peak_gb(),
    }


def _clustered_vectors(count: int) -> np.ndarray:
    """Patents scatter about topics, and topics about fields."""
    random = np.random.default_rng(0)

    def scattered(centres: np.ndarray, size: int) -> np.ndarray:
        return centres[random.integers(len(centres), size=size)] + random.standard_normal((size, _WIDTH), np.float32)

    fields = random.standard_normal((200, _WIDTH), np.float32)
    topics = scattered(fields, 20_000)
    vectors = np.empty((count, _WIDTH), np.float16)
    for start in range(0, count, _BLOCK):
        block = scattered(topics, min(_BLOCK, count - start))
        vectors[start : start + _BLOCK] = block / np.linalg.norm(block, axis=1, keepdims=True)
    return vectors
