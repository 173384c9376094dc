"""Converting the SmolLM2 models from safetensors to quantised GGUF."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np


def convert_smollm2(folder: Path, target: Path, quantisation: str) -> None:
    from safetensors import safe_open

    config = _read(folder / "config.json")
    kind = gguf.GGMLQuantizationType[quantisation]
    heads = config["num_attention_heads"]
    kv_heads = config["num_key_value_heads"]
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_name("SmolLM2 Instruct")
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantisation}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokenizer(writer, folder, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", framework="pt") as weights:  # NumPy has no bfloat16
        for key in sorted(weights.keys()):
            name = names.get_name(key, try_suffixes=(".weight",)) or key
            tensor = weights.get_tensor(key).float().numpy()
            if "q_proj" in key or "k_proj" in key:
                tensor = _interleave_rotary_halves(tensor, heads if "q_proj" in key else kv_heads)
            if tensor.ndim == 1:
                writer.add_tensor(name, tensor)
            else:
                # The embedding table is also the output layer, where 4 bits cost the most accuracy.
                precision = gguf.GGMLQuantizationType.Q8_0 if "embed_tokens" in key else kind
                writer.add_tensor(name, gguf.quants.quantize(tensor, precision), raw_dtype=precision)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _interleave_rotary_halves(weight: np.ndarray, heads: int) -> np.ndarray:
    """transformers rotates dimension i with i + half; llama.cpp rotates neighbours."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).transpose(0, 2, 1, 3).reshape(weight.shape)


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = _read(folder / "tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_read(folder / "tokenizer_config.json")["chat_template"])


def _read(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8"))
