"""Seeded sampling from logits, optionally under a grammar."""

import ctypes
import weakref

import numpy as np

from ...errors import ModelError
from .engine import Engine, lib

TOP_K = 40
_SAMPLE_STRIDE = 32
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])


class Sampler:
    def __init__(self, engine: Engine, temperature: float, seed: int, grammar: str | None) -> None:
        self._temperature = temperature
        self._random = np.random.default_rng(seed)
        self._grammar = None
        if grammar:
            self._grammar = lib.llama_sampler_init_grammar(engine.vocab, grammar.encode(), b"root")
            if not self._grammar:
                raise ModelError("llama.cpp cannot hold the model to this schema. Simplify your tool's arguments.")
            weakref.finalize(self, lib.llama_sampler_free, self._grammar).atexit = False

    def sample(self, logits: np.ndarray) -> int:
        # Checking the whole vocabulary against a grammar costs as much as a decoding step, so try the likeliest first.
        tokens = self._allowed(likeliest(logits), logits)
        if not len(tokens):
            allowed = self._allowed(np.arange(len(logits)), logits)
            tokens = allowed[likeliest(logits[allowed])]
        if self._temperature > 0:
            weights = np.exp((logits[tokens].astype(float) - logits[tokens[0]]) / self._temperature)
            token = int(self._random.choice(tokens, p=weights / weights.sum()))
        else:
            token = int(tokens[0])
        if self._grammar:
            lib.llama_sampler_accept(self._grammar, token)
        return token

    def _allowed(self, tokens: np.ndarray, logits: np.ndarray) -> np.ndarray:
        if not self._grammar:
            return tokens
        rows = np.zeros(len(tokens), _CANDIDATE)
        rows["id"] = tokens
        rows["logit"] = logits[tokens]
        array = lib.llama_token_data_array(rows.ctypes.data_as(lib.llama_token_data_p), len(rows), -1, False)
        lib.llama_sampler_apply(self._grammar, ctypes.byref(array))
        return rows["id"][np.isfinite(rows["logit"])]


def likeliest(logits: np.ndarray) -> np.ndarray:
    """The positions of the TOP_K largest logits, largest first.

    No winner is below the TOP_K-th largest of a thin sample, and that threshold rules out nearly all at a glance.
    """
    threshold = _threshold(logits[::_SAMPLE_STRIDE])
    contenders = np.flatnonzero(logits >= threshold)
    contenders = contenders[logits[contenders] >= _threshold(logits[contenders])]
    return contenders[np.argsort(-logits[contenders], kind="stable")[:TOP_K]]


def _threshold(logits: np.ndarray) -> float:
    return np.partition(logits, -TOP_K)[-TOP_K] if len(logits) > TOP_K else -np.inf
