"""Appendix H: is a "same" on two different patents sometimes perception, not error?"""

import numpy as np
import pandas as pd

from ...tools.errors import InputError
from ..reports import plots
from ..reports.measures import share, triple
from ..reports.statistics import bootstrap_interval, unweighted, weighted_mean
from .arms import by_vote, legend, plot_dots
from .base import Findings, Setup, Study

_PER_BAND = 16  # pairs
_FEWEST_FOR_THIRDS = 18


def _has_relations(setup: Setup) -> None:
    known = {pair.related for pair in setup.pairs.values() if pair.label == "different"}
    if "no" not in known or not known & {"assignee", "family"}:
        raise InputError(
            "This study needs different patents of which some share an assignee or a family and some do not: the "
            "`related` column that `pairs build` writes. Use such pairs, or a larger --sample."
        )


def _gather(setup: Setup) -> list[object]:
    return [setup.rows.assign(related=[setup.pairs[name].related for name in setup.rows["id"]])]


def analyse(rows: pd.DataFrame) -> Findings:
    """Related patents are also more alike, so the two groups are compared within narrow bands of similarity."""
    rows = rows[(rows["label"] == "different") & (rows["related"] != "")]
    rank = rows["cosine"].rank(method="first")
    rows = rows.assign(
        is_related=rows["related"] != "no",
        band=pd.qcut(rank, max(len(rows) // _PER_BAND, 1), labels=False),
        cosine_third=pd.qcut(rank, 3, labels=["lowest", "middle", "highest"])
        if len(rows) >= _FEWEST_FOR_THIRDS
        else "all",
    )
    voted = by_vote(rows)
    voted["says_same"] = ~voted["right"]
    voted["patents"] = np.where(voted["is_related"], "related", "unrelated")
    rates = pd.DataFrame(
        {
            "cosine_third": third,
            "patents": patents,
            "vote": vote,
            "n": len(part),
            **triple("says_same", share(part["says_same"], part["group"])),
        }
        for (third, patents, vote), part in voted.groupby(["cosine_third", "patents", "vote"], observed=True)
    )
    excess = pd.DataFrame(
        {"vote": vote, "n": len(part), **triple("excess", _excess(part))}
        for vote, part in voted.groupby("vote", sort=False)
    )
    to_read = rows[rows["paper_label"] == "same"].sort_values(["is_related", "p_same"], ascending=False)
    figure, (left, right) = plots.panels(2, width=5)
    plot_dots(left, rates, "cosine_third", "says_same", 'Share called "same"', ["patents", "vote"])
    plot_dots(
        right, excess, "vote", "excess", f"Excess for related patents,\nat equal similarity (n = {len(rows)})", ()
    )
    right.axhline(0, color=plots.GREY)
    legend(left)
    tables = {"Rates": rates, "Excess at equal similarity": excess}
    if len(to_read):
        tables["Pairs to read"] = to_read[["id", "related", "cosine", "p_same", "run"]]
    beside = [("Excess of same for related patents", "proposed only", f"{excess['excess'][0]:+.2f}")]
    return Findings(tables, figure, beside)


def _excess(part: pd.DataFrame) -> tuple[float, float, float]:
    """The difference in rates within each band, weighted as Mantel and Haenszel do, and its 95% interval."""
    is_related = part["is_related"].to_numpy()
    says_same = part["says_same"].to_numpy()
    band_rows = map(np.asarray, part.groupby("band").indices.values())
    bands = [(rows[is_related[rows]], rows[~is_related[rows]]) for rows in band_rows]

    def excess(weights: np.ndarray) -> np.ndarray:
        total = np.zeros(len(weights))
        total_weight = np.zeros(len(weights))
        for related, unrelated in bands:
            related_count = weights[:, related].sum(1)
            unrelated_count = weights[:, unrelated].sum(1)
            band_weight = related_count * unrelated_count / np.maximum(related_count + unrelated_count, 1)
            related_rate = weighted_mean(says_same[related], weights[:, related])
            unrelated_rate = weighted_mean(says_same[unrelated], weights[:, unrelated])
            total += band_weight * np.nan_to_num(related_rate - unrelated_rate)
            total_weight += band_weight
        return total / np.where(total_weight > 0, total_weight, np.nan)

    return unweighted(excess, len(part)), *bootstrap_interval(excess, part["group"])


STUDY = Study(
    "follow-on",
    "App. H",
    'Whether "same" is more frequent for patents of one owner or family, at equal similarity',
    analyse,
    lambda _: [{"strategy": "baseline"}],
    _gather,
    [_has_relations],
)
