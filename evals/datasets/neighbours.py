"""Each vector's nearest other vector.

FAISS runs in a process of its own. It and torch each bring an OpenMP runtime, and two in one process crash on macOS.
"""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ...tools.errors import TellapartError

EXACT_UP_TO = 60_000


@dataclass(frozen=True)
class Neighbours:
    nearest: np.ndarray
    similarity: np.ndarray
    recall: float


def nearest_neighbours(
    vectors: np.ndarray, progress: Callable[[int], None] = lambda _: None, exact_up_to: int = EXACT_UP_TO
) -> Neighbours:
    """`vectors` are of unit length, and may be half precision. `progress` gets how many are done."""
    with TemporaryDirectory() as scratch:
        given = Path(scratch, "vectors.npy")
        found = Path(scratch, "neighbours.npz")
        np.save(given, vectors)
        _run([sys.executable, "-P", "-m", f"{__package__}.faiss_search", given, found, str(exact_up_to)], progress)
        with np.load(found) as saved:
            return Neighbours(saved["nearest"], saved["similarity"], float(saved["recall"]))


def _run(command: list[str | Path], progress: Callable[[int], None]) -> None:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
        last_remark = "it was killed"
        try:
            for line in child.stdout or ():
                if line.strip().isdigit():
                    progress(int(line))
                else:
                    last_remark = line.strip()
        except BaseException:
            child.kill()
            raise
    if child.returncode:
        raise TellapartError(
            f"The search for neighbours failed ({last_remark}). If memory ran out, select fewer patents."
        )
