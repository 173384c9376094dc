"""Model files from Hugging Face: from disk when they are there, else downloaded with progress."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

from ..errors import InputError, ModelUnavailable, one_line
from ..formats.files import write_text

log = logging.getLogger(__name__)

_FILES = ("*.safetensors", "*.json", "*.txt", "*.model")
_OTHER_FORMATS = ("onnx/*", "openvino/*", "runs/*")


def models_folder() -> Path:
    """Where converted models live: apart from TELLAPART_HOME, so that every home shares them."""
    return Path(os.environ.get("TELLAPART_MODELS") or user_cache_path("tellapart") / "models")


def fetch_file(repo: str, filename: str, *, offline: bool) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repo, filename), str):
        return Path(cached)
    _announce(f"{repo}/{filename}", offline)
    try:
        return Path(hf_hub_download(repo, filename))
    except Exception as error:
        raise _unavailable(f"{repo}/{filename}", error) from error


def fetch_folder(repo: str, *, offline: bool) -> Path:
    """A transformers model: a local folder as it is, or the repository's configuration, tokenizer and weights."""
    from huggingface_hub import snapshot_download

    if Path(repo).is_dir():
        return Path(repo)
    marker = models_folder() / "complete" / repo.replace("/", "--")  # a snapshot may be a download cut short
    if marker.exists() and (folder := Path(marker.read_text(encoding="utf-8"))).is_dir():
        return folder

    def download(patterns: Sequence[str]) -> Path:
        return Path(snapshot_download(repo, allow_patterns=list(patterns), ignore_patterns=list(_OTHER_FORMATS)))

    _announce(repo, offline)
    try:
        folder = download(_FILES)
        if not any(folder.glob("*.safetensors")):
            folder = download(["pytorch_*.bin"])
    except Exception as error:
        raise _unavailable(repo, error) from error
    write_text(marker, str(folder))
    return folder


def fetch_table(repo: str, *, offline: bool) -> Path:
    """The largest table in a data set's repository."""
    from huggingface_hub import snapshot_download

    patterns = ["*.parquet", "*.csv", "*.tsv", "*.jsonl", "*.gz", "*.zip"]
    try:
        folder = snapshot_download(repo, repo_type="dataset", allow_patterns=patterns, local_files_only=offline)
        return max((p for pattern in patterns for p in Path(folder).rglob(pattern)), key=lambda p: p.stat().st_size)
    except Exception as error:
        raise InputError(
            f"Cannot get the data set {repo} ({one_line(error, 80)}). Download its file, and name that."
        ) from None


def _announce(name: str, offline: bool) -> None:
    if offline:
        raise ModelUnavailable(
            f"{name} is not on disk, and --offline forbids downloads. Run `tellapart models pull` first, "
            "with the same model flags."
        )
    log.info("Fetching %s (once) ...", name)


def _unavailable(name: str, error: Exception) -> ModelUnavailable:
    return ModelUnavailable(
        f"Cannot download {name} ({one_line(error, 90)}). Check the name and your connection, "
        "then run `tellapart models pull`."
    )
