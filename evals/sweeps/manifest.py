"""What a sweep pins, so that rows made on different days belong together."""

import json
from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from ...graphs.schema.events import Started
from ...graphs.strategies import strategy_for
from ...tools.errors import InputError
from ...tools.formats.files import file_hash, read_text, write_text
from ...tools.text import digest
from .plan import Plan

FORMAT = 1
_PACKAGES = ("tellapart", "llama-cpp-python", "torch", "transformers", "chromadb", "langgraph")
_ADD_FREELY = ("strategy", "k", "framing", "order")


def manifest_for(plan: Plan, templates: Mapping[str, Started]) -> dict[str, Any]:
    pins = {
        "the data": file_hash(plan.pairs),
        "--label": plan.label,
        "--column": plan.columns,
        "the sample's seed": plan.seed,
    }
    pins |= {f"the version of {name}": _version(name) for name in _PACKAGES}
    for cell in plan.cells:
        started = templates[cell.key]
        pins |= {f"the content of {name}": pin for name, pin in started.pins.items()}
        pins[f"the prompts in {cell.settings.prompts or 'the package'}"] = started.prompts_digest
        if not strategy_for(cell.settings).paper:
            pins[f"the calibration of {cell.settings.checker} with {cell.settings.embedder}"] = digest(
                started.calibration
            )
    return {
        "format": FORMAT,
        "pairs": plan.pairs.name,
        "pins": pins,
        "cells": {cell.key: cell.values for cell in plan.cells},
        "lessons": {key: [lesson.model_dump() for lesson in started.lessons] for key, started in templates.items()},
    }


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (path := folder / "manifest.json").is_file():
        raise InputError(f"{folder} holds no sweep. Name the folder that was given to `sweep --out`.")
    try:
        manifest = json.loads(read_text(path))
        if manifest["format"] > FORMAT:
            raise InputError(
                f"{path} has format {manifest['format']}, and this tellapart reads {FORMAT}. Upgrade tellapart."
            )
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged, or not a sweep's manifest. Use another folder.") from None
    return manifest


def pin(folder: Path, manifest: dict[str, Any]) -> dict[str, Any]:
    """Write the manifest, or extend the one that is there. Raises, naming what changed, if the two disagree.

    A cell keeps the experience that it began with, so that learning from a sweep does not stop it from being extended.
    """
    if (folder / "manifest.json").exists():
        old = read_manifest(folder)
        changed = [name for name, value in manifest["pins"].items() if old["pins"].get(name, value) != value]
        if changed := changed + _replaced_settings(old["cells"], manifest["cells"]):
            raise InputError(
                f"{folder} holds a sweep that differs in {'; '.join(changed)}. Restore that, or use a new --out "
                "(the cache makes the unchanged calls free). To add a value, list it beside the old one."
            )
        lessons = manifest["lessons"] | old.get("lessons", {})
        manifest = old | {name: old[name] | manifest[name] for name in ("pins", "cells")} | {"lessons": lessons}
    write_text(folder / "manifest.json", json.dumps(manifest, indent=2) + "\n")
    return manifest


def _replaced_settings(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    """A new value extends the sweep when an old one is listed too. In place of the old, it is a change."""
    changed = []
    for name in (name for name in next(iter(old.values())) if name not in _ADD_FREELY):
        for shared in (True, False):  # a strategy in both is the surest guide, as some strategies read fewer settings
            both = {c["strategy"] for c in old.values()} & {c["strategy"] for c in new.values()}
            before, after = (
                {
                    json.dumps(c.get(name))
                    for c in cells.values()
                    if (c["strategy"] in both if shared else c.get(name) is not None)
                }
                for cells in (old, new)
            )
            if before and after and not before & after:
                changed.append(f"{name} (was {', '.join(sorted(before))}, now {', '.join(sorted(after))})")
                break
    return changed


def _version(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:
        return None
