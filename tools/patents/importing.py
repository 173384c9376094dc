"""Importing exports into the store."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..formats.tables import batches
from ..text import counted
from .exports import Export
from .references import WHERE_TO_GET
from .store import PatentStore

log = logging.getLogger(__name__)

_BATCH = 5000
_LOG_EVERY = 20 * _BATCH


@dataclass
class Imported:
    """`records` counts rows, of which a patent may have several. `total` is the size of the store afterwards."""

    records: int = 0
    with_abstract: int = 0
    with_claims: int = 0
    new: int = 0
    total: int = 0
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def import_exports(paths: Sequence[Path], store: PatentStore, columns: Mapping[str, str] | None = None) -> Imported:
    exports = [Export(path, columns) for path in paths]  # a missing file is refused before any is read
    report = Imported()
    before = store.count()
    for export in exports:
        _import(export, store, report)
    report.total = store.count()
    report.new = report.total - before
    return report


def _import(export: Export, store: PatentStore, report: Imported) -> None:
    records = 0
    abstracts = 0
    for batch in batches((patent for _, patent in export), _BATCH):
        store.merge(batch)
        records += len(batch)
        abstracts += sum(1 for patent in batch if patent.abstract)
        report.with_claims += sum(1 for patent in batch if patent.claims)
        if records % _LOG_EVERY == 0:
            log.info("%s: %s so far ...", export.path.name, counted(records, "row"))
    if not records:
        raise InputError(f"{export.path} holds no patent that can be read. {' '.join(export.problems[:1])}".strip())
    report.records += records
    report.with_abstract += abstracts
    report.skipped += [f"{export.path.name}: {problem}" for problem in export.problems]
    report.notes += export.notes
    if not abstracts and "title" in export.fields:
        report.notes.append(
            f"{export.path.name} has no abstracts, and patents need a text to be compared. "
            f"{WHERE_TO_GET['abstract']} Import one too: it merges by patent number."
        )
