"""A DeBERTa-v3 classifier, which the default entailment model is.

Its attention scores a token against another's content and against their distance. The distances' projections do not
depend on the text, so they are computed once.
"""

import math
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from .hardware import Hardware
from .layers import Batch, Config, Layer, Weights, through

_BUCKETS = 256  # of distance, in each direction
_LONGEST = 512  # tokens
_V3 = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "pooler_hidden_act": "gelu",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "position_buckets": _BUCKETS,
    "max_position_embeddings": _LONGEST,
    "max_relative_positions": -1,
    "type_vocab_size": 0,
    "pos_att_type": ["p2c", "c2p"],
    "conv_kernel_size": None,
}


def is_deberta_v3(config: Config) -> bool:
    return all(getattr(config, name, None) == value for name, value in _V3.items())


class Deberta:
    def __init__(self, path: Path, config: Config, hardware: Hardware) -> None:
        weights = Weights(path, "deberta.", config, hardware)
        buckets = weights.norm("encoder.LayerNorm")(weights.table("encoder.rel_embeddings"))
        self._words = weights.table("embeddings.word_embeddings")
        self._norm = weights.norm("embeddings.LayerNorm")
        self._layers: list[Layer] = [_Layer(weights, n, config, buckets) for n in range(config.num_hidden_layers)]
        self._pool = weights.exact_dense("pooler.dense")
        self._classify = weights.exact_dense("classifier")

    def __call__(self, batch: Batch) -> Tensor:
        states = through(self._layers, self._norm(self._words[batch.tokens]), batch.is_text, only_first=True)
        return self._classify(functional.gelu(self._pool(states[:, 0])))


class _Layer(Layer):
    def __init__(self, weights: Weights, number: int, config: Config, buckets: Tensor) -> None:
        super().__init__(weights, number, config, suffix="_proj")
        self._scale = (3 * buckets.shape[1] / self.heads) ** -0.5  # for content, and for distance both ways
        offsets = torch.arange(1 - _LONGEST, _LONGEST, device=buckets.device)
        self._keys_by_offset = self.by_head(self.key(buckets)[_bucket_of(-offsets)] * self._scale).contiguous()
        self._queries_by_offset = self.by_head(self.query(buckets)[_bucket_of(offsets)] * self._scale).contiguous()

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, is_text: Tensor) -> Tensor:
        length = keys.shape[2]
        from_queries = _against_offsets(queries, self._keys_by_offset, length)
        from_keys = _against_offsets(keys, self._queries_by_offset, queries.shape[2])
        bias = (from_queries + from_keys.mT).masked_fill_(~is_text, -math.inf)
        return functional.scaled_dot_product_attention(queries, keys, values, bias, scale=self._scale)


def _against_offsets(tokens: Tensor, by_offset: Tensor, others: int) -> Tensor:
    """The score of token i for the offset j - i, for each j below `others`.

    Each token is scored for every offset that occurs. Row i needs the columns from `count - 1 - i` on, so the result is
    a view that starts each row one column further left.
    """
    count = tokens.shape[2]
    occurring = by_offset[:, _LONGEST - count : _LONGEST + others - 1]
    by_head = tokens.transpose(0, 1).flatten(1, 2)  # all inputs' tokens together, so the offsets are not copied
    scores = torch.bmm(by_head.contiguous(), occurring.contiguous().mT)
    per_head, per_row, _ = scores.stride()
    return scores.as_strided((*tokens.shape[:3], others), (per_row * count, per_head, per_row - 1, 1), count - 1)


def _bucket_of(distances: Tensor) -> Tensor:
    """A near distance has a bucket of its own. Far ones share buckets, on a logarithmic scale."""
    near = _BUCKETS // 2
    sizes = distances.abs()
    far = near + torch.ceil(torch.log(sizes.clamp(min=near) / near) / math.log((_LONGEST - 1) / near) * (near - 1))
    signed = torch.where(sizes <= near, distances, distances.sign() * far.long())
    return (_BUCKETS + signed).clamp(0, 2 * _BUCKETS - 1)
