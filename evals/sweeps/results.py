"""A sweep's rows, read from its runs' events. No model is called."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import get_args

import pandas as pd

from ...graphs.schema.events import Decided, Finished
from ...graphs.schema.records import Judgment
from ...graphs.schema.result import Result
from ...tools.checker.types import Point, Settler
from ...tools.formats.spreadsheets import write_sheet
from .manifest import read_manifest
from .plan import cell_names, varying_settings
from .store import SweepStore

Row = dict[str, object]

PAIR_COLUMNS = ["id", "label", "group", "kind", "axis", "cpc", "year", "identical", "cosine"]
SETTLED_COLUMNS = [f"settled_by_{settler}" for settler in get_args(Settler)]
_SETTINGS = ("strategy", "model", "k", "framing", "order")  # shown even where the cells agree on them
_VOTE_COLUMNS = ("confidence", "consistent", "yes_share", "tie", "unreadable")


def load_results(folder: str | Path, cells: Collection[str] | None = None) -> pd.DataFrame:
    """A row for each pair and cell of the sweep in `folder`, in the order of the sample.

    `cells` holds the keys of the cells to read, in the order wanted.
    """
    frame = pd.DataFrame(read_rows(Path(folder), cells))
    if frame.empty:
        return frame
    return frame.astype(dict.fromkeys(("p_same", "cosine", *_VOTE_COLUMNS), float))


def write_results(folder: Path) -> None:
    write_sheet(folder / "results.csv", list(read_rows(folder)), bom=False)


def read_rows(folder: Path, wanted: Collection[str] | None = None) -> Iterator[Row]:
    cells = read_manifest(folder).cells
    if wanted is not None:
        cells = {key: cells[key] for key in wanted if key in cells}
    names = cell_names(cells)
    shown = [*_SETTINGS, *varying_settings(cells)]
    store = SweepStore(folder)
    runs = store.run_ids()
    for pair in store.pairs():
        known = {name: pair[name] for name in PAIR_COLUMNS} | {"identical": bool(pair["identical"])}
        for key, values in cells.items():
            run = runs.get((pair["id"], key))
            finished = store.runs.events(run, "finished") if run else []
            if run and finished:
                settings = {name: _flat(values.get(name)) for name in shown}
                result = Finished.model_validate_json(finished[0]).result
                decisions = [Decided.model_validate_json(event) for event in store.runs.events(run, "decided")]
                yield {"id": pair["id"], "cell": names[key], **settings, **known, **_outcome(result, decisions)}


def _flat(value: object) -> object:
    return str(value) if isinstance(value, list | dict) else value


def _outcome(result: Result, decisions: Sequence[Decided]) -> Row:
    """Calls and tokens include those that the cache answered, so they do not depend on what ran before."""
    cost = result.cost
    return {
        "status": result.status,
        "verdict": result.verdict,
        "p_same": result.p_same,
        "relation": result.relation,
        "calibrated": result.calibrated,
        "degraded": result.degraded,
        **_votes(result.judgment),
        "predicted_axis": result.differences[0]["axis"] if result.differences else None,
        **_points(result.points),
        "steps": " ".join(result.steps),
        "decisions": len(decisions),
        "model_decisions": sum(decision.chooser == "model" for decision in decisions),
        "calls": cost["model_calls"] + cost["cached_calls"],
        "prompt_tokens": cost["prompt_tokens"] + cost["cached_prompt_tokens"],
        "output_tokens": cost["output_tokens"] + cost["cached_output_tokens"],
        "searches": cost["searches"],
        "seconds": cost["seconds"],
        "error": result.error,
        "run": result.run,
    }


def _points(points: Sequence[Point]) -> Row:
    settlers = [f"settled_by_{point['settled_by']}" for point in points]
    return {"points": len(points), **{column: settlers.count(column) for column in SETTLED_COLUMNS}}


def _votes(judgment: Judgment | None) -> Row:
    labels: Row = {
        "paper_label": judgment["paper_label"] if judgment else None,
        "majority_label": judgment["majority_label"] if judgment else None,
    }
    if not judgment or not judgment["votes"]:
        return labels | dict.fromkeys(_VOTE_COLUMNS)
    said = [vote["label"] for vote in judgment["votes"]]
    return labels | {
        "confidence": round(fmean(vote["confidence"] for vote in judgment["votes"]), 3),
        "consistent": int(len(set(said)) == 1 and not judgment["unreadable"]),
        "yes_share": round(fmean(said), 3),
        "tie": int(judgment["verdict"] == "undecided"),
        "unreadable": judgment["unreadable"],
    }
