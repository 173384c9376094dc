"""Records from JSON Lines, from a JSON array, or from one JSON object that is a record or holds a list of them."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import JsonValue
from pydantic_core import from_json

from ..errors import InputError, one_line
from .files import encoding_of, read_text

JsonRecord = dict[str, JsonValue]

_DECORATION = ("```", "#", "//")  # a Markdown fence or a comment
_START = re.compile(r'(?:\s*(?:```|#|//).*\n){0,5}\s*(\[\s*)?\{\s*"')
_ONE_DOCUMENT = re.compile(r"\s*(?:\[|\{[ \t]*\r?\n)")  # an array, or an object that is spread over lines
_ENVELOPES = ("data", "results", "patents", "records")  # where an API's reply keeps its records
_LONE_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]\w\w")


def looks_like_json(start: str) -> bool:
    return bool(_START.match(start))


def json_records(path: Path, problems: list[str]) -> Iterator[tuple[int, JsonRecord]]:
    """Each with its line number, or its place in a list. What is no JSON object is noted in `problems`."""
    with path.open(encoding=encoding_of(path), errors="replace") as file:
        is_one_document = _ONE_DOCUMENT.match(file.read(4096))
        file.seek(0)
        values = _of_document(path) if is_one_document else _of_lines(file)
        for number, value in _unwrapped(values):
            if isinstance(value, dict):
                yield number, value
            else:
                problems.append(f"Row {number} is not a JSON object.")


def _of_document(path: Path) -> Iterable[tuple[int, JsonValue]]:
    try:
        value = json.loads(read_text(path), strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON ({one_line(error, 80)}). Export it again.") from None
    return enumerate(value if isinstance(value, list) else [value], 1)


def _of_lines(lines: Iterable[str]) -> Iterator[tuple[int, JsonValue]]:
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith(_DECORATION):
            yield number, _parsed(line)


def _parsed(line: str) -> JsonValue:
    """None for a line that is not JSON. Raw tabs, lone surrogates and a comma at the end are forgiven."""
    try:
        return from_json(line)
    except ValueError:
        mended = _LONE_SURROGATE.sub("", line).rstrip(", \t\r\n")
    if mended.endswith("}"):
        mended = mended[:-1].rstrip(", \t") + "}"
    try:
        return json.loads(mended, strict=False)
    except (ValueError, RecursionError):
        return None


def _unwrapped(values: Iterable[tuple[int, JsonValue]]) -> Iterator[tuple[int, JsonValue]]:
    """An API's reply stands for the records that it holds, which are numbered on from it."""
    extra = 0
    for number, value in values:
        records = _enclosed(value) or [value]
        yield from enumerate(records, number + extra)
        extra += len(records) - 1


def _enclosed(value: JsonValue) -> list[JsonValue]:
    if not isinstance(value, dict) or any(isinstance(field, str) and " " in field for field in value.values()):
        return []  # with prose of its own, it is a record
    for name in _ENVELOPES:
        records = value.get(name)
        if isinstance(records, list) and records and isinstance(records[0], dict):
            return records
    return []
