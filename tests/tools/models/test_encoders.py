"""The streamlined entailment model against transformers' own."""

import numpy as np
from support import FLORBIC, KETTLE, VALVE
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.models.encoders import Entailer
from tellapart.tools.models.speedups import streamline


def test_streamlining_deberta_changes_no_score():
    """One batch has padding, and the other has distances beyond the buckets that are exact."""
    pairs = [(FLORBIC, VALVE), (VALVE, KETTLE), (f"{KETTLE} " * 7 + FLORBIC, VALVE)]
    entailer = Entailer(Settings().checker)
    entailer.plain = True
    before = entailer.infer(pairs)
    streamline(model := entailer.load()[1])
    assert "forward" in vars(model.deberta.encoder.layer[0].attention.self)
    np.testing.assert_allclose(entailer.infer(pairs), before, atol=1e-3)
