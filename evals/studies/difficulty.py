"""Fig. 1: are patents harder to read than papers, and how close is each patent's neighbour?"""

from random import Random
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ...tools.errors import InputError
from ..reports import plots
from ..reports.measures import mean_with_interval, triple
from ..reports.statistics import holm
from .arms import legend, plot_dots
from .base import Findings, Setup, Study, needs_perplexity


def _matched(setup: Setup) -> list[tuple[str, str, str]]:
    """(year, a patent's abstract, the abstract of a paper of that year), each text once."""
    papers: dict[str, list[str]] = {}
    for path in setup.settings.corpus:
        for paper in setup.resources.corpus(path).shelf().papers:
            papers.setdefault((paper.date or "")[:4], []).append(paper.abstract)
    for abstracts in papers.values():
        Random(setup.settings.seed).shuffle(abstracts)
    patents = {pair.a: pair.year for pair in setup.pairs.values() if pair.year}
    matched = [(year, text, papers[year].pop()) for text, year in patents.items() if papers.get(year)]
    if len(matched) < 2:
        raise InputError(
            "This study matches patents with papers by year. Give pairs with a `year` column, as `pairs build` writes, "
            "and a --corpus of papers from those years."
        )
    return matched


def _gather(setup: Setup) -> list[object]:
    texts = pd.DataFrame(
        {
            "model": model,
            "year": year,
            "patent": setup.perplexity(model, patent),
            "paper": setup.perplexity(model, paper),
        }
        for model in setup.models
        for year, patent, paper in _matched(setup)
    )
    vectors = setup.embed([text for pair in setup.pairs.values() for text in (pair.a, pair.b)])
    return [texts, (vectors[::2] * vectors[1::2]).sum(1)]


def analyse(texts: pd.DataFrame, similarities: np.ndarray) -> Findings:
    means = []
    ratios = []
    for model, part in texts.groupby("model", sort=False):
        groups = np.arange(len(part))  # each text is used once
        means += [
            {
                "model": model,
                "text": kind,
                "n": len(part),
                **triple("perplexity", mean_with_interval(part[kind], groups)),
            }
            for kind in ("patent", "paper")
        ]
        logs = np.log(part["patent"] / part["paper"])
        test: Any = stats.wilcoxon(logs, zero_method="zsplit")
        ratios.append(
            {
                "model": model,
                "n": len(part),
                **triple("ratio", np.exp(mean_with_interval(logs, groups)).tolist()),
                "p": test.pvalue,
            }
        )
    figure, (left, right) = plots.panels(2)
    plot_dots(left, pd.DataFrame(means), "model", "perplexity", f"Mean perplexity (n = {means[0]['n']} each)", ["text"])
    legend(left, "abstract of a")
    right.hist(similarities, 25, range=(0, 1), color=plots.COLOURS[0])
    right.set(xlabel="Cosine between the two patents", ylabel=f"Pairs (n = {len(similarities):,})")
    beside = [
        (
            "Patents' perplexity over papers'",
            "higher (plotted only)",
            ", ".join(f"{r['ratio']:.2f} times with {r['model']}" for r in ratios),
        ),
        ("Cosine to the neighbour", "concentrated at high values", f"median {np.median(similarities):.2f}"),
    ]
    tests = pd.DataFrame(ratios).assign(p_holm=holm([line["p"] for line in ratios]))
    return Findings({"Perplexity": pd.DataFrame(means), "Patent over paper, matched by year": tests}, figure, beside)


STUDY = Study(
    "difficulty",
    "Fig. 1",
    "Perplexity of patents against papers, and how similar neighbours are",
    analyse,
    gather=_gather,
    requires=[_matched, needs_perplexity],
    extra_calls=2,
)
