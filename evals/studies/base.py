"""What a study is: the cells that it needs, how it gathers its data, and how it analyses that."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...graphs.context.models import Models
from ...graphs.context.resources import Resources
from ...graphs.reasoning.voting import SAMPLES
from ...graphs.schema.events import Event, load_events, result_of
from ...graphs.schema.records import Question
from ...graphs.schema.settings import Settings
from ...tools.errors import InputError, ModelError
from ...tools.formats.files import replacing, write_text
from ...tools.formats.spreadsheets import write_sheet
from ...tools.text import clean
from ..datasets.pairs import Pair
from ..reports.measures import by_cell, scored
from ..reports.plots import literal
from ..reports.report import as_latex, records
from ..sweeps.estimate import Estimate, estimate
from ..sweeps.plan import Plan, Resolver, make_plan
from ..sweeps.results import load_results
from ..sweeps.store import SweepStore

Grid = Mapping[str, object]


@dataclass(frozen=True)
class Findings:
    """`beside` holds (what was measured, the paper's printed value, ours)."""

    tables: dict[str, pd.DataFrame]
    figure: Figure
    beside: Sequence[tuple[str, str, str]] = ()
    notes: Sequence[str] = ()

    def as_json(self) -> dict[str, object]:
        return {"tables": {title: records(table) for title, table in self.tables.items()}, "notes": list(self.notes)}


@dataclass
class Setup:
    """A study's inputs. `models` are in the order given, and studies of one model use the first."""

    plan: Plan
    models: list[str]
    cutoff: str
    weights: str | None
    sweep: Path = Path()
    _models: dict[str, Models] = field(default_factory=dict)

    @property
    def settings(self) -> Settings:
        return self.plan.machine

    @cached_property
    def resources(self) -> Resources:
        return Resources(self.settings)

    @cached_property
    def pairs(self) -> dict[str, Pair]:
        return {pair.id: pair for pair in self.plan.load()}

    @cached_property
    def all_rows(self) -> pd.DataFrame:
        """The sweep's rows for these pairs and cells, though its folder may hold more.

        They come cell by cell, so the models stay in the order given, whichever rows are left out.
        """
        rows = load_results(self.sweep, [cell.key for cell in self.plan.cells])
        rows = rows[rows["id"].isin(list(self.pairs))]
        return pd.concat(part for _, part in by_cell(rows))

    @property
    def rows(self) -> pd.DataFrame:
        rows = scored(self.all_rows)
        if rows.empty:
            raise ModelError(f"No row of the sweep can be scored. `tellapart report {self.sweep}` says why.")
        return rows

    def runs(self, rows: pd.DataFrame) -> Iterator[tuple[pd.Series, list[Event]]]:
        store = SweepStore(self.sweep).runs
        return ((row, load_events(store, row["run"])) for _, row in rows.iterrows())

    def caller(self, model: str) -> Models:
        """For calls outside the sweep, with `model` as the judge. They are cached too, so a stopped study resumes."""
        if model not in self._models:
            resources = self.resources.with_settings(self.settings.replace(judge_model=model))
            self._models[model] = Models.for_task("studies", resources, "judge")
        return self._models[model]

    def perplexity(self, model: str, text: str) -> float:
        models = self.caller(model)
        key = [models.fingerprint("judge"), text]
        return models.cache.get("perplexity", key, lambda: self.resources.model(model).perplexity(clean(text)))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return self.resources.embedder.embed([clean(text) for text in texts])


@dataclass(frozen=True)
class Study:
    """`gather` may call models. `analyse` takes what it returns and calls nothing, so made-up data can test it."""

    name: str
    paper: str
    question: str
    analyse: Callable[..., Findings]
    grids: Callable[[list[str]], Sequence[Grid]] | None = None
    gather: Callable[[Setup], Sequence[object]] = lambda setup: [setup.rows]
    requires: Sequence[Callable[[Setup], object]] = ()
    extra_calls: int = 0  # for each pair and model, outside the sweep

    def set_up(
        self,
        pairs: str,
        given: Mapping[str, object],
        cutoff: str = "",
        weights: str | None = None,
        resolve: Resolver | None = None,
    ) -> Setup:
        if "strategy" in given:
            raise InputError("A study chooses its own strategies. Drop --strategy, or use `tellapart sweep`.")
        every = make_plan(pairs, {**given, "strategy": "baseline"})
        models = list(dict.fromkeys(cell.settings.model or "default" for cell in every.cells))
        grids = self.grids(models) if self.grids else [{"strategy": "baseline"}]
        own_k = {"k": given["k"]} if "k" in given else {}  # it replaces the study's values
        cells = [{"model": models[0], **grid, **own_k} for grid in grids]
        return Setup(make_plan(pairs, given, cells, resolve), models, cutoff, weights)

    def estimate(self, setup: Setup, workers: int = 1) -> Estimate:
        pairs = list(setup.pairs.values())
        baseline = make_plan(str(setup.plan.pairs), {"strategy": "baseline", "model": setup.models[0]})
        vote = estimate(pairs, baseline.cells)
        amounts = ("calls", "prompt_tokens", "output_tokens", "seconds")
        if self.grids:
            swept = estimate(pairs, setup.plan.cells, workers)
        else:
            swept = replace(vote, cells=0, **dict.fromkeys(amounts, 0))
        votes = self.extra_calls * len(setup.models) / SAMPLES  # each call costs about one sample of a baseline vote
        totals = {name: round(getattr(swept, name) + votes * getattr(vote, name)) for name in amounts}
        return replace(swept, **totals)

    def check(self, setup: Setup) -> None:
        """Say what is lacking before any long work starts."""
        for requirement in self.requires:
            requirement(setup)

    def conclude(self, setup: Setup, out: Path) -> Findings:
        setup.sweep = out / "sweep"
        found = self.analyse(*self.gather(setup))
        tables = dict(found.tables)
        notes = list(found.notes)
        if found.beside:
            tables["Beside the paper"] = pd.DataFrame(list(found.beside), columns=["measure", "paper", "ours"])
        if self.grids and (apart := len(setup.all_rows) - len(setup.rows)):
            notes.append(f"Rows that failed, lacked evidence or ran out of budget, and so are counted apart: {apart}.")
        found = replace(found, tables=tables, notes=notes)
        found.figure.suptitle(literal(self._title(setup)))
        self._write(found, out)
        return found

    def _title(self, setup: Setup) -> str:
        uses_every_model = self.extra_calls or len({cell.settings.model for cell in setup.plan.cells}) > 1
        models = ", ".join(setup.models) if uses_every_model else setup.models[0]
        return f"{self.name} ({self.paper}): {len(setup.pairs):,} pairs of {setup.plan.pairs.name}; {models}"

    def _write(self, found: Findings, out: Path) -> None:
        for suffix in ("png", "pdf"):
            with replacing(out / f"{self.name}.{suffix}") as partial:
                found.figure.savefig(partial, dpi=130)
        for title, table in found.tables.items():
            first_words = title.lower().replace(",", "").split()[:3]
            name = "-".join([self.name, *first_words])
            write_sheet(out / f"{name}.csv", records(table), bom=False)
            write_text(out / f"{name}.tex", as_latex(table, title))
        write_text(out / f"{self.name}.json", json.dumps({"format": 1, **found.as_json()}, indent=1) + "\n")


def questions_of(events: Sequence[Event]) -> list[Question]:
    result = result_of(events)
    return result.questions if result else []


def needs_perplexity(setup: Setup) -> None:
    try:
        for model in setup.models:
            setup.perplexity(model, "A gear drives a shaft.")
    except ModelError as error:
        raise InputError(str(error)) from None


def needs_literature(setup: Setup) -> None:
    if not setup.settings.corpus and not setup.settings.source:
        raise InputError("This study needs literature. Name a --corpus or a --source.")
