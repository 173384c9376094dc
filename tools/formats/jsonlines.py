"""Records from JSON Lines, or from one JSON array."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from ..errors import InputError, one_line
from .files import encoding_of, read_text

_DECORATION = ("```", "#", "//")  # a Markdown fence or a comment
_START = re.compile(r'(?:\s*(?:```|#|//).*\n){0,5}\s*(\[\s*)?\{\s*"')


def looks_like_json(start: str) -> bool:
    return bool(_START.match(start))


def json_records(path: Path, problems: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with its line number, or its place in the array. A line that is no JSON object is noted in `problems`."""
    with path.open(encoding=encoding_of(path), errors="replace") as file:
        is_array = file.read(4096).lstrip().startswith("[")
        file.seek(0)
        try:
            items: Any = json.loads(read_text(path)) if is_array else file
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON ({one_line(error, 80)}). Export it again.") from None
        for number, item in enumerate(items, 1):
            try:
                if is_array or (item.strip() and not item.startswith(_DECORATION)):
                    yield number, {**(item if is_array else _parsed(item))}
            except (ValueError, TypeError, RecursionError):
                problems.append(f"Row {number} is not a JSON object.")


def _parsed(line: str) -> Any:
    try:
        return from_json(line)
    except ValueError:  # slower, and forgives raw tabs, lone surrogates and a comma at the end
        mended = re.sub(r",\s*(\}?)\s*,?\s*\Z", r"\1", re.sub(r"\\u[dD][89a-fA-F]\w\w", "", line))
        return json.loads(mended, strict=False)
