"""A local model works in the way that suits its size."""

import pytest
from tellapart.graphs.context import resources
from tellapart.graphs.schema.settings import Settings


@pytest.mark.parametrize(("count", "planning"), [(1, "points"), (2, "tools")])
def test_a_split_model_is_as_large_as_all_its_parts(tmp_path, monkeypatch, count, planning):
    monkeypatch.setattr(resources, "_SMALL_MODEL_BYTES", 150)
    parts = [tmp_path / f"model-{number:05d}-of-{count:05d}.gguf" for number in range(1, count + 1)]
    for part in parts:
        part.write_bytes(b"GGUF" * 25)
    assert resources.Resources(Settings.of({"home": tmp_path})).planning(str(parts[0])) == planning
