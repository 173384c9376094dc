"""A table that comes packed, as PatentsView's do."""

import gzip
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..errors import InputError, one_line

MAX_UNPACKED_BYTES = 40 * 2**30
MAX_RATIO = 200  # of unpacked to packed size
_ALWAYS_ALLOWED_BYTES = 16 * 2**20
_CLUTTER = re.compile(r"(^|/)(\.|__MACOSX)|/$")  # hidden files, macOS's extras, and folders
_ENCRYPTED = 0x1  # among the flags of a zip file's member


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The file itself, or the one file in a .zip or .gz, unpacked for the length of the block."""
    if path.suffix.lower() not in (".zip", ".gz"):
        yield path
        return
    limit = min(MAX_UNPACKED_BYTES, max(MAX_RATIO * path.stat().st_size, _ALWAYS_ALLOWED_BYTES))
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, path.stem)
        try:
            _unpack(path, target, limit)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError) as error:
            raise InputError(
                f"Cannot unpack {path} ({one_line(error, 90)}). Download it again, or unpack it yourself."
            ) from None
        try:
            yield target
        except InputError as error:  # the user knows the archive, and not our temporary file
            raise InputError(str(error).replace(str(target), str(path))) from None


def _unpack(path: Path, target: Path, limit: int) -> None:
    with _member(path) as packed, target.open("wb") as file:
        while block := packed.read(2**20):
            file.write(block)
            if file.tell() > limit:
                raise InputError(
                    f"{path} unpacks to more than {limit // 2**20:,} MB. Unpack it yourself if you trust it."
                )


def _member(path: Path) -> IO[bytes] | gzip.GzipFile:
    if path.suffix.lower() == ".gz":
        return gzip.open(path)
    archive = zipfile.ZipFile(path)
    names = [name for name in archive.namelist() if not _CLUTTER.search(name)]
    if len(names) != 1 or archive.getinfo(names[0]).flag_bits & _ENCRYPTED:
        raise InputError(f"{path} must hold exactly one file, with no password. Unpack it and name the files.")
    return archive.open(names[0])
