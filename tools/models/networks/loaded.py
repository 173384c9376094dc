"""A network with its tokenizer, which turns inputs of any number and length into a row of numbers each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from ...text import Span
from ..time_limit import metered
from .bert import Bert, is_bert
from .deberta import Deberta, is_deberta_v3
from .hardware import Hardware, best_hardware
from .layers import Batch, Config

Output = Literal["logits", "first token", "mean of tokens"]

_CPU_BATCH_TOKENS = 1024
_GPU_BATCH_TOKENS = 32_768


@dataclass(frozen=True)
class Network:
    """It is not safe for two threads at once."""

    forward: Callable[[Batch], Tensor]
    output: Output
    tokenizer: Tokenizer
    padding: int
    labels: dict[int, str]
    hardware: Hardware

    def token_spans(self, text: str) -> list[Span]:
        self.tokenizer.no_truncation()
        return self.tokenizer.encode(text, add_special_tokens=False).offsets

    def run(self, inputs: Sequence[str | tuple[str, str]], max_tokens: int) -> np.ndarray:
        """The batches are the same whatever order the inputs come in, and so are the results."""
        unique = sorted(set(inputs))
        self.tokenizer.enable_truncation(max_tokens)
        encodings = self.tokenizer.encode_batch(unique)
        room = _CPU_BATCH_TOKENS if self.hardware.device == "cpu" else _GPU_BATCH_TOKENS
        rows = {}
        for batch in _of_like_length([len(encoding) for encoding in encodings], room):
            with metered(), torch.inference_mode():
                output = self._read(self._padded([encodings[i] for i in batch]))
                rows.update(zip((unique[i] for i in batch), output.cpu().numpy(), strict=True))
        return np.stack([rows[item] for item in inputs])

    def _padded(self, encodings: Sequence[Encoding]) -> Batch:
        longest = max(len(encoding.ids) for encoding in encodings)
        for encoding in encodings:
            encoding.pad(longest, pad_id=self.padding)
        device = self.hardware.device
        return Batch(
            tokens=torch.tensor([encoding.ids for encoding in encodings], device=device),
            segments=torch.tensor([encoding.type_ids for encoding in encodings], device=device),
            is_text=torch.tensor([encoding.attention_mask for encoding in encodings], device=device).bool(),
        )

    def _read(self, batch: Batch) -> Tensor:
        result = self.forward(batch).float()  # a sum in half precision could overflow
        if self.output == "logits":
            return result
        if self.output == "first token":
            return result[:, 0]
        return (result * batch.is_text[..., None]).sum(1) / batch.is_text.sum(1, keepdim=True)


def load(folder: Path, output: Output, hardware: Hardware | None = None) -> Network:
    """By our own code if it knows the model, or else by transformers."""
    hardware = hardware or best_hardware()
    config = _config(folder)
    weights = folder / "model.safetensors"
    vocabulary = folder / "tokenizer.json"
    classifies = output == "logits"
    is_known = is_bert(config) or (classifies and is_deberta_v3(config))
    if not (is_known and weights.exists() and vocabulary.exists()):
        return load_by_transformers(folder, output, hardware)

    if is_bert(config):
        forward = Bert(weights, config, hardware, classifies=classifies)
    else:
        forward = Deberta(weights, config, hardware)
    tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    return Network(forward, output, tokenizer, padding=0, labels=config.id2label, hardware=hardware)


def load_plainly(folder: Path, output: Output) -> Network:
    """By transformers, on the CPU and in float32."""
    return load_by_transformers(folder, output, Hardware())


def load_by_transformers(
    folder: Path, output: Output, hardware: Hardware | None = None, adapter: Path | None = None
) -> Network:
    from .general import General

    hardware = hardware or best_hardware()
    forward = General(folder, hardware, classifies=output == "logits", adapter=adapter)
    forward.tokenizer.no_padding()
    return Network(forward, output, forward.tokenizer, forward.padding, _config(folder).id2label, hardware)


def _config(folder: Path) -> Config:
    return Config.model_validate_json((folder / "config.json").read_bytes())


def _of_like_length(lengths: Sequence[int], room: int) -> Iterator[list[int]]:
    """Batches of positions, the longest first, that need little padding and hold at most `room` tokens."""
    waiting = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    while waiting:
        longest = lengths[waiting[0]]
        most = max(1, room // longest)
        shortest = 0.8 * longest - 8  # any shorter, and its row would be too much padding
        batch = [i for i in waiting[:most] if lengths[i] >= shortest]
        waiting = waiting[len(batch) :]
        yield batch
