"""The bundled example. Its texts and notes are invented and model-written."""

from pathlib import Path

from ...tools.errors import InputError
from ...tools.formats.files import read_text, write_text

FILES = [Path(__file__).parent / "data" / name for name in ("patents.csv", "draft.txt")]
NOTES = Path(__file__).resolve().parents[2] / "evals" / "data" / "notes"
NOTICE = "The example's two patents and its background notes are invented and model-written."
A = (
    "A greenhouse controller reads the moisture of the soil in each bed. When a bed is dry, a solar pump sends water "
    "to it through a florbic gate. The controller forecasts the next day's demand from a weather report."
)
B = (
    "A greenhouse controller senses how moist the soil of every bed is. When a bed is dry, a solar pump sends water "
    "to it through a one-way check valve. The controller predicts the following day's demand from a weather report."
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
