"""A data set's table from Hugging Face, as one file, however many shards it comes in."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pyarrow.parquet as parquet

from ..errors import InputError, ModelUnavailable
from ..formats.files import replacing
from .hub import Repository, completed, mark_completed, models_folder

log = logging.getLogger(__name__)

_SUFFIXES = (".parquet", ".csv", ".tsv", ".jsonl", ".json", ".gz", ".zip")
_METADATA = ("dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json")
_SHARD_NUMBER = re.compile(r"-\d+-of-\d+(?:-[0-9a-f]{16})?|(?:(?<=/)|^|part[-_]|shard[-_])\d{4,5}(?=\.)")


def fetch_table(repo: str, *, offline: bool = False) -> Path:
    """The largest table in the repository. Any others are named in a warning."""
    if path := completed(f"datasets/{repo}"):
        return path
    if offline:
        raise InputError(f"The data set {repo} is not on disk, and --offline forbids downloads. Run once without it.")
    repository = Repository(repo, "dataset")
    try:
        shards = repository.download(_largest_table(repository))
    except ModelUnavailable as error:
        raise InputError(f"{error} Or download the data set's file yourself, and name that.") from None
    return mark_completed(f"datasets/{repo}", shards[0] if len(shards) == 1 else _joined(repo, shards))


def _largest_table(repository: Repository) -> list[str]:
    tables = defaultdict(list)
    for file in repository.files():
        if file.endswith(_SUFFIXES) and Path(file).name not in _METADATA:
            tables[_SHARD_NUMBER.sub("*", file)].append(file)
    if not tables:
        raise InputError(f"{repository.name} holds no Parquet, CSV or JSON file. Export its table, and name that file.")
    largest = max(tables, key=lambda table: sum(map(repository.size, tables[table])))
    if others := [table for table in tables if table != largest]:
        log.warning("%s has several tables. Using %s, and leaving out %s.", repository.name, largest, ", ".join(others))
    return tables[largest]


def _joined(repo: str, shards: Sequence[Path]) -> Path:
    suffix = shards[0].suffix
    if suffix not in (".parquet", ".csv", ".tsv", ".jsonl"):
        raise InputError(f"{repo} comes in {len(shards)} parts, in {shards[0].parent}. Join them, and name that file.")
    path = models_folder() / "datasets" / f"{repo.replace('/', '--')}{suffix}"
    with replacing(path) as partial:
        if suffix == ".parquet":
            _join_parquet(shards, partial)
        else:
            _join_lines(shards, partial, has_header=suffix != ".jsonl")
    return path


def _join_parquet(shards: Sequence[Path], target: Path) -> None:
    schema = parquet.read_schema(shards[0])
    with parquet.ParquetWriter(target, schema) as writer:
        for shard in shards:
            writer.write_table(parquet.read_table(shard, schema=schema))


def _join_lines(shards: Sequence[Path], target: Path, *, has_header: bool) -> None:
    with target.open("wb") as joined:
        for shard in shards:
            with shard.open("rb") as lines:
                if has_header and shard != shards[0]:
                    lines.readline()
                joined.writelines(line if line.endswith(b"\n") else line + b"\n" for line in lines)
