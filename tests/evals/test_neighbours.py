import subprocess
import sys

import pytest


@pytest.mark.slow
def test_faiss_never_enters_the_process_that_embeds():
    code = (
        "import sys, numpy\n"
        "from tellapart.evals.datasets.neighbours import nearest_neighbours\n"
        "vectors = numpy.array([[1, 0], [0, 1], [0.8, 0.6]])\n"
        "print(nearest_neighbours(vectors).nearest.tolist(), 'faiss' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[2, 2, 0] False\n"
