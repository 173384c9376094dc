"""The same DeBERTa classifier with less arithmetic.

transformers projects all 512 relative positions again in every layer of every call, and scores each token against them
all. Here they are projected once, and a text meets only the distances that occur in it. The last layer is computed only
for the first token, which is all that the classifier reads.
"""

from functools import partial
from typing import Any

import torch


def streamline(model: Any) -> None:
    """Change a DeBERTa-v3 classifier in place. Any other model is left as it is."""
    config = model.config
    usual = config.model_type == "deberta-v2" and getattr(config, "share_att_key", False) and config.relative_attention
    if not (usual and set(config.pos_att_type or ()) == {"c2p", "p2c"} and hasattr(model, "classifier")):
        return
    encoder = model.deberta.encoder
    with torch.no_grad():
        positions = encoder.get_rel_embedding()[None]
        for attention in (layer.attention.self for layer in encoder.layer):
            projected = [
                _heads(attention, project(positions)) for project in (attention.query_proj, attention.key_proj)
            ]
            attention.forward = partial(_attend, attention, *projected)
    encoder.layer[-1].attention.output.register_forward_pre_hook(lambda _, inputs: tuple(x[:, :1] for x in inputs))


def _attend(
    attention: Any, position_queries: Any, position_keys: Any, hidden: Any, mask: Any, *_: Any, **given: Any
) -> tuple[Any, None]:
    projections = (attention.query_proj, attention.key_proj, attention.value_proj)
    queries, keys, values = (_heads(attention, project(hidden)) for project in projections)
    span, scale = attention.pos_ebd_size, (3 * queries.shape[-1]) ** -0.5  # for content, and for position both ways
    distance = given["relative_pos"].to(hidden.device)[None]

    def against(tokens: Any, table: Any, rows: Any) -> Any:
        rows = rows.clamp(0, 2 * span - 1)
        low, high = int(rows.min()), int(rows.max()) + 1
        scores = tokens @ (scale * table[:, :, low:high]).mT
        return scores.gather(-1, (rows - low).expand(*tokens.shape[:2], -1, -1))

    bias = against(queries, position_keys, span + distance).add_(against(keys, position_queries, span - distance).mT)
    bias.masked_fill_(~mask.bool()[:, :, :1], torch.finfo(bias.dtype).min)
    mixed = torch.nn.functional.scaled_dot_product_attention(queries, keys, values, bias, scale=scale)
    return mixed.transpose(1, 2).flatten(2), None


def _heads(attention: Any, rows: Any) -> Any:
    """From batch, token, width to batch, head, token, width of a head."""
    return rows.unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)
