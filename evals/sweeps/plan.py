"""What a sweep is to do: which pairs, and which cells. A cell is one value for every setting, and a text order."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from ...graphs.schema.settings import MACHINE_SETTINGS, Settings, read_toml
from ...graphs.strategies import STRATEGIES, strategy_for
from ...tools.errors import InputError
from ...tools.offline import offline
from ...tools.text import digest
from ..datasets.pairs import Pair, load_pairs, pairs_path

MAX_CELLS = 2000
PAPER_PRESET = Path(__file__).parents[1] / "data" / "paper.toml"
_UNLESS_ASKED = {"memory": False, "experience": False}  # with these, a row depends on earlier runs and their labels
_LISTS = ("source", "corpus")  # one value of these is a list already; vary them with a list of lists
_ROLE_SETTINGS = {"planner": "planner", "questioner": "questioner", "answerer": "answerer", "judge": "judge_model"}
_OPTIONAL = (*_ROLE_SETTINGS.values(), "prompts", "retrieval", "judging", "before")  # unset is a value of these


@dataclass(frozen=True)
class Cell:
    settings: Settings
    order: str

    @cached_property
    def values(self) -> dict[str, Any]:
        """What makes it this cell. A setting that its strategy never reads is None, so that it makes no second cell."""
        values = self.settings.model_dump(mode="json", exclude={*MACHINE_SETTINGS, "offline", "max_seconds"})
        strategy = strategy_for(self.settings)
        unread = [name for role, name in _ROLE_SETTINGS.items() if role not in strategy.roles]
        unread += [] if strategy.roles else ["model", "temperature", "prompts", "judging"]
        unread += [] if strategy.paper and "questioner" in strategy.roles else ["k", "question_order"]
        unread += [] if strategy.judging == "vote" else ["framing"]
        unread += [] if strategy.reasoning else ["reasoning_tokens"]
        unread += [] if "answerer" in strategy.roles else ["retrieval"]
        unread += [] if "planner" in strategy.roles else ["memory", "experience"]
        return values | dict.fromkeys(unread) | {"order": self.order}

    @cached_property
    def key(self) -> str:
        return digest(self.values)[:12]


@dataclass(frozen=True)
class Plan:
    pairs: Path
    cells: list[Cell]
    sample: int | None = None
    label: str | None = None
    seed: int = 0  # of the sample
    columns: Mapping[str, str] | None = None

    def load(self) -> list[Pair]:
        return load_pairs(self.pairs, self.sample, self.seed, self.label, self.columns)

    @property
    def machine(self) -> Settings:
        return self.cells[0].settings


def make_plan(pairs: str | None, given: Mapping[str, Any], grids: Sequence[Mapping[str, Any]] = ({},)) -> Plan:
    """`pairs` may be a TOML file of the same keys as `given`, which wins. Each of `grids` adds its own cells."""
    values: dict[str, Any] = {}
    pairs = str(PAPER_PRESET) if pairs == "paper" else pairs
    if pairs and pairs.endswith(".toml"):
        values, folder = read_toml(Path(pairs)), Path(pairs).parent
        pairs = values.pop("pairs", None)
        pairs = str(folder / pairs) if pairs and (folder / pairs).exists() else pairs
        grids = [{**own, **grid} for own in values.pop("grid", [{}]) for grid in grids]
    if not pairs:
        raise InputError("Name the pairs: a CSV, Parquet or JSON Lines file, or `examples` for the bundled ones.")
    values |= {name: value for name, value in given.items() if value is not None}
    sample, label, columns = (values.pop(name, None) for name in ("sample", "label", "columns"))
    if not (sample is None or (isinstance(sample, int) and sample > 0)) or label not in (None, "same", "different"):
        raise InputError("`sample` must be a positive whole number, and `label` same or different.")
    cells = {cell.key: cell for grid in grids for cell in _cells({**values, **grid})}
    first = next(iter(cells.values())).settings
    if first.approve_queries:
        raise InputError("A sweep cannot stop to have its queries approved. Drop --approve.")
    with offline() if first.offline else nullcontext():
        return Plan(pairs_path(pairs), list(cells.values()), sample, label, first.seed, columns or None)


def _cells(values: Mapping[str, Any]) -> list[Cell]:
    axes = {name: _choices(name, value) for name, value in values.items()}
    for name in (*MACHINE_SETTINGS, "offline"):
        if len(axes.get(name, ())) > 1:
            raise InputError(f"A sweep cannot vary {name}. Give it one value.")
    combinations = [
        dict(zip(axes, chosen, strict=True))
        for _, chosen in zip(range(MAX_CELLS + 1), product(*axes.values()), strict=False)
    ]
    if not 0 < len(combinations) <= MAX_CELLS:
        raise InputError(f"A sweep needs from 1 to {MAX_CELLS:,} cells. Check the lists of values.")
    cells = []
    for chosen in combinations:
        if (order := chosen.pop("order", "ab")) not in ("ab", "ba"):
            raise InputError(f"The order cannot be {order!r}. Use ab, ba or both: --order ab,ba.")
        cells.append(Cell(Settings.load(**_UNLESS_ASKED | chosen), order))
    return cells


def _choices(name: str, value: Any) -> list[Any]:
    if name in _LISTS:
        return value if isinstance(value, list) and value and all(isinstance(item, list) for item in value) else [value]
    if isinstance(value, str) and name not in MACHINE_SETTINGS:
        return list(STRATEGIES) if (name, value) == ("strategy", "all") else [item.strip() for item in value.split(",")]
    return list(value) if isinstance(value, list | tuple) else [value]


def cell_names(cells: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """By key: each cell's strategy, and its value for each setting on which the cells differ."""
    names = dict.fromkeys(name for values in cells.values() for name in values if name != "strategy")
    varying = [
        name
        for name in names
        if len(
            {str(values.get(name)) for values in cells.values() if values.get(name) is not None or name in _OPTIONAL}
        )
        > 1
    ]

    def spelled(value: Any) -> str:
        return "+".join(map(spelled, value)) or "none" if isinstance(value, list) else str(value)

    return {
        key: " ".join(
            [values["strategy"], *(f"{n}={spelled(values[n])}" for n in varying if values.get(n) is not None)]
        )
        for key, values in cells.items()
    }
