"""The encoders against their libraries' own results. The paper's two are tiny, with their real layout."""

import json
import subprocess
import sys

import numpy as np
import pytest
from support import FLORBIC, KETTLE, VALVE
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.models.encoders import EMBEDDERS, Embedder
from tellapart.tools.models.hub import fetch_folder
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


# One batch has padding, one has distances beyond DeBERTa's exact buckets, and the last is cut to fit.
PAIRS = [(FLORBIC, VALVE), (VALVE, KETTLE), ("", "µm"), (f"{KETTLE} " * 7 + FLORBIC, VALVE), (KETTLE * 40, VALVE)]
DEFAULTS = {
    Settings().checker: ("logits", PAIRS),
    Settings().reranker: ("logits", PAIRS),
    EMBEDDERS["minilm"]: ("mean of tokens", [first for first, _ in PAIRS]),
}


@pytest.mark.parametrize("repo", DEFAULTS)
def test_our_networks_give_what_transformers_gives(repo):
    from tellapart.tools.models.networks.general import General
    from tellapart.tools.models.networks.loaded import Hardware, load, load_plainly

    output, inputs = DEFAULTS[repo]
    folder = fetch_folder(repo, offline=False)
    expected = load_plainly(folder, output).run(inputs, 512)
    ours = load(folder, output, Hardware())
    assert not isinstance(ours.forward, General)
    np.testing.assert_allclose(ours.run(inputs, 512), expected, atol=1e-3)
    np.testing.assert_allclose(load(folder, output).run(inputs, 512), expected, atol=0.15)


@pytest.mark.parametrize("repo", DEFAULTS)
def test_half_precision_as_on_a_gpu_changes_little(repo):
    import torch
    from tellapart.tools.models.networks.loaded import Hardware, load

    output, inputs = DEFAULTS[repo]
    folder = fetch_folder(repo, offline=False)
    halved = load(folder, output, Hardware("cpu", torch.float16)).run(inputs[:3], 512)
    assert halved.dtype == np.float32
    np.testing.assert_allclose(halved, load(folder, output, Hardware()).run(inputs[:3], 512), atol=0.03)


def test_a_verdict_by_the_checker_does_not_import_transformers():
    program = (
        "import sys; from tellapart.agent import Agent\n"
        f"assert Agent(strategy='checker').judge({FLORBIC!r}, {VALVE!r}).status == 'done'\n"
        "sys.exit('transformers' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
