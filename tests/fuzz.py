"""Coverage-guided fuzzing of one group of property tests. It needs `pip install atheris`.

python tests/fuzz.py numbers|tables|documents|drafts|claims|literature|replies [SECONDS]
"""

import os
import runpy
import sys
import tempfile
from pathlib import Path

import atheris
from hypothesis import is_hypothesis_test, settings

TESTS = Path(__file__).resolve().parent

FILES = {
    "numbers": ["tools/patents/test_numbers.py", "tools/formats/test_dates.py"],
    "tables": ["tools/formats/test_tables.py", "tools/patents/test_exports.py"],
    "documents": ["tools/formats/test_word.py", "tools/formats/test_pages.py"],
    "drafts": ["tools/patents/test_drafts.py", "tools/patents/test_claims.py", "tools/patents/test_passages.py"],
    "claims": ["tools/checker/test_quantities.py"],
    "literature": ["tools/literature/test_queries.py", "tools/literature/test_fulltext.py"],
    "replies": ["graphs/reasoning/test_replies.py", "tools/models/test_calls.py"],
}


def properties_of(group):
    with atheris.instrument_imports(include=["tellapart"], enable_loader_override=False):
        modules = [runpy.run_path(str(TESTS / file)) for file in FILES.get(group, [])]
    tests = [test for module in modules for name, test in module.items() if name.startswith("test_")]
    return [test.hypothesis.fuzz_one_input for test in tests if is_hypothesis_test(test)]


def main(group="?", seconds="600"):
    settings.register_profile("guided", deadline=None, database=None)
    settings.load_profile("guided")
    properties = properties_of(group)
    if not properties:
        sys.exit(__doc__)

    def one_input(data):
        if data:
            properties[data[0] % len(properties)](data[1:])

    os.chdir(tempfile.mkdtemp(prefix="fuzz-"))  # an input that fails is left here
    limits = [f"-max_total_time={seconds}", "-timeout=20", "-len_control=0", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *limits], one_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
