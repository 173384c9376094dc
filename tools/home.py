"""Where a user's data lives."""

from pathlib import Path

from platformdirs import user_data_path


def default_home() -> Path:
    return user_data_path("tellapart")
