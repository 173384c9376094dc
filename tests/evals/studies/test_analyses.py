"""Each analysis finds an effect that was planted, and finds none where there is none."""

import numpy as np
import pandas as pd
import pytest
from tellapart.evals.studies import STUDIES

N = 240
KS = (1, 6)


class Maker:
    """Makes the rows of a cell on N pairs. `effect` is 0 or 1."""

    def __init__(self, effect):
        self.effect = effect
        self.random = np.random.default_rng(1)

    def rows(self, strategy, accuracy=0.5, label="different", **more):
        right = self.random.random(N) < accuracy
        said = np.where(right == (np.asarray(label) == "same"), "same", "different")
        columns = {
            "id": np.arange(N),
            "group": np.arange(N) // 2,
            "label": label,
            "right": right,
            "p_same": (said == "same") * 1.0,
        }
        columns |= {
            "paper_label": said,
            "majority_label": said,
            "confidence": self.random.integers(11, size=N),
            "consistent": right * 1,
        }
        return pd.DataFrame(columns | {"strategy": strategy, "cell": strategy, "k": np.nan, "model": "m"} | more)

    def lifted(self, where=True):
        return 0.5 + 0.3 * self.effect * np.asarray(where)

    def noise(self, *shape):
        return self.random.standard_normal(shape)


def difficulty(m):
    texts = pd.DataFrame(
        {"model": "m", "patent": np.exp(3 + 0.5 * m.effect + m.noise(N) / 2), "paper": np.exp(3 + m.noise(N) / 2)}
    )
    return (texts, m.random.random(N)), lambda t: t["Patent over paper, matched by year"]["p"][0] < 0.05


def scale(m):
    rows = pd.concat(
        [m.rows("baseline", 1 - m.lifted(), framing="same"), m.rows("baseline", m.lifted(), framing="different")]
    )
    return (rows,), lambda t: t["Over both framings"]["yes_bias_low"][0] > 0


def placebo(m):
    rows = pd.concat(
        [
            m.rows("baseline"),
            *(m.rows(arm, m.lifted(arm == "science"), k=k) for arm in ("placebo", "science") for k in KS),
        ]
    )
    return (rows,), lambda t: (t["Paired tests"].query("contrast == 'science - placebo'")["p_holm"] < 0.05).any()


def knowledge(m):
    arms = (m.rows(arm, m.lifted(arm != "questions"), k=k) for arm in ("questions", "self-talk", "science") for k in KS)
    return (
        pd.concat([m.rows("baseline"), *arms]),
    ), lambda t: set(t["The gain, split"].query("p_holm < 0.05")["contrast"]) == {"unused knowledge"}


def cot(m):
    rows = pd.concat(
        [*map(m.rows, ("baseline", "cot", "cot-few-shot")), *(m.rows("self-talk", m.lifted(), k=k) for k in KS)]
    )
    curves = pd.concat(
        pd.DataFrame(
            {"id": range(N), "group": range(N), "steps": 6, "k": k, "similarity": m.noise(N) / 9 + 0.03 * k * m.effect}
        )
        for k in range(1, 7)
    )
    return (rows, curves), lambda t: (t["Steps and rise"]["rise_low"][0] > 0, t["Paired tests"]["p"][1] < 0.05)


def cross_model(m):
    rows = pd.concat(m.rows("science", m.lifted(q == "small"), questioner=q) for q in ("small", "large"))
    traits = {name: m.noise(2 * N) for name in ("perplexity", "similarity", "open_endedness")}
    asked = np.where(m.random.random(2 * N) < m.lifted(rows["questioner"] == "small"), "What is a cam?", "Why a cam?")

    def found(t):
        small, large = t["The questions"].to_dict("records")
        return t["Smallest questioner against largest"]["p"][0] < 0.05, small["what_is_low"] > large["what_is_high"]

    return (rows, rows.assign(text=asked, **traits)), found


def merging(m):
    kinds = np.tile(["rewrite", "neighbour"], N // 2)
    labels = np.where(kinds == "rewrite", "same", "different")
    rows = pd.concat(
        m.rows(arm, m.lifted((kinds == "rewrite") & (arm == "cot-few-shot")), labels, kind=kinds)
        for arm in ("baseline", "cot", "cot-few-shot")
    )
    return (
        (rows,),
        lambda t: (
            {(r.kind, r.strategy) for r in t["Gain over baseline"].query("p_holm < 0.05").itertuples()}
            == {("rewrite", "cot-few-shot")}
        ),
    )


def answers(m):
    table = pd.DataFrame(
        {"arm": np.repeat(["science", "self-talk"], N), "group": np.tile(np.arange(N), 2), "answer": "some words"}
    )
    vectors = (
        np.tile(m.noise(N, 8), (2, 1)) + m.noise(2 * N, 8) + 0.3 * m.effect * (table[["arm"]] == "science").to_numpy()
    )
    return (table, vectors, [True]), lambda t: t["Centroid test"]["p"][0] < 0.05


def axes(m):
    true = np.tile(["function", "application"], N // 2)
    rows = m.rows(
        "agent",
        m.lifted(true == "function"),
        axis=true,
        predicted_axis=true,
        cpc="",
        texts="abstract-abstract",
        paper_label=None,
        majority_label=None,
    )

    def found(t):
        by = t["Accuracy"].set_index("value")
        return by["accuracy_low"]["function"] > by["accuracy_high"]["application"]

    return (rows,), found


def follow_on(m):
    """Related patents are more alike, and alike patents are called the same more often: that alone must not count."""
    cosine = m.random.random(N)
    kin = m.random.random(N) < cosine
    rows = m.rows(
        "baseline",
        1 - 0.6 * cosine - 0.4 * m.effect * kin,
        cosine=cosine,
        related=np.where(kin, "assignee", "no"),
        run="r",
    )
    assert (~rows["right"][kin]).mean() > (~rows["right"][~kin]).mean() + 0.1
    return (rows,), lambda t: t["Excess at equal similarity"]["excess_low"][0] > 0


def probe(m):
    pairs = pd.DataFrame({"label": np.tile(["same", "different"], N // 2), "group": np.arange(N) // 2, "axis": ""})
    states = m.noise(N, 3, 16)
    states[:, 2, 0] += 2 * m.effect * (pairs["label"] == "same")
    return (
        pairs,
        {"m": (states, m.noise(N) > 0)},
    ), lambda t: t["By layer"].query("probe_low > 0.5 and shuffled < 0.56")["layer"].tolist() == [2]


def agency(m):
    costs = {"prompt_tokens": 9, "output_tokens": 1, "searches": 0, "decisions": 2, "model_decisions": 1}
    rows = pd.concat(m.rows(arm, m.lifted(arm != "no search"), **costs) for arm in ("agent", "no search", "no refine"))
    decisions = pd.DataFrame({"action": ["compare", "judge"], "chooser": ["model", "rule"]})
    return (rows, decisions), lambda t: t["Paired tests"].query("p_holm < 0.05")["agent_over"].tolist() == ["no search"]


@pytest.mark.slow
@pytest.mark.parametrize("effect", [1, 0])
@pytest.mark.parametrize("name", STUDIES)
def test_an_effect_is_found_only_where_it_was_planted(name, effect):
    data, found = globals()[name.replace("-", "_")](Maker(effect))
    tables = STUDIES[name].analyse(*data).tables
    assert set(np.atleast_1d(found(tables)).tolist()) == {bool(effect)}
    assert all("p_holm" in table for table in tables.values() if "p" in table and len(table) > 1)
    if not effect:
        assert not any((table["p_holm"] < 0.05).any() for table in tables.values() if "p_holm" in table)


def test_the_centroid_test_takes_a_groups_questions_as_one():
    groups = np.repeat(np.arange(20), 6)
    table = pd.DataFrame({"arm": np.repeat(["science", "self-talk"], 120), "group": np.tile(groups, 2), "answer": "a"})
    chance_gaps = np.random.default_rng(0).standard_normal((20, 8))[groups]
    vectors = np.vstack([chance_gaps, np.random.default_rng(1).standard_normal((120, 8)) / 10])
    assert STUDIES["answers"].analyse(table, vectors, []).tables["Centroid test"]["p"][0] > 0.05
