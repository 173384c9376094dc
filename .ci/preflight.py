"""Say at once if tellapart cannot be installed here, and not after minutes of downloading. Runs on old Pythons too."""

import platform
import sys
from importlib.util import find_spec

OLDEST = (3, 11)
NEWEST = (3, 14)  # that the pinned torch has wheels for
OLDEST_MACOS = 14


def problem() -> str:
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        return f"tellapart needs Python 3.11 to 3.14, not {platform.python_version()}. Run: make PYTHON=python3.13"
    if not find_spec("ensurepip"):
        return "This Python cannot make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv"
    if sys.platform == "darwin":
        version = int(platform.mac_ver()[0].partition(".")[0])
        if platform.machine() != "arm64" or version < OLDEST_MACOS:
            return "On a Mac, torch needs Apple silicon, an arm64 Python, and macOS 14 or later."
    elif sys.platform != "linux" or platform.machine() not in ("x86_64", "aarch64"):
        return "`make` supports Linux on x86-64 or ARM, and macOS. For anything else, see docs/install.md."
    return ""


if __name__ == "__main__":
    sys.exit(problem() or 0)
