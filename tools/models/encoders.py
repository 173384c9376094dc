"""Small transformer encoders: embeddings, entailment and reranking. Each loads on first use."""

import json
import logging
import math
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, TellapartError, missing_extra, one_line
from ..text import Span
from .hub import fetch_folder
from .time_limit import metered

log = logging.getLogger(__name__)

EMBEDDERS = {
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "paecter": "mpi-inno-comp/paecter",
    "specter2": "allenai/specter2_base",
}
_SPECTER2_ADAPTER = "allenai/specter2"
_CPU_BATCH_TOKENS = 1024
_GPU_BATCH_TOKENS = 32_768
_SPECIAL_TOKENS = 4  # the most that a tokenizer puts around a pair

# torch and transformers take seconds to import, so this module cannot name their types.
Tokenizer = Any
Model = Any
Tensor = Any


class Loaded(NamedTuple):
    tokenizer: Tokenizer
    model: Model


_loaded: dict[tuple, Loaded] = {}  # weights hold nothing of a home, so a whole process shares them
_lock = threading.RLock()  # fast tokenizers cannot be shared between threads, and torch uses every core anyway


class Encoder:
    """With `offline`, weights that are not on disk are an error, never a download."""

    def __init__(self, repo: str, threads: int | None = None, offline: bool = False) -> None:
        self.repo = repo
        self.offline = offline
        self.max_tokens = 512
        self.plain = False  # float32 on the CPU, for comparison
        self._threads = threads

    def pull(self) -> None:
        fetch_folder(self.repo, offline=self.offline)

    def load(self) -> Loaded:
        key = (type(self), self.repo, self._threads, self.plain)
        with _lock:
            if key not in _loaded:
                _loaded[key] = self._load()
            return _loaded[key]

    def _load(self) -> Loaded:
        folder = fetch_folder(self.repo, offline=self.offline)
        log.info("Loading %s ...", self.repo)
        _import_transformers()
        import torch
        from transformers import AutoTokenizer

        from .speedups import accelerated

        if self._threads:
            torch.set_num_threads(self._threads)
        try:
            model = self._model(str(folder)).eval()
            return Loaded(AutoTokenizer.from_pretrained(folder), model if self.plain else accelerated(model))
        except TellapartError:
            raise
        except Exception as error:
            raise InputError(
                f"Cannot load the encoder {self.repo} ({one_line(error, 100)}). "
                f"If its files are damaged, delete {folder} and run `tellapart models pull`."
            ) from error

    def _model(self, folder: str) -> Model:
        from transformers import AutoModelForSequenceClassification

        return AutoModelForSequenceClassification.from_pretrained(folder, dtype="float32")

    def token_spans(self, text: str) -> list[Span]:
        with _lock:
            return self.load().tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]

    def windows(self, text: str, size: int | None = None) -> list[Span]:
        """Even spans of `text` that each fit the encoder, or `size` tokens, so that no tail goes unread."""
        tokens = self.token_spans(text)
        if not tokens:
            return [(0, len(text))]
        count = math.ceil(len(tokens) / ((size or self.max_tokens) - 8))
        edges = [tokens[len(tokens) * i // count][0] for i in range(1, count)]
        return list(pairwise([0, *edges, len(text)]))

    def _run(self, inputs: Sequence[str | tuple[str, str]], read: Callable[[Tensor, Tensor], Tensor]) -> np.ndarray:
        """Run texts or pairs of texts, whatever order they come in. `read` gets the model's output and the mask."""
        import torch

        with _lock, torch.inference_mode():
            tokenizer, model = self.load()
            unique = sorted(set(inputs))
            encoded = tokenizer(unique, truncation=True, max_length=self.max_tokens)
            rows = {}
            room = _CPU_BATCH_TOKENS if model.device.type == "cpu" else _GPU_BATCH_TOKENS
            for batch in _of_like_length([len(ids) for ids in encoded["input_ids"]], room):
                fields = {key: [encoded[key][i] for i in batch] for key in encoded}
                padded = tokenizer.pad(fields, return_tensors="pt").to(model.device)
                with metered():
                    output = read(model(**padded), padded["attention_mask"]).float().cpu().numpy()
                rows.update(zip((unique[i] for i in batch), output, strict=True))
            return np.stack([rows[item] for item in inputs])


def _of_like_length(lengths: Sequence[int], room: int) -> Iterator[list[int]]:
    """Batches of positions, the longest first, that need little padding and hold at most `room` tokens."""
    waiting = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    while waiting:
        longest = lengths[waiting[0]]
        most = max(1, room // longest)
        batch = [i for i in waiting[:most] if lengths[i] >= 0.8 * longest - 8]
        waiting = waiting[len(batch) :]
        yield batch


@cache
def _import_transformers() -> None:
    """Its model classes import scikit-learn if they see it, for text generation alone. That would slow every start."""
    import transformers
    from transformers.utils import import_utils

    transformers.logging.set_verbosity_error()
    has_sklearn = import_utils.is_sklearn_available()
    import_utils._sklearn_available = False
    try:
        import_module("transformers.models.auto.modeling_auto")
    finally:
        import_utils._sklearn_available = has_sklearn


class Embedder(Encoder):
    """Unit vectors for texts. `name` is a key of EMBEDDERS, a Hugging Face repository or a folder."""

    def __init__(self, name: str = "minilm", threads: int | None = None, offline: bool = False) -> None:
        super().__init__(EMBEDDERS.get(name, name), threads, offline)
        self.name = name
        self._specter2 = name == "specter2"
        if self.repo == EMBEDDERS["minilm"]:
            self.max_tokens = 256

    def pull(self) -> None:
        super().pull()
        if self._specter2:
            fetch_folder(_SPECTER2_ADAPTER, offline=self.offline)

    def _load(self) -> Loaded:
        # Once imported, `adapters` has no spec, and looking for one raises.
        if self._specter2 and "adapters" not in sys.modules and find_spec("adapters") is None:
            raise missing_extra("The SPECTER2 embedder", "specter2")
        return super()._load()

    def _model(self, folder: str) -> Model:
        from transformers import AutoModel

        model = AutoModel.from_pretrained(folder, dtype="float32")
        if self._specter2:
            import adapters

            adapters.init(model)
            adapter = fetch_folder(_SPECTER2_ADAPTER, offline=self.offline)
            model.load_adapter(str(adapter), load_as="proximity", set_active=True)
        return model

    @cached_property
    def _first_token(self) -> bool:
        """Whether a text's vector is that of its first token, and not the mean of all."""
        if self._specter2:
            return True
        pooling = fetch_folder(self.repo, offline=self.offline) / "1_Pooling" / "config.json"
        if not pooling.exists():
            return False
        return json.loads(pooling.read_text(encoding="utf-8")).get("pooling_mode_cls_token", False)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One vector a text. A long text gets the mean of its windows."""
        pieces = [[text[start:end] for start, end in self.windows(text)] for text in texts]
        vectors = iter(self._run([piece for group in pieces for piece in group], self._pool))
        means = np.stack([np.mean([next(vectors) for _ in group], axis=0) for group in pieces])
        return means / np.linalg.norm(means, axis=1, keepdims=True)

    def _pool(self, output: Tensor, mask: Tensor) -> Tensor:
        hidden = output.last_hidden_state.float()  # a sum in half precision could overflow
        if self._first_token:
            return hidden[:, 0]
        return (hidden * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


class Entailer(Encoder):
    """A natural-language-inference cross-encoder."""

    def fits(self, premise: str, hypothesis: str) -> bool:
        """Whether the model can read both at once."""
        return len(self.token_spans(premise)) + len(self.token_spans(hypothesis)) + _SPECIAL_TOKENS <= self.max_tokens

    def infer(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """For each (premise, hypothesis), the log-odds of entailment and of contradiction.

        A pair that does not fit is read in windows: every part of the hypothesis needs a part of the premise that
        entails it, and any part may contradict.
        """
        grids = [self._grid(premise, hypothesis) for premise, hypothesis in pairs]
        scores = iter(self._infer([pair for grid in grids for row in grid for pair in row]))
        read = [np.array([[next(scores) for _ in row] for row in grid]) for grid in grids]
        return np.array([[grid[..., 0].max(axis=1).min(), grid[..., 1].max()] for grid in read])

    def _grid(self, premise: str, hypothesis: str) -> list[list[tuple[str, str]]]:
        """A row for each window of the hypothesis, and in it a pair for each window of the premise."""
        if self.fits(premise, hypothesis):
            return [[(premise, hypothesis)]]
        half = self.max_tokens // 2
        premises = [premise[start:end] for start, end in self.windows(premise, half)]
        return [[(part, hypothesis[start:end]) for part in premises] for start, end in self.windows(hypothesis, half)]

    def _infer(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        labels = {name.lower(): index for index, name in self.load().model.config.id2label.items()}
        if not {"entailment", "contradiction"} <= labels.keys():
            raise InputError(f"{self.repo} is not an entailment model. Name one with `entailment` among its labels.")
        logits = self._run(pairs, lambda output, _: output.logits).astype(float)
        wanted = (labels["entailment"], labels["contradiction"])
        return np.stack([logits[:, i] - np.logaddexp.reduce(np.delete(logits, i, 1), axis=1) for i in wanted], axis=1)


class Reranker(Encoder):
    """A cross-encoder that scores how well a passage serves a query."""

    def score(self, query: str, passages: Sequence[str]) -> np.ndarray:
        return self._run([(query, passage) for passage in passages], lambda output, _: output.logits[:, 0])
