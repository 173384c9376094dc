"""A sweep's rows, read from its runs' events. No model is called."""

import json
from collections.abc import Collection, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd

from ...tools.formats.spreadsheets import write_sheet
from .store import SweepStore
from .manifest import read_manifest
from .plan import cell_names

_PAIR = ("id", "label", "group", "kind", "axis", "cpc", "year", "identical", "cosine")
_ALWAYS = ("strategy", "model", "k", "framing", "order")


def load_results(folder: str | Path, cells: Collection[str] | None = None) -> pd.DataFrame:
    """A row for each pair and cell of the sweep in `folder`, in the order of the sample. `cells` are keys."""
    frame = pd.DataFrame(_rows(Path(folder), cells))
    numbers = ("p_same", "cosine", "confidence", "consistent", "yes_share", "tie", "unreadable")
    return frame.astype(dict.fromkeys(numbers, float)) if len(frame) else frame


def write_results(folder: Path) -> None:
    write_sheet(folder / "results.csv", list(_rows(folder)), bom=False)


def _rows(folder: Path, wanted: Collection[str] | None = None) -> Iterator[dict[str, Any]]:
    cells = {key: values for key, values in read_manifest(folder)["cells"].items() if wanted is None or key in wanted}
    ledger, names = SweepStore(folder), cell_names(cells)
    varying = [name for name in next(iter(cells.values())) if any(f" {name}=" in text for text in names.values())]
    runs = {(row["pair"], row["cell"]): row["run"] for row in ledger.db.rows("SELECT pair, cell, run FROM rows")}
    for pair in ledger.db.rows("SELECT * FROM pairs ORDER BY position"):
        for key, values in cells.items():
            if (run := runs.get((pair["id"], key))) and (finished := ledger.runs.events(run, "finished")):
                settings = {
                    name: str(v) if isinstance(v := values.get(name), list) else v for name in (*_ALWAYS, *varying)
                }
                known = {name: pair[name] for name in _PAIR} | {"identical": bool(pair["identical"])}
                yield {
                    "id": pair["id"],
                    "cell": names[key],
                    **settings,
                    **known,
                    **_outcome(json.loads(finished[0])["result"]),
                }


def _outcome(result: dict[str, Any]) -> dict[str, Any]:
    """Calls and tokens include those that the cache answered, so they do not depend on what ran before."""
    judgment, cost = result["judgment"] or {}, result["cost"]
    votes = judgment.get("votes") or []
    return {
        **{name: result[name] for name in ("status", "verdict", "p_same", "calibrated", "degraded")},
        "paper_label": judgment.get("paper_label"),
        "majority_label": judgment.get("majority_label"),
        "confidence": round(fmean(vote["confidence"] for vote in votes), 3) if votes else None,
        "consistent": int(not judgment["unreadable"] and len({vote["label"] for vote in votes}) == 1)
        if votes
        else None,
        "yes_share": round(fmean(vote["label"] for vote in votes), 3) if votes else None,
        "tie": int(result["verdict"] == "undecided") if votes else None,
        "unreadable": judgment["unreadable"] if votes else None,
        "predicted_axis": next((difference["axis"] for difference in result["differences"]), None),
        "steps": " ".join(result["steps"]),
        "calls": cost["model_calls"] + cost["cached_calls"],
        "prompt_tokens": cost["prompt_tokens"] + cost["cached_prompt_tokens"],
        "output_tokens": cost["output_tokens"] + cost["cached_output_tokens"],
        "searches": cost["searches"],
        "seconds": cost["seconds"],
        "error": result["error"],
        "run": result["run"],
    }
