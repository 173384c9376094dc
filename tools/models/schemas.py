"""JSON schemas that llama.cpp can turn into a grammar, in this process or in a server."""

import json

from .base import Json

_LIMITS = ("minLength", "maxLength", "minItems", "maxItems")
_LONGEST = 200  # a grammar nests a bracket for each repetition, and llama.cpp reads 256 deep


def without_long_limits(schema: Json) -> Json:
    """A copy. Whoever reads the reply still checks those limits."""

    def is_long(key: str, value: object) -> bool:
        return key in _LIMITS and isinstance(value, int) and value > _LONGEST

    def trimmed(part: Json) -> Json:
        return {key: value for key, value in part.items() if not is_long(key, value)}

    return json.loads(json.dumps(schema), object_hook=trimmed)
