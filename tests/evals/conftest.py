import json
from pathlib import Path

import pandas as pd
import pytest
from support.fakes import FakeEmbedder, FakeEntailer, FakeReranker
from tellapart.graphs.context import resources


@pytest.fixture
def fake_encoders(monkeypatch):
    """Also in a test marked `slow`, which would otherwise get the real ones."""
    monkeypatch.setattr(resources, "Embedder", FakeEmbedder)
    monkeypatch.setattr(resources, "Entailer", FakeEntailer)
    monkeypatch.setattr(resources, "Reranker", FakeReranker)


@pytest.fixture
def sweep(cli, fake_model, fake_encoders):
    """Sweeps the bundled pairs into `out`, with the scripted model in this process."""

    def run(*options, pairs="examples", out="out", status=0):
        return cli("sweep", pairs, "--model", fake_model.name, "--out", out, *options, status=status)

    return run


@pytest.fixture
def write_lines():
    def write(name, rows):
        Path(name).write_text("\n".join(map(json.dumps, rows)))
        return name

    return write


@pytest.fixture
def rows_of():
    """A sweep's results.csv, without the one column that changes from run to run."""
    return lambda folder: pd.read_csv(Path(folder, "results.csv")).drop(columns="seconds")
