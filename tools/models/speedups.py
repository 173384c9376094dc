"""The same encoders with less arithmetic, on the best device that there is."""

import os
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

# torch types every attribute of a module as "a tensor or a module", which nothing can be done with.
Model = Any
Attention = Any


def accelerated(model: Model) -> Model:
    if torch.cuda.is_available():
        return model.half().to("cuda")
    if torch.backends.mps.is_available():
        return model.to("mps")
    if model.dtype == torch.float32:
        streamline(model)
        _halve_embeddings(model.get_input_embeddings())
        if getattr(torch.cpu, "_is_avx512_bf16_supported", bool)():
            _multiply_in_bfloat16(model)
    return model


def _halve_embeddings(words: nn.Embedding) -> None:
    sample = words.weight[:999]
    if torch.equal(sample, sample.half().float()):  # they were stored in half precision, so nothing is lost
        words.half().register_forward_hook(lambda _, inputs, output: output.float())


def _multiply_in_bfloat16(model: Model) -> None:
    """Twice as fast, and it moves a log-odds by about 0.02. int8 would be faster still, but it ruins DeBERTa."""
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "32")  # a kernel for every length of text adds up to 1 GB
    for layer in model.modules():
        if type(layer) is nn.Linear:
            layer.bfloat16()
            layer.register_forward_pre_hook(lambda _, inputs: inputs[0].bfloat16())
            layer.register_forward_hook(lambda _, inputs, output: output.float())


def streamline(model: Model) -> None:
    """Change a DeBERTa-v3 classifier in place. Any other model is left as it is.

    transformers projects all 512 relative positions again in every layer of every call, and scores each token against
    them all. Here they are projected once, and a text meets only the distances that occur in it. The last layer is
    computed only for the first token, which is all that the classifier reads.
    """
    if not _is_deberta_v3_classifier(model):
        return
    encoder = model.deberta.encoder
    with torch.no_grad():
        positions = encoder.get_rel_embedding()[None]
        for layer in encoder.layer:
            attention = layer.attention.self
            position_queries = _heads(attention, attention.query_proj(positions))
            position_keys = _heads(attention, attention.key_proj(positions))
            attention.forward = partial(_attend, attention, position_queries, position_keys)
    encoder.layer[-1].attention.output.register_forward_pre_hook(lambda _, inputs: tuple(x[:, :1] for x in inputs))


def _is_deberta_v3_classifier(model: Model) -> bool:
    config = model.config
    return (
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and config.relative_attention
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and hasattr(model, "classifier")
    )


def _attend(
    attention: Attention,
    position_queries: Tensor,
    position_keys: Tensor,
    hidden: Tensor,
    mask: Tensor,
    *_: object,
    relative_pos: Tensor,
    **__: object,
) -> tuple[Tensor, None]:
    queries = _heads(attention, attention.query_proj(hidden))
    keys = _heads(attention, attention.key_proj(hidden))
    values = _heads(attention, attention.value_proj(hidden))
    span = attention.pos_ebd_size
    scale = (3 * queries.shape[-1]) ** -0.5  # for content, and for position both ways
    distance = relative_pos.to(hidden.device)[None]

    def against(tokens: Tensor, table: Tensor, rows: Tensor) -> Tensor:
        rows = rows.clamp(0, 2 * span - 1)
        low = int(rows.min())
        high = int(rows.max()) + 1
        scores = tokens @ (scale * table[:, :, low:high]).mT
        return scores.gather(-1, (rows - low).expand(*tokens.shape[:2], -1, -1))

    bias = against(queries, position_keys, span + distance)
    bias += against(keys, position_queries, span - distance).mT
    bias.masked_fill_(~mask.bool()[:, :, :1], torch.finfo(bias.dtype).min)
    mixed = nn.functional.scaled_dot_product_attention(queries, keys, values, bias, scale=scale)
    return mixed.transpose(1, 2).flatten(2), None


def _heads(attention: Attention, rows: Tensor) -> Tensor:
    """From batch, token, width to batch, head, token, width of a head."""
    return rows.unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)
