"""Models with random weights and the layout of real ones that are too large for a test."""

import os
from pathlib import Path

import gguf
import numpy as np
import pytest

_SAMPLES = Path.home() / ".cache" / "tellapart" / "llama-samples"
_WIDTH = 32
# Qwen3 has Qwen2's vocabulary, and these besides.
_QWEN3_TOKENS = {
    151657: "<tool_call>",
    151658: "</tool_call>",
    151665: "<tool_response>",
    151666: "</tool_response>",
    151667: "<think>",
    151668: "</think>",
}
_IM_END = 151645


def llama_sample(name):
    """A file from llama.cpp's source, which `make test` fetches. Without it a test skips, except in CI."""
    if not (_SAMPLES / name).exists():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"needs {name} from llama.cpp's source: run `make test`")
    return _SAMPLES / name


def tiny_qwen3(path, template):
    """Qwen3's architecture and vocabulary, with one narrow layer."""
    writer = gguf.GGUFWriter(path, "qwen3")
    writer.add_block_count(1)
    writer.add_context_length(8192)
    writer.add_embedding_length(_WIDTH)
    writer.add_feed_forward_length(_WIDTH)
    writer.add_head_count(1)
    writer.add_head_count_kv(1)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_chat_template(template)
    vocabulary_size = _add_qwen3_vocabulary(writer)
    random = np.random.default_rng(0)
    writer.add_tensor("token_embd.weight", random.normal(0, 0.3, (vocabulary_size, _WIDTH)).astype(np.float16))
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        writer.add_tensor(f"blk.0.{name}.weight", random.normal(0, 0.3, (_WIDTH, _WIDTH)).astype(np.float32))
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.attn_q_norm", "blk.0.attn_k_norm", "blk.0.ffn_norm"):
        writer.add_tensor(f"{name}.weight", np.ones(_WIDTH, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def _add_qwen3_vocabulary(writer):
    tokens, kinds, merges = _read_vocabulary(llama_sample("ggml-vocab-qwen2.gguf").read_bytes())
    for number, text in _QWEN3_TOKENS.items():
        tokens[number] = text.encode()
        kinds[number] = gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("qwen2")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges(merges)
    writer.add_eos_token_id(_IM_END)
    writer.add_add_bos_token(False)
    return len(tokens)


def _read_vocabulary(data):
    """gguf's own reader takes many seconds over arrays of this length."""
    count, start = _array(data, b"tokenizer.ggml.token_type")
    kinds = np.frombuffer(data, "<i4", count, start).tolist()
    return _strings(data, b"tokenizer.ggml.tokens"), kinds, _strings(data, b"tokenizer.ggml.merges")


def _array(data, key):
    """The length of an array, and where its items start. After its key come two types, of four bytes each."""
    at = data.index(key) + len(key) + 8
    return int.from_bytes(data[at : at + 8], "little"), at + 8


def _strings(data, key):
    count, at = _array(data, key)
    strings = []
    for _ in range(count):
        end = at + 8 + int.from_bytes(data[at : at + 8], "little")
        strings.append(data[at + 8 : end])
        at = end
    return strings
