"""Seeded sampling from logits, optionally under a grammar."""

import ctypes
import json
import weakref

import numpy as np
from llama_cpp.llama_grammar import json_schema_to_gbnf

from ...errors import ModelError
from ..base import Request
from .engine import Engine, lib

TOP_K = 40
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])


class Sampler:
    def __init__(self, engine: Engine, request: Request) -> None:
        self._temperature = request.temperature
        self._random = np.random.default_rng(request.seed)
        self._grammar = None
        if source := json_schema_to_gbnf(json.dumps(request.schema)) if request.schema else request.grammar:
            self._grammar = lib.llama_sampler_init_grammar(engine.vocab, source.encode(), b"root")
            if not self._grammar:
                raise ModelError(f"llama.cpp cannot read this grammar: {source!r}")
            weakref.finalize(self, lib.llama_sampler_free, self._grammar).atexit = False

    def sample(self, logits: np.ndarray) -> int:
        # Checking the whole vocabulary against a grammar costs as much as a decoding step, so try the likeliest first.
        tokens = self._allowed(_likeliest(logits, np.arange(len(logits))), logits)
        if not len(tokens):
            tokens = _likeliest(logits, self._allowed(np.arange(len(logits)), logits))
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
        rows["id"], rows["logit"] = tokens, logits[tokens]
        array = lib.llama_token_data_array(rows.ctypes.data_as(lib.llama_token_data_p), len(rows), -1, False)
        lib.llama_sampler_apply(self._grammar, ctypes.byref(array))
        return rows["id"][np.isfinite(rows["logit"])]


def _likeliest(logits: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    if len(tokens) > TOP_K:
        tokens = tokens[np.argpartition(logits[tokens], -TOP_K)[-TOP_K:]]
    return tokens[np.argsort(-logits[tokens], kind="stable")]
