"""Bundles: runs with all that they fetched and computed, so that they repeat offline on another machine."""

import gzip
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...tools.errors import InputError, one_line
from ...tools.formats.files import check_readable, replacing
from ...tools.storage.cache import Cache
from ...tools.storage.runs import RunStore
from ..schema.events import Started, load_events, of_kind, parse_event, record, start_of
from .folders import FolderHider

FORMAT = 2  # it differs from 1 only in the events that it may hold
MAX_LINE = 64 * 2**20  # bytes; a line holds one run


def entries_for(cache: Cache, run: str, *, full_text: bool) -> list[dict[str, Any]]:
    """Most papers may be kept but not passed on, so their full text stays behind unless it is asked for."""
    return [entry for entry in cache.used_by(run) if full_text or entry["kind"] != "fulltext"]


def export_bundle(path: Path, runs: Iterable[str], store: RunStore, cache: Cache, *, full_text: bool = False) -> int:
    """Gzipped JSON Lines: a header, then a line a run. Returns the number of runs."""
    count = 0
    hider = FolderHider()
    with replacing(path) as partial, gzip.open(partial, "wt", encoding="utf-8") as file:
        print(json.dumps({"tellapart_bundle": FORMAT, "full_text": full_text}), file=file)
        for run in runs:
            hider.note_paths(start_of(load_events(store, run)))
            events = [hider.hide(event) for event in store.events(run)]
            entries = entries_for(cache, run, full_text=full_text)
            entries = [entry | {"value": hider.hide(entry["value"])} for entry in entries]
            print(json.dumps({"events": events, "cache": entries}), file=file)
            count += 1
    return count


def import_bundle(path: Path, store: RunStore, cache: Cache) -> list[str]:
    """Add a bundle's runs, and its entries to the cache. A run that is here already is left as it is."""
    check_readable(path)
    runs = []
    try:
        lines = _lines(path)
        found = next(lines)["tellapart_bundle"]
        if found not in range(1, FORMAT + 1):
            raise InputError(f"{path} has bundle format {found}, and this reads up to {FORMAT}. Upgrade tellapart.")
        for line in lines:
            events = [parse_event(data) for data in line["events"]]
            (started,) = of_kind(events, Started)
            if not (started.run.isascii() and started.run.isalnum()):
                raise ValueError("a run has a malformed id")
            if not store.has(started.run):
                started.imported = True
                started.settings["offline"] = True
                cache.adopt(started.run, line["cache"])
                record(store, events)
            runs.append(started.run)
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError, StopIteration, sqlite3.Error) as error:
        raise InputError(f"{path} is not a whole tellapart bundle ({one_line(error, 70)}). Export it again.") from None
    return runs


def _lines(path: Path) -> Iterator[Any]:
    with gzip.open(path) as file:
        while line := file.readline(MAX_LINE):
            yield json.loads(line)
