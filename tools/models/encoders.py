"""Small transformer encoders: embeddings, entailment and reranking. Each loads on first use."""

import json
import logging
import math
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError, TellapartError, missing_extra, one_line
from ..text import Span
from .hub import fetch_folder

if TYPE_CHECKING:  # it imports torch, which many commands never need
    from .networks.loaded import Network, Output

log = logging.getLogger(__name__)

EMBEDDERS = {
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "paecter": "mpi-inno-comp/paecter",
    "specter2": "allenai/specter2_base",
}
_SPECTER2_ADAPTER = "allenai/specter2"
_SPECIAL_TOKENS = 4  # the most that a tokenizer puts around a pair

_loaded: dict[tuple[object, ...], "Network"] = {}  # weights hold nothing of a home, so a whole process shares them
_lock = threading.RLock()  # tokenizers cannot be shared between threads, and torch uses every core anyway


@contextmanager
def loading(repo: str, threads: int | None, offline: bool) -> Iterator[Path]:
    """The folder of a model that torch is to run. Any failure to load it becomes an error with a remedy."""
    folder = fetch_folder(repo, offline=offline)
    log.info("Loading %s ...", repo)
    import torch

    if threads:
        torch.set_num_threads(threads)
    try:
        yield folder
    except TellapartError:
        raise
    except Exception as error:
        raise InputError(
            f"Cannot load the encoder {repo} ({one_line(error, 100)}). "
            f"If its files are damaged, delete {folder} and run `tellapart models pull`."
        ) from error


class Encoder:
    """With `offline`, weights that are not on disk are an error, never a download."""

    def __init__(self, repo: str, threads: int | None = None, offline: bool = False) -> None:
        self.repo = repo
        self.offline = offline
        self.max_tokens = 512
        self.plain = False  # as transformers runs it in float32 on the CPU, for comparison
        self._threads = threads

    def pull(self) -> None:
        fetch_folder(self.repo, offline=self.offline)

    def load(self) -> "Network":
        key = (type(self), self.repo, self._threads, self.plain)
        with _lock:
            if key not in _loaded:
                with loading(self.repo, self._threads, self.offline) as folder:
                    _loaded[key] = self._network(folder)
            return _loaded[key]

    def _network(self, folder: Path) -> "Network":
        from .networks import loaded

        load = loaded.load_plainly if self.plain else loaded.load
        return load(folder, self._output(folder))

    def _output(self, folder: Path) -> "Output":
        return "logits"

    def token_spans(self, text: str) -> list[Span]:
        with _lock:
            return self.load().token_spans(text)

    def windows(self, text: str, size: int | None = None) -> list[Span]:
        """Even spans of `text` that each fit the encoder, or `size` tokens, so that no tail goes unread."""
        tokens = self.token_spans(text)
        if not tokens:
            return [(0, len(text))]
        count = math.ceil(len(tokens) / ((size or self.max_tokens) - 8))
        edges = [tokens[len(tokens) * i // count][0] for i in range(1, count)]
        return list(pairwise([0, *edges, len(text)]))

    def _run(self, inputs: Sequence[str | tuple[str, str]]) -> np.ndarray:
        with _lock:
            return self.load().run(inputs, self.max_tokens)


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

    def _network(self, folder: Path) -> "Network":
        if not self._specter2:
            return super()._network(folder)
        # Once imported, `adapters` has no spec, and looking for one raises.
        if "adapters" not in sys.modules and find_spec("adapters") is None:
            raise missing_extra("The SPECTER2 embedder", "specter2")
        from .networks.loaded import load_by_transformers

        adapter = fetch_folder(_SPECTER2_ADAPTER, offline=self.offline)
        return load_by_transformers(folder, "first token", adapter=adapter)

    def _output(self, folder: Path) -> "Output":
        path = folder / "1_Pooling" / "config.json"
        pooling = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        return "first token" if pooling.get("pooling_mode_cls_token") else "mean of tokens"

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One vector a text. A long text gets the mean of its windows."""
        pieces = [[text[start:end] for start, end in self.windows(text)] for text in texts]
        vectors = iter(self._run([piece for group in pieces for piece in group]))
        means = np.stack([np.mean([next(vectors) for _ in group], axis=0) for group in pieces])
        return means / np.linalg.norm(means, axis=1, keepdims=True)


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
        labels = {name.lower(): index for index, name in self.load().labels.items()}
        if not {"entailment", "contradiction"} <= labels.keys():
            raise InputError(f"{self.repo} is not an entailment model. Name one with `entailment` among its labels.")
        logits = self._run(pairs).astype(float)
        wanted = (labels["entailment"], labels["contradiction"])
        return np.stack([logits[:, i] - np.logaddexp.reduce(np.delete(logits, i, 1), axis=1) for i in wanted], axis=1)


class Reranker(Encoder):
    """A cross-encoder that scores how well a passage serves a query."""

    def score(self, query: str, passages: Sequence[str]) -> np.ndarray:
        return self._run([(query, passage) for passage in passages])[:, 0]
