"""The bundled example. Its texts and its note are model-written; OTFS is a real term of art."""

from pathlib import Path

from ...tools.errors import InputError
from ...tools.formats.files import read_text, write_text

FILES = [Path(__file__).parent / "data" / name for name in ("patents.csv", "draft.txt")]
NOTES = Path(__file__).parent / "data" / "notes"  # to fall back on, when arXiv cannot be reached
NOTICE = "The example's two patents and its background note are model-written."
A = (
    "A base station beside a railway estimates the speed of a passing train. When the train is faster than a "
    "threshold, the base station switches the downlink to OTFS modulation. It switches back when the train has slowed."
)
B = (
    "A base station beside a railway estimates the speed of a passing train. When the train is faster than a "
    "threshold, the base station switches the downlink to delay-Doppler modulation. It switches back when the train "
    "has slowed."
)


def write_example_files(folder: Path) -> list[Path]:
    """An export of 30 patents and a draft to screen against it. A file of the user's is never replaced."""
    texts = {folder / file.name: read_text(file) for file in FILES}
    for path, text in texts.items():
        if path.exists() and read_text(path) != text:
            raise InputError(f"{path.name} is here already, and would be overwritten. Run this in an empty folder.")
    for path, text in texts.items():
        write_text(path, text)
    return list(texts)
