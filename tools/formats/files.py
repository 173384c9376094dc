"""Reading text as people save it, and writing files without ever leaving half of one."""

import codecs
import errno
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..errors import InputError, one_line

if TYPE_CHECKING:
    from pydantic import BaseModel

Record = TypeVar("Record", bound="BaseModel")

MAX_TEXT_BYTES = 512 * 2**20
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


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
    """From a byte-order mark; else UTF-8 if the whole file is valid UTF-8; else the likeliest legacy encoding."""
    with path.open("rb") as file:
        block = file.read(2**20)
        for mark, name in _BOMS:
            if block.startswith(mark):
                return name
        for name, zeros in (("utf-16-le", block[1::2]), ("utf-16-be", block[::2])):
            if zeros.count(0) > 0.6 * len(zeros) and block.count(0) < 1.1 * zeros.count(0):
                return name
        if block.count(0) > len(block) / 100:
            raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
        decoder = codecs.getincrementaldecoder("utf-8")()
        try:
            while block:
                decoder.decode(block)
                block = file.read(2**20)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError:
            return _legacy_encoding(block)
    return "utf-8"


def _legacy_encoding(sample: bytes) -> str:
    """Western text has few high bytes, too few for a detector to go on, and nearly always means Windows-1252."""
    from charset_normalizer import from_bytes

    if sum(byte > 127 for byte in sample) > 0.15 * len(sample) and (guess := from_bytes(sample).best()):
        return guess.encoding
    return "latin-1" if set(sample) & {0x81, 0x8D, 0x8F, 0x90, 0x9D} else "cp1252"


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


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")
