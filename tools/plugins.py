"""Finding a user's own strategy or source: by entry point, or as `module:attribute`."""

from collections.abc import Iterable
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from .errors import InputError, one_line


def load_plugin(what: str, group: str, name: str, built_in: Iterable[str]) -> Any:
    installed = entry_points(group=group)
    if ":" not in name and name not in installed.names:
        known = ", ".join([*built_in, *sorted(installed.names)])
        raise InputError(f"No {what} is named {name!r}. Choose one of: {known}; or give module:attribute.")
    try:
        return resolve_name(name) if ":" in name else installed[name].load()
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"Cannot load the {what} {name!r}: {one_line(error)}. Install its module, or put it on PYTHONPATH."
        ) from None
