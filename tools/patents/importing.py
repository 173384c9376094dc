"""Importing exports into the store."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..formats.tables import batches
from ..text import counted
from .exports import Export
from .record import WHERE_TO_GET
from .store import PatentStore

log = logging.getLogger(__name__)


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
    report, before = Imported(), store.count()
    for export in [Export(path, columns) for path in paths]:
        records = abstracts = 0
        for batch in batches(patent for _, patent in export):
            store.merge(batch)
            records += len(batch)
            abstracts += sum(bool(patent.abstract) for patent in batch)
            report.with_claims += sum(bool(patent.claims) for patent in batch)
            if records % 100_000 < len(batch) < records:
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
    report.total = store.count()
    report.new = report.total - before
    return report
