"""From a local model's name to a GGUF file on disk, and that file's fingerprint."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from ..errors import InputError, ModelUnavailable
from ..formats.files import file_hash
from ..text import digest
from .hub import fetch_folder, fetch_gguf, gguf_parts, models_folder

log = logging.getLogger(__name__)

DEFAULT = "hf:Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf"
STARTERS = {  # converted here, once, from their makers' own weights
    "small": ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "Q4_0"),
    "starter": ("HuggingFaceTB/SmolLM2-360M-Instruct", "Q4_0"),
    "starter-135m": ("HuggingFaceTB/SmolLM2-135M-Instruct", "Q8_0"),
}
_ON_THE_HUB = re.compile(r"hf:(?P<repo>[^/]+/[^/]+)/(?P<file>.+\.gguf)", re.IGNORECASE)
_STAND_INS = {
    "small": (
        "The default model (Qwen3-4B) cannot be had, so `small` (SmolLM2-1.7B) stands in. It has some skill on narrow "
        "questions and little on whole texts. Run `tellapart models pull` when online."
    ),
    "starter": (
        "The default model (Qwen3-4B) cannot be had, nor can `small`, so `starter` stands in. That model has no skill "
        "as a judge: the verdict rests on the checker, and questions and answers will be rough. "
        "Run `tellapart models pull` when online."
    ),
}


@dataclass(frozen=True)
class Available:
    """A model that is on disk, and what to tell the user if it is not the default one."""

    name: str
    warning: str | None = None


def best_available(*, offline: bool) -> Available:
    """The default model, else `small`, else `starter`. Raises ModelUnavailable if none of them can be had."""
    with suppress(ModelUnavailable):
        model_file("default", offline=offline)
        return Available("default")
    with suppress(ModelUnavailable):
        model_file("small", offline=offline)
        return Available("small", _STAND_INS["small"])
    model_file("starter", offline=offline)
    return Available("starter", _STAND_INS["starter"])


def is_local(name: str) -> bool:
    return name == "default" or name in STARTERS or name.startswith("hf:") or name.lower().endswith(".gguf")


def model_file(name: str, *, offline: bool = False) -> Path:
    """The GGUF file of a local model, downloaded or converted if need be."""
    name = DEFAULT if name == "default" else name
    if name in STARTERS:
        return _starter(name, offline)
    if name.startswith("hf:"):
        named = _ON_THE_HUB.fullmatch(name)
        if not named:
            raise InputError(f"{name!r} does not name a file. Write it as hf:owner/repo/file.gguf.")
        return fetch_gguf(named["repo"], named["file"], offline=offline)
    parts = _parts(Path(name).expanduser())
    for part in parts:
        if not part.is_file():
            remedy = "It is one part of a split model: get them all" if len(parts) > 1 else "Check the path"
            raise InputError(f"There is no model file at {part}. {remedy}, or use --model starter.")
    return parts[0]


def _parts(path: Path) -> list[Path]:
    return [path.with_name(name) for name in gguf_parts(path.name)]


def starter_path(name: str) -> Path:
    return models_folder() / f"{name}-{STARTERS[name][1]}.gguf"


def _starter(name: str, offline: bool) -> Path:
    path = starter_path(name)
    if not path.exists():
        from .llama.convert import convert_smollm2

        repo, quantisation = STARTERS[name]
        folder = fetch_folder(repo, offline=offline)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                log.info("Converting %s to %s (once) ...", repo, quantisation)
                partial = path.with_suffix(".partial")  # one name, so that a conversion cut short is overwritten
                convert_smollm2(folder, partial, quantisation)
                partial.replace(path)
    return path


def fingerprint(path: Path) -> str:
    """The file's SHA-256, or a digest of those of a split model's files."""
    hashes = [_remembered_hash(part) for part in _parts(path)]
    return hashes[0] if len(hashes) == 1 else digest(hashes)


def _remembered_hash(path: Path) -> str:
    """The file's hash, which is kept for as long as its size and modification time stay the same."""
    status = path.stat()
    note = models_folder() / "hashes" / digest(path.resolve(), status.st_size, status.st_mtime_ns)
    with suppress(OSError):
        known = note.read_text(encoding="ascii")
        if len(known) == 64:
            return known
    found = file_hash(path)
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(found, encoding="ascii")
    return found
