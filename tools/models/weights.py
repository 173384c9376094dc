"""From a local model's name to a GGUF file on disk, and that file's fingerprint."""

import logging
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from ..errors import InputError
from ..formats.files import file_hash
from .hub import fetch_file, fetch_folder, models_folder
from ..text import digest

log = logging.getLogger(__name__)

DEFAULT = "hf:Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf"
STARTERS = {
    "starter": ("HuggingFaceTB/SmolLM2-360M-Instruct", "Q4_0"),
    "starter-135m": ("HuggingFaceTB/SmolLM2-135M-Instruct", "Q8_0"),
}


def is_local(name: str) -> bool:
    return name == "default" or name in STARTERS or name.startswith("hf:") or name.lower().endswith(".gguf")


def model_file(name: str, *, offline: bool = False) -> Path:
    """The GGUF file of a local model, downloaded or converted if need be."""
    name = DEFAULT if name == "default" else name
    if name in STARTERS:
        return _starter(name, offline)
    if name.startswith("hf:"):
        parts = name.removeprefix("hf:").split("/", 2)
        if len(parts) < 3 or not all(parts) or not parts[2].lower().endswith(".gguf"):
            raise InputError(f"{name!r} does not name a file. Write it as hf:owner/repo/file.gguf.")
        return fetch_file("/".join(parts[:2]), parts[2], offline=offline)
    path = Path(name).expanduser()
    if not path.is_file():
        raise InputError(f"There is no model file at {name}. Check the path, or use --model starter.")
    return path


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
    """The file's SHA-256, remembered for as long as its size and modification time stay the same."""
    status = path.stat()
    note = models_folder() / "hashes" / digest(path.resolve(), status.st_size, status.st_mtime_ns)
    with suppress(OSError):
        if len(known := note.read_text(encoding="ascii")) == 64:
            return known
    found = file_hash(path)
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(found, encoding="ascii")
    return found
