"""What a sweep is to do: which pairs, and which cells. A cell is one value for every setting, and a text order."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from ...graphs.context.strategy import Strategy
from ...graphs.schema.settings import MACHINE_SETTINGS, Settings, read_toml
from ...graphs.strategies import STRATEGIES, strategy_for
from ...tools.errors import InputError
from ...tools.offline import offline
from ...tools.text import digest
from ..datasets.pairs import Pair, load_pairs, pairs_path

CellValues = dict[str, JsonValue]
Resolver = Callable[[str, Settings], str]  # from a table's value, such as a patent's number, to its text

MAX_CELLS = 2000
PAPER_PRESET = Path(__file__).parents[1] / "data" / "paper.toml"
_UNLESS_ASKED = {"memory": False, "experience": False}  # with these, a row depends on earlier runs and their labels
_LISTS = ("source", "corpus")  # one value of these is a list already; vary them with a list of lists
_ROLE_SETTINGS = {"planner": "planner", "questioner": "questioner", "answerer": "answerer", "judge": "judge_model"}
# For these, being unset is a value like any other.
_OPTIONAL = (*_ROLE_SETTINGS.values(), "prompts", "retrieval", "judging", "planning", "before")


@dataclass(frozen=True)
class Cell:
    settings: Settings
    order: str

    @cached_property
    def values(self) -> CellValues:
        """What makes it this cell. A setting that its strategy never reads is None, so that it makes no second cell."""
        values = self.settings.model_dump(mode="json", exclude={*MACHINE_SETTINGS, "offline", "max_seconds"})
        return values | dict.fromkeys(_unread_settings(strategy_for(self.settings))) | {"order": self.order}

    @cached_property
    def key(self) -> str:
        return digest(self.values)[:12]


def _unread_settings(strategy: Strategy) -> list[str]:
    is_read = {
        ("model", "model_options", "temperature", "prompts", "judging"): bool(strategy.roles),
        ("planning",): bool(strategy.roles) and not strategy.paper,
        ("k", "question_order"): strategy.paper and "questioner" in strategy.roles,
        ("framing",): strategy.judging == "vote",
        ("reasoning_tokens",): strategy.reasoning is not None,
        ("retrieval",): "answerer" in strategy.roles,
        ("memory", "experience"): "planner" in strategy.roles,
        **{(name,): role in strategy.roles for role, name in _ROLE_SETTINGS.items()},
    }
    return [name for names, read in is_read.items() if not read for name in names]


@dataclass(frozen=True)
class Plan:
    pairs: Path
    cells: list[Cell]
    sample: int | None = None
    label: str | None = None
    seed: int = 0  # of the sample
    columns: Mapping[str, str] | None = None
    resolve: Resolver | None = None

    def load(self) -> list[Pair]:
        pairs = load_pairs(self.pairs, self.sample, self.seed, self.label, self.columns)
        return [self._resolved(pair, self.resolve) for pair in pairs] if self.resolve else pairs

    def _resolved(self, pair: Pair, resolve: Resolver) -> Pair:
        settings = next((cell.settings for cell in self.cells if cell.settings.source), self.machine)
        try:
            return replace(pair, a=resolve(pair.a, settings), b=resolve(pair.b, settings))
        except InputError as error:
            raise InputError(f"{self.pairs.name}, pair {pair.id}: {error}") from None

    @property
    def machine(self) -> Settings:
        return self.cells[0].settings


def make_plan(
    pairs: str | None,
    given: Mapping[str, object],
    grids: Sequence[Mapping[str, object]] = ({},),
    resolve: Resolver | None = None,
) -> Plan:
    """`pairs` may be a TOML file of the same keys as `given`, which wins. Each of `grids` adds its own cells."""
    values: dict[str, Any] = {}
    if pairs == "paper":
        pairs = str(PAPER_PRESET)
    if pairs and pairs.endswith(".toml"):
        values = read_toml(Path(pairs))
        pairs = _beside(Path(pairs), values.pop("pairs", None))
        grids = [{**own, **grid} for own in values.pop("grid", [{}]) for grid in grids]
    if not pairs:
        raise InputError("Name the pairs: a CSV, Parquet or JSON Lines file, or `examples` for the bundled ones.")

    values |= {name: value for name, value in given.items() if value is not None}
    sample = values.pop("sample", None)
    label = values.pop("label", None)
    columns = values.pop("columns", None) or None
    if sample is not None and not (isinstance(sample, int) and sample > 0):
        raise InputError(f"`sample` cannot be {sample!r}. Give a positive whole number.")
    if label not in (None, "same", "different"):
        raise InputError(f"`label` cannot be {label!r}. Give same or different.")

    cells = list({cell.key: cell for grid in grids for cell in _cells({**values, **grid})}.values())
    first = cells[0].settings
    if first.approve_queries:
        raise InputError("A sweep cannot stop to have its queries approved. Drop --approve.")
    with offline() if first.offline else nullcontext():  # the published pairs would be downloaded
        return Plan(pairs_path(pairs, offline=first.offline), cells, sample, label, first.seed, columns, resolve)


def _beside(toml: Path, name: str | None) -> str | None:
    if name and (toml.parent / name).exists():
        return str(toml.parent / name)
    return name


def _cells(values: Mapping[str, object]) -> list[Cell]:
    axes = {name: _choices(name, value) for name, value in values.items()}
    for name in (*MACHINE_SETTINGS, "offline"):
        if len(axes.get(name, ())) > 1:
            raise InputError(f"A sweep cannot vary {name}. Give it one value.")
    if not 0 < prod(map(len, axes.values())) <= MAX_CELLS:
        raise InputError(f"A sweep needs from 1 to {MAX_CELLS:,} cells. Check the lists of values.")
    return [_cell(dict(zip(axes, chosen, strict=True))) for chosen in product(*axes.values())]


def _cell(chosen: dict[str, object]) -> Cell:
    order = chosen.pop("order", "ab")
    if order not in ("ab", "ba"):
        raise InputError(f"The order cannot be {order!r}. Use ab, ba or both: --order ab,ba.")
    return Cell(Settings.load(**_UNLESS_ASKED | chosen), str(order))


def _choices(name: str, value: object) -> list[object]:
    if name in _LISTS:
        if isinstance(value, list) and value and all(isinstance(item, list) for item in value):
            return list(value)
        return [value]
    if name == "strategy" and value == "all":
        return list(STRATEGIES)
    if isinstance(value, str) and name not in (*MACHINE_SETTINGS, "model_options"):
        return [item.strip() for item in value.split(",")]
    return list(value) if isinstance(value, list | tuple) else [value]


def varying_settings(cells: Mapping[str, CellValues]) -> list[str]:
    """Those, besides the strategy, on which the cells that read them differ."""
    seen: dict[str, set[str]] = {}
    for values in cells.values():
        for name, value in values.items():
            known = seen.setdefault(name, set())
            if value is not None or name in _OPTIONAL:
                known.add(str(value))
    return [name for name, values in seen.items() if len(values) > 1 and name != "strategy"]


def cell_names(cells: Mapping[str, CellValues]) -> dict[str, str]:
    """By key: each cell's strategy, and its value for each setting on which the cells differ."""
    varying = varying_settings(cells)
    names = {}
    for key, values in cells.items():
        own = [f"{name}={_spelled(values[name])}" for name in varying if values.get(name) is not None]
        names[key] = " ".join([str(values["strategy"]), *own])
    return names


def _spelled(value: JsonValue) -> str:
    if isinstance(value, list):
        return "+".join(map(_spelled, value)) or "none"
    return str(value)
