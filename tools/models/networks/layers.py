"""The parts that BERT and DeBERTa share. Products are taken in the hardware's precision, and sums in float32."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from pydantic import BaseModel
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from .hardware import Hardware


class Config(BaseModel, extra="allow"):
    """A model's config.json."""

    model_type: str = ""
    id2label: dict[int, str] = {}
    num_hidden_layers: int = 0
    num_attention_heads: int = 0
    layer_norm_eps: float = 1e-12
    hidden_act: str = ""
    position_embedding_type: str = "absolute"


class Batch(NamedTuple):
    """Each has a row for each input, padded to the longest."""

    tokens: Tensor
    segments: Tensor  # 1 in the second text of a pair
    is_text: Tensor  # false at the padding


@dataclass(frozen=True)
class Dense:
    weight: Tensor
    bias: Tensor

    def __call__(self, rows: Tensor) -> Tensor:
        return functional.linear(rows.to(self.weight.dtype), self.weight, self.bias)


@dataclass(frozen=True)
class Norm:
    weight: Tensor
    bias: Tensor
    epsilon: float

    def __call__(self, rows: Tensor) -> Tensor:
        return functional.layer_norm(rows.float(), self.weight.shape, self.weight, self.bias, self.epsilon)


class Weights:
    """By their names in the file, less the `prefix` that a classifier puts before those of its encoder."""

    def __init__(self, path: Path, prefix: str, config: Config, hardware: Hardware) -> None:
        stored = load_file(path, device=hardware.device)
        self._tensors = {name.removeprefix(prefix): tensor for name, tensor in stored.items()}
        self._epsilon = config.layer_norm_eps
        self._precision = hardware.precision

    def table(self, name: str) -> Tensor:
        return self._tensors[f"{name}.weight"]

    def dense(self, name: str) -> Dense:
        return Dense(*self._weight_and_bias(name, self._precision))

    def exact_dense(self, name: str) -> Dense:
        return Dense(*self._weight_and_bias(name, torch.float32))

    def norm(self, name: str) -> Norm:
        return Norm(*self._weight_and_bias(name, torch.float32), epsilon=self._epsilon)

    def _weight_and_bias(self, name: str, precision: torch.dtype) -> tuple[Tensor, Tensor]:
        return self._tensors[f"{name}.weight"].to(precision), self._tensors[f"{name}.bias"].to(precision)


class Layer:
    """Attention, then a feed-forward network. `suffix` ends the names of the attention's projections."""

    def __init__(self, weights: Weights, number: int, config: Config, suffix: str = "") -> None:
        name = f"encoder.layer.{number}"
        self.heads = config.num_attention_heads
        self.query = weights.dense(f"{name}.attention.self.query{suffix}")
        self.key = weights.dense(f"{name}.attention.self.key{suffix}")
        self.value = weights.dense(f"{name}.attention.self.value{suffix}")
        self.merge = weights.dense(f"{name}.attention.output.dense")
        self.attention_norm = weights.norm(f"{name}.attention.output.LayerNorm")
        self.widen = weights.dense(f"{name}.intermediate.dense")
        self.narrow = weights.dense(f"{name}.output.dense")
        self.output_norm = weights.norm(f"{name}.output.LayerNorm")

    def __call__(self, states: Tensor, is_text: Tensor, *, only_first: bool) -> Tensor:
        """The next states of all tokens, or of only the first, which is all that a classifier reads."""
        wanted = states[:, :1] if only_first else states
        rounded = states.to(self.key.weight.dtype)  # once, for all three products
        queries = self.by_head(self.query(rounded[:, : wanted.shape[1]]))
        keys = self.by_head(self.key(rounded))
        values = self.by_head(self.value(rounded))
        mixed = self.attend(queries, keys, values, is_text[:, None, None, :])
        attended = self.attention_norm(wanted + self.merge(mixed.transpose(1, 2).flatten(2)))
        return self.output_norm(attended + self.narrow(functional.gelu(self.widen(attended))))

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, is_text: Tensor) -> Tensor:
        return functional.scaled_dot_product_attention(queries, keys, values, is_text)

    def by_head(self, rows: Tensor) -> Tensor:
        """From (token, width) to (head, token, width of a head)."""
        return rows.unflatten(-1, (self.heads, -1)).transpose(-3, -2)


def through(layers: list[Layer], states: Tensor, is_text: Tensor, *, only_first: bool) -> Tensor:
    for layer in layers:
        states = layer(states, is_text, only_first=only_first and layer is layers[-1])
    return states
