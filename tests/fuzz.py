"""Coverage-guided fuzzing of one group of the properties in test_parsers.py. It needs `pip install atheris`.

python tests/fuzz.py numbers|tables|claims|queries|replies|papers [SECONDS]
"""

import os
import sys
import tempfile

import atheris
from hypothesis import settings

settings.register_profile("guided", deadline=None, database=None)
settings.load_profile("guided")
with atheris.instrument_imports(include=["tellapart"], enable_loader_override=False):
    import test_parsers


def main(group, seconds="600"):
    properties = [
        test.hypothesis.fuzz_one_input for name, test in vars(test_parsers).items() if name.startswith(f"test_{group}_")
    ]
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
    main(*sys.argv[1:] or ["?"])
