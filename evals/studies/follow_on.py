"""Appendix H: is a "same" on two different patents sometimes perception, not error?"""

import numpy as np
import pandas as pd

from ...tools.errors import InputError
from ..reports import plots
from ..reports.measures import share, triple
from ..reports.statistics import bootstrap_weights, interval, weighted_mean
from .arms import by_vote, legend, plot_dots
from .base import Findings, Setup, Study

_PER_BAND = 16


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
        kin=rows["related"] != "no",
        band=pd.qcut(rank, max(len(rows) // _PER_BAND, 1), labels=False),
        cosine_third=pd.qcut(rank, 3, labels=["lowest", "middle", "highest"]) if len(rows) >= 18 else "all",
    )
    voted = by_vote(rows).assign(
        says_same=lambda f: ~f["right"], patents=lambda f: f["kin"].map({True: "related", False: "unrelated"})
    )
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
    to_read = rows[rows["paper_label"] == "same"].sort_values(["kin", "p_same"], ascending=False)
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
    """The difference in rates within each band, weighted as Mantel and Haenszel do."""
    weights = np.vstack([np.ones((1, len(part)), np.float32), bootstrap_weights(part["group"])])
    total = np.zeros(len(weights))
    mass = np.zeros(len(weights))
    for band in part["band"].unique():
        inside = (part["band"] == band).to_numpy()
        kin = part["kin"].to_numpy()[inside]
        says = part["says_same"].to_numpy()[inside]
        local = weights[:, inside]
        related = local[:, kin].sum(1)
        unrelated = local[:, ~kin].sum(1)
        weight = related * unrelated / np.maximum(related + unrelated, 1)
        difference = weighted_mean(says[kin], local[:, kin]) - weighted_mean(says[~kin], local[:, ~kin])
        total += weight * np.nan_to_num(difference)
        mass += weight
    estimates = total / np.where(mass > 0, mass, np.nan)
    return float(estimates[0]), *interval(estimates[1:], part["group"].nunique())


STUDY = Study(
    "follow-on",
    "App. H",
    'Whether "same" is more frequent for patents of one owner or family, at equal similarity',
    analyse,
    lambda _: [{"strategy": "baseline"}],
    _gather,
    [_has_relations],
)
