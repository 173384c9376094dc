"""Appendix H: do a model's hidden states hold the answer, whatever it says?"""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ...graphs.context.prompts import Prompts, read_overrides
from ...tools.errors import InputError
from ...tools.models.weights import STARTERS
from ...tools.text import clean
from ..reports import plots
from ..reports.measures import share, triple
from .arms import bounds, legend
from .base import Findings, Setup, Study
from .hidden_states import HiddenStates

_FEWEST = 6
_SHUFFLES = 5


def _weights(setup: Setup) -> dict[str, str]:
    if setup.weights:
        return {setup.weights: setup.weights}
    for model in setup.models:
        if model not in STARTERS:
            raise InputError(
                f"{model} does not show its hidden states. Name its transformers weights with --weights REPO."
            )
    return {model: STARTERS[model][0] for model in setup.models}


def _gather(setup: Setup) -> list[object]:
    pairs = list(setup.pairs.values())
    prompts = Prompts(read_overrides(setup.settings.prompts))
    found = {}
    for model, repo in _weights(setup).items():
        reader = HiddenStates(repo, setup.settings.threads, setup.settings.offline)
        read = []
        for pair in pairs:
            patents = [{"text": clean(text), "questions": []} for text in (pair.a, pair.b)]
            messages = prompts.render("judge", patents=patents, framing="same")
            read.append(reader.cached(messages, setup.resources.cache))
        states, says_yes = zip(*read, strict=True)
        found[model] = np.stack(states), np.array(says_yes)
    return [pd.DataFrame(map(vars, pairs)), found]


def analyse(pairs: pd.DataFrame, models: dict[str, tuple[np.ndarray, np.ndarray]]) -> Findings:
    """For each model, the last token's state by (pair, layer, unit), and whether its own answer was yes."""
    targets = {"same against different": pairs["label"].to_numpy(), "axis": pairs["axis"].to_numpy()}
    lines = []
    notes = []
    groups = pairs["group"].to_numpy()
    for target, labels in targets.items():
        known = labels != ""
        if known.sum() < _FEWEST or len(set(labels[known])) < 2 or len(set(groups[known])) < 2:
            notes.append(f"There are too few pairs with two values of {target!r} for a probe.")
            continue
        truth = labels[known]
        random = np.random.default_rng(0)
        shuffles = [random.permutation(truth) for _ in range(_SHUFFLES)]
        for model, (states, says_yes) in models.items():
            own = ((labels == "same") == says_yes).mean() if target != "axis" else np.nan
            for layer in range(1, states.shape[1]):
                x = states[known, layer]
                probe = triple("probe", share(_held_out(x, truth, groups[known]), groups[known]))
                shuffled = np.mean([_held_out(x, shuffle, groups[known]) for shuffle in shuffles])
                line = {"target": target, "model": model, "layer": layer, "n": len(truth)}
                lines.append(line | probe | {"shuffled": shuffled, "own_answer": own})
    if not lines:
        raise InputError(f"A probe needs at least {_FEWEST} pairs, of both labels and two groups. Give more.")
    table = pd.DataFrame(lines)
    late = table[table["layer"] > table.groupby("model")["layer"].transform("max") / 2]
    summary = late.groupby(["target", "model"], sort=False)[["probe", "shuffled", "own_answer"]].mean().reset_index()
    notes.append("The summary averages the later half of the layers: the best single layer would flatter the probe.")
    return Findings(
        {"Later layers": summary, "By layer": table},
        _figure(table, columns=len(models)),
        [("Layer-wise probes", "proposed only", "see the tables")],
        notes,
    )


def _figure(table: pd.DataFrame, columns: int) -> Figure:
    parts = list(table.groupby(["target", "model"], sort=False))
    figure, axes = plots.panels(len(parts), columns=columns, width=5)
    for axis, ((target, model), part) in zip(axes, parts, strict=True):
        axis.plot(part["layer"], part["probe"], label="probe, with 95% interval", markersize=3, **plots.style(0))
        axis.fill_between(
            part["layer"], *bounds(part, "probe")[:, 1:].T, color=plots.COLOURS[0], alpha=0.15, linewidth=0
        )
        axis.plot(part["layer"], part["shuffled"], ":", color=plots.GREY, label="shuffled labels")
        axis.plot(part["layer"], part["own_answer"], "--", color=plots.COLOURS[1], label="the model's own answer")
        axis.set(
            xlabel=plots.literal(f"Layer of {model}"),
            ylabel=f"Accuracy: {target}\n(n = {part['n'].iloc[0]})",
            ylim=(-0.02, 1.02),
        )
    legend(axes[0])
    return figure


def _held_out(x: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Whether each pair is classed rightly by a linear probe that never saw its group."""
    guesses = labels.copy()
    for train, test in GroupKFold(min(5, len(set(groups)))).split(x, groups=groups):
        if len(set(labels[train])) > 1:
            probe = make_pipeline(StandardScaler(), RidgeClassifier(alpha=x.shape[1] / 10, class_weight="balanced"))
            guesses[test] = probe.fit(x[train], labels[train]).predict(x[test])
        else:
            guesses[test] = labels[train][0]
    return guesses == labels


STUDY = Study(
    "probe",
    "App. H",
    "Linear probes on each layer, beside shuffled labels and the model's own answer",
    analyse,
    gather=_gather,
    requires=[_weights],
    extra_calls=3,
)
