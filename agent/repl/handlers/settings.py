"""Changing settings."""

import re

from ..session import Session


def change(name: str, session: Session, value: str) -> None:
    session.change(**{name: value})
    following = " /run to see it beside the last run." if session.results else ""
    session.note(f"{name} is now {value}.{following}")


def change_any(session: Session, line: str) -> None:
    """NAME VALUE, or NAME=VALUE."""
    name, *value = re.split(r"\s*=\s*|\s+", line, maxsplit=1)
    change(name.replace("-", "_"), session, "".join(value))


def approve(session: Session, value: str) -> None:
    change("approve_queries", session, value)
    if session.runner:
        session.runner.require_approval(session.settings.approve_queries)
