"""Reading text as people save it, and writing files without ever leaving half of one."""

import errno
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol, Self, TypeVar

import charset_normalizer

from ..errors import InputError, one_line

MAX_TEXT_BYTES = 512 * 2**20
_SAMPLE_BYTES = 16 * 2**20
_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_MOST_CHAOS = 0.8  # the default, 0.2, refuses claims that are full of formulas


class _Validated(Protocol):
    @classmethod
    def model_validate_json(cls, json_data: str, /) -> Self: ...


Record = TypeVar("Record", bound=_Validated)


def check_readable(path: Path, limit: int | None = None) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    try:
        with path.open("rb"):
            size = path.stat().st_size
    except FileNotFoundError:
        raise InputError(f"There is no file at {path}. Check the path.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    if limit and size > limit:
        raise InputError(f"{path} has {size / 2**20:,.0f} MB, and the limit is {limit / 2**20:,.0f} MB. Split it.")


def encoding_of(path: Path) -> str:
    """Unicode or Windows-1252, judged by the start of the file."""
    with path.open("rb") as file:
        sample = bytearray(file.read(_SAMPLE_BYTES))
        while not sample[-1:].isascii() and (rest := file.read(4)):  # never stop inside a character
            sample += rest
    matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=_MOST_CHAOS)
    # The library ranks by how tidy the text looks, and by that "5 Âµm" often beats "5 µm".
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None:
        raise InputError(f"{path} is not text in Unicode or Windows-1252. Save it as UTF-8 text.")
    return "utf_8_sig" if "utf_8" in match.could_be_from_charset else match.encoding


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    check_readable(path, limit)
    return path.read_text(encoding=encoding_of(path), errors="replace")


def read_record(path: Path, kind: type[Record]) -> Record:
    """A JSON file that we wrote."""
    try:
        return kind.model_validate_json(read_text(path))
    except ValueError as error:
        raise InputError(
            f"{path} is damaged, or from a newer tellapart ({one_line(error, 80)}). Delete it, or upgrade."
        ) from None


def file_hash(path: Path) -> str:
    check_readable(path)
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` once the block ends well."""
    partial = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        partial.replace(path)
    except OSError as error:
        remedy = "Free some space" if error.errno in (errno.ENOSPC, errno.EFBIG) else "Close it if it is open"
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. {remedy}, or choose another place."
        ) from None
    finally:
        if partial.is_file():
            partial.unlink()


def check_writable(path: Path) -> None:
    probe = path.with_name(f".{path.name}.probe")
    with replacing(probe) as partial:
        partial.touch()
    probe.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")
