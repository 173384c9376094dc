"""The encoders against their libraries' own results. The paper's two are tiny, with their real layout."""

import json

import numpy as np
import pytest
from support import FLORBIC, KETTLE, VALVE
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.models.encoders import Embedder, Entailer
from tellapart.tools.text import words

pytestmark = pytest.mark.slow


def tiny_bert(folder):
    """A folder that is named like a repository stands in for it."""
    from transformers import BertConfig, BertModel, BertTokenizerFast

    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(words(FLORBIC)))]
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    model = BertModel(BertConfig(vocab_size=len(vocabulary), initializer_range=0.3, **sizes)).eval()
    model.save_pretrained(folder, safe_serialization=False)
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    tokenizer = BertTokenizerFast(folder / "vocab.txt")
    tokenizer.save_pretrained(folder)
    return model, tokenizer(FLORBIC, return_tensors="pt")


def cosine(ours, theirs):
    return ours @ theirs.detach().numpy() / theirs.norm().item()


def test_specter2_is_the_first_token_under_its_adapter(tmp_path):
    import adapters

    model, tokens = tiny_bert(tmp_path / "allenai" / "specter2_base")
    without_adapter = model(**tokens).last_hidden_state[0, 0]
    adapters.init(model)
    model.add_adapter("[PRX]", adapters.SeqBnConfig(reduction_factor=2), set_active=True)
    for name, weight in model.named_parameters():
        if "adapters" in name:
            weight.data.normal_(0, 0.5)
    model.save_adapter(str(tmp_path / "allenai" / "specter2"), "[PRX]")
    ours, _ = Embedder("specter2").embed([FLORBIC, KETTLE])
    assert cosine(ours, model.eval()(**tokens).last_hidden_state[0, 0]) > 0.995
    assert cosine(ours, without_adapter) < 0.95


def test_paecter_is_the_mean_of_its_tokens(tmp_path):
    folder = tmp_path / "mpi-inno-comp" / "paecter"
    model, tokens = tiny_bert(folder)
    (folder / "1_Pooling").mkdir()
    pooling = {"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True}
    (folder / "1_Pooling" / "config.json").write_text(json.dumps(pooling))
    ours, _ = Embedder("paecter").embed([FLORBIC, f"{FLORBIC} The pump."])
    assert cosine(ours, model(**tokens).last_hidden_state[0].mean(0)) > 0.995


def test_half_precision_as_on_a_gpu_gives_the_same_vectors(tmp_path):
    tiny_bert(tmp_path / "bert")
    embedder = Embedder(str(tmp_path / "bert"))
    embedder.plain = True
    before = embedder.embed([FLORBIC, KETTLE])
    embedder.load().model.half()
    after = embedder.embed([FLORBIC, KETTLE])
    assert after.dtype == np.float32
    np.testing.assert_allclose(after, before, atol=5e-3)


def test_streamlining_deberta_changes_no_score():
    """One batch has padding, and the other has distances beyond the buckets that are exact."""
    from tellapart.tools.models.speedups import streamline

    pairs = [(FLORBIC, VALVE), (VALVE, KETTLE), (f"{KETTLE} " * 7 + FLORBIC, VALVE)]
    entailer = Entailer(Settings().checker)
    entailer.plain = True
    before = entailer.infer(pairs)
    model = entailer.load().model
    streamline(model)
    assert "forward" in vars(model.deberta.encoder.layer[0].attention.self)
    np.testing.assert_allclose(entailer.infer(pairs), before, atol=1e-3)
