"""What a sweep pins, so that rows made on different days belong together."""

import json
from collections.abc import Iterable, Mapping
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from pydantic import BaseModel, JsonValue

from ...graphs.context.prompts import built_in
from ...graphs.context.strategy import Strategy
from ...graphs.schema.events import RunSpec
from ...graphs.schema.lessons import Lesson
from ...graphs.strategies import strategy_for
from ...tools.errors import InputError
from ...tools.formats.files import file_hash, read_text, write_text
from ...tools.storage.fingerprints import agree
from ...tools.text import digest
from .plan import CellValues, Plan

FORMAT = 2  # format 1 pinned one digest of all prompts
_DATA = "the data"
_PACKAGES = ("tellapart", "llama-cpp-python", "torch", "transformers", "chromadb", "langgraph")
_ADD_FREELY = ("strategy", "k", "framing", "order")
_OUTSIDE_RUNS = {"converse", "intent", "follow-up", "variant", "improve-query"}
_PAPER_ONLY = {"questions", "query-patent", "cot", "cot-few-shot", "cot-vote"}


class Manifest(BaseModel):
    """The names of the `pins` are phrases, as they appear in the message that refuses a change."""

    format: int = FORMAT
    pairs: str
    pins: dict[str, JsonValue]
    cells: dict[str, CellValues]
    lessons: dict[str, list[Lesson]] = {}

    @property
    def data_hash(self) -> str:
        return str(self.pins[_DATA])

    def has_pairs_of(self, other: "Manifest") -> bool:
        """Whether a pair's id stands for the same texts and label in both sweeps."""
        return all(self.pins.get(name) == other.pins.get(name) for name in (_DATA, "--label", "--column"))


def manifest_for(plan: Plan, specs: Mapping[str, RunSpec]) -> Manifest:
    pins: dict[str, JsonValue] = {
        _DATA: file_hash(plan.pairs),
        "--label": plan.label,
        "--column": dict(plan.columns) if plan.columns else None,
        "the sample's seed": plan.seed,
    }
    pins |= {f"the version of {name}": _version(name) for name in _PACKAGES}
    for cell in plan.cells:
        settings = cell.settings
        spec = specs[cell.key]
        strategy = strategy_for(settings)
        sources = built_in() | spec.prompts
        pins |= {f"the content of {name}": fingerprint for name, fingerprint in spec.pins.items()}
        for name in sorted(prompts_used(strategy)):
            pins[f"the prompt {name}.txt in {settings.prompts or 'the package'}"] = digest(sources[name])
        if not strategy.paper:
            pins[f"the calibration of {settings.checker} with {settings.embedder}"] = digest(spec.calibration)
    return Manifest(
        pairs=plan.pairs.name,
        pins=pins,
        cells={cell.key: cell.values for cell in plan.cells},
        lessons={key: spec.lessons for key, spec in specs.items()},
    )


def prompts_used(strategy: Strategy) -> set[str]:
    """Those that a run of the strategy may render."""
    if not strategy.roles:
        return set()
    reasoning = {strategy.reasoning, "cot-vote"} if strategy.reasoning else set()
    if not strategy.paper:
        return (built_in().keys() - _OUTSIDE_RUNS - _PAPER_ONLY) | reasoning
    used = {"standard", "vote" if strategy.judging == "vote" else "judge", *reasoning}
    if "questioner" in strategy.roles:
        used |= {"questions", "query-patent"}
    if "answerer" in strategy.roles:
        used |= {"answer", "answer-alone"}
    return used


def read_manifest(folder: Path) -> Manifest:
    path = folder / "manifest.json"
    if not path.is_file():
        raise InputError(f"{folder} holds no sweep. Name the folder that was given to `sweep --out`.")
    try:
        stored = json.loads(read_text(path))
        if stored["format"] <= FORMAT:
            return Manifest.model_validate(stored)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged, or not a sweep's manifest. Use another folder.") from None
    raise InputError(f"{path} has format {stored['format']}, and this tellapart reads {FORMAT}. Upgrade tellapart.")


def pin(folder: Path, manifest: Manifest) -> Manifest:
    """Write the manifest, or extend the one that is there. Raises, naming what changed, if the two disagree."""
    path = folder / "manifest.json"
    if path.exists():
        manifest = _extended(read_manifest(folder), manifest, folder)
    write_text(path, manifest.model_dump_json(indent=2) + "\n")
    return manifest


def _extended(old: Manifest, new: Manifest, folder: Path) -> Manifest:
    """A cell keeps the experience that it began with, so learning from a sweep does not stop it being extended."""
    if old.format < FORMAT:
        raise InputError(
            f"{folder} holds a sweep by an earlier tellapart, whose prompts and checker were others. "
            "`tellapart report` still reads it, also beside a new one. Use a new --out."
        )
    changed = [name for name, value in new.pins.items() if not agree(str(old.pins.get(name, value)), str(value))]
    changed += _replaced_settings(list(old.cells.values()), list(new.cells.values()))
    if changed:
        raise InputError(
            f"{folder} holds a sweep that differs in {'; '.join(changed)}. Restore that, or use a new --out "
            "(the cache makes the unchanged calls free). To add a value, list it beside the old one."
        )
    return Manifest(
        pairs=old.pairs, pins=old.pins | new.pins, cells=old.cells | new.cells, lessons=new.lessons | old.lessons
    )


def _replaced_settings(old: list[CellValues], new: list[CellValues]) -> list[str]:
    """A new value extends the sweep when an old one is listed too. In place of the old, it is a change."""
    in_both = {str(cell["strategy"]) for cell in old} & {str(cell["strategy"]) for cell in new}
    changes = []
    for name in old[0]:
        if name in _ADD_FREELY:
            continue
        # A strategy in both is the surest guide, as some strategies read fewer settings.
        by_strategy = [[cell for cell in cells if cell["strategy"] in in_both] for cells in (old, new)]
        by_readers = [[cell for cell in cells if cell.get(name) is not None] for cells in (old, new)]
        if change := _replacement(name, *by_strategy) or _replacement(name, *by_readers):
            changes.append(change)
    return changes


def _replacement(name: str, old: Iterable[CellValues], new: Iterable[CellValues]) -> str | None:
    before = {json.dumps(cell.get(name)) for cell in old}
    after = {json.dumps(cell.get(name)) for cell in new}
    if before and after and before.isdisjoint(after):
        return f"{name} (was {', '.join(sorted(before))}, now {', '.join(sorted(after))})"
    return None


def _version(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:
        return None
