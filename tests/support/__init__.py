"""What many tests need."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared" / "data"
NOTES = ROOT / "evals" / "data" / "notes"
TELLAPART = str(Path(sys.executable).with_name("tellapart"))

FLORBIC = (
    "A drip line is fed by a solar pump. Water leaves the pump through a florbic gate before it reaches the emitters."
)
VALVE = FLORBIC.replace("florbic gate", "one-way check valve")
KETTLE = "A kettle has a spout and a lid. A coil in its base heats the water until it boils."


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs ../shared/data/{name}")
    return SHARED / name


def program(*names):
    """An outside program. Without it a test skips, except in CI, where it fails."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {names[0]} on the PATH")


def free_port():
    import socket

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def answers(url):
    import requests

    try:
        return requests.get(url, timeout=2).ok
    except requests.RequestException:
        return False


def spawn(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    return subprocess.Popen([TELLAPART, *map(str, arguments)], **options)


def make_pdf(*pages):
    """A PDF with a list of lines for each page."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        stream = "BT /F1 9 Tf 12 TL 40 800 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 900 842]/Resources<</Font<</F1 3 0 R>>>>/Contents "
            f"{len(objects)} 0 R>>"
        )
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{5 + 2 * i} 0 R' for i in range(len(pages)))}]>>"
    body = "".join(f"{i} 0 obj\n{item}\nendobj\n" for i, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()
