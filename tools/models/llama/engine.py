"""A llama.cpp context that evaluates many sequences at once and computes each shared prefix once."""

import ctypes
import logging
import weakref
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np

from ...errors import InputError, ModelError

lib: Any = llama_cpp  # ctypes bindings, whose annotations reject ordinary arguments

MAX_SEQUENCES = 16
_BATCH = 512
_SAVED_BYTES = 100 * 2**20  # for the attention state of preambles
_SPECIAL = lib.LLAMA_TOKEN_ATTR_CONTROL | lib.LLAMA_TOKEN_ATTR_USER_DEFINED

Tokens = tuple[int, ...]
_Slot = tuple[int, int, int, bool]  # token, position, sequence, whether its logits are wanted


class Engine:
    def __init__(self, path: Path, context: int, threads: int) -> None:
        logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)
        lib.llama_backend_init()
        options = lib.llama_model_default_params()
        options.n_gpu_layers = -1 if lib.llama_supports_gpu_offload() else 0
        self._model = lib.llama_model_load_from_file(str(path).encode(), options)
        if not self._model:
            raise InputError(
                f"{path} is damaged, or not a GGUF model that llama.cpp knows. Delete it and run "
                "`tellapart models pull`, or name another --model."
            )
        self.vocab = lib.llama_model_get_vocab(self._model)
        self.vocabulary_size = lib.llama_vocab_n_tokens(self.vocab)
        self.context = min(context, lib.llama_model_n_ctx_train(self._model))
        # A recurrent state cannot branch in the middle of a batch, so those models get one sequence at a time.
        recurrent = lib.llama_model_is_recurrent(self._model) or lib.llama_model_is_hybrid(self._model)
        self.width = 1 if recurrent else MAX_SEQUENCES

        options = lib.llama_context_default_params()
        options.n_ctx, options.n_batch, options.n_ubatch = self.context, _BATCH, _BATCH
        options.n_seq_max, options.kv_unified = self.width, True
        options.n_threads = options.n_threads_batch = threads
        self._context = lib.llama_init_from_model(self._model, options)
        if not self._context:
            lib.llama_model_free(self._model)
            raise ModelError(f"Not enough memory for a context of {self.context} tokens. Lower --context.")
        self._memory = lib.llama_get_memory(self._context)
        self._batch = lib.llama_batch_init(_BATCH, 0, 1)
        self._saved: OrderedDict[Tokens, Any] = OrderedDict()
        self.computed_tokens = 0
        weakref.finalize(self, _free, self._batch, self._context, self._model).atexit = False

    def chat_template(self) -> str | None:
        source = lib.llama_model_chat_template(self._model, None)
        return source.decode() if source else None

    def special_tokens(self) -> list[str]:
        tokens = range(self.vocabulary_size)
        return [self.name(token) for token in tokens if lib.llama_vocab_get_attr(self.vocab, token) & _SPECIAL]

    def name(self, token: int) -> str:
        return lib.llama_vocab_get_text(self.vocab, token).decode(errors="replace") if token >= 0 else ""

    def tokenize(self, text: str) -> Tokens:
        data = text.encode()
        buffer = (lib.llama_token * (len(data) + 8))()
        return tuple(buffer[: lib.llama_tokenize(self.vocab, data, len(data), buffer, len(buffer), False, True)])

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(512)
        size = lib.llama_token_to_piece(self.vocab, token, buffer, len(buffer), 0, False)
        return buffer.raw[: max(size, 0)]

    def start(self, prompts: Sequence[Tokens], preamble: Tokens = ()) -> list[np.ndarray]:
        """Begin afresh with prompt i as sequence i, and return the logits after each.

        `preamble`, a strict prefix of every prompt, is always evaluated alone in an empty context. Restoring its saved
        state is then bit-identical to computing it, so results do not depend on what was asked earlier.
        """
        lib.llama_memory_clear(self._memory, False)
        if preamble:
            self._restore(preamble)
            for sequence in range(1, len(prompts)):
                lib.llama_memory_seq_cp(self._memory, 0, sequence, -1, -1)
        logits = self._branch(prompts, len(preamble))
        return [logits[sequence] for sequence in range(len(prompts))]

    def read(self, tokens: Tokens) -> list[np.ndarray]:
        """Begin afresh, and return the logits after every token."""
        lib.llama_memory_clear(self._memory, False)
        return self._decode([(token, position, 0, True) for position, token in enumerate(tokens)])

    def advance(self, steps: Sequence[tuple[int, int, int]]) -> list[np.ndarray]:
        """Append one token to each of several sequences, given as (sequence, position, token), in one batch."""
        return self._decode([(token, position, sequence, True) for sequence, position, token in steps])

    def _branch(self, prompts: Sequence[Tokens], start: int) -> dict[int, np.ndarray]:
        """Walk the prompts as a trie, a level a batch: evaluate what a group shares, then copy it to each member."""
        logits: dict[int, np.ndarray] = {}
        level = [(members, start) for members in _by_token(prompts, range(len(prompts)), start)]
        while level:
            slots: list[_Slot] = []
            ends = []
            for members, begin in level:
                end = shared_length([prompts[member] for member in members])
                finished = [member for member in members if len(prompts[member]) == end]
                first, last = members[0], end - 1 if finished else None
                slots += [(prompts[first][at], at, first, at == last) for at in range(begin, end)]
                ends.append((end, finished))
            outputs = iter(self._decode(slots))
            deeper = []
            for (members, begin), (end, finished) in zip(level, ends, strict=True):
                for member in members[1:]:
                    lib.llama_memory_seq_cp(self._memory, members[0], member, begin, end)
                if finished:
                    logits.update(dict.fromkeys(finished, next(outputs)))
                deeper += [(rest, end) for rest in _by_token(prompts, members, end)]
            level = deeper
        return logits

    def _restore(self, preamble: Tokens) -> None:
        if (state := self._saved.get(preamble)) is not None:
            self._saved.move_to_end(preamble)
            if lib.llama_state_seq_set_data(self._context, state, len(state), 0):
                return
        self._decode([(token, position, 0, False) for position, token in enumerate(preamble)])
        state = (ctypes.c_uint8 * lib.llama_state_seq_get_size(self._context, 0))()
        lib.llama_state_seq_get_data(self._context, state, len(state), 0)
        self._saved[preamble] = state
        while sum(map(len, self._saved.values())) > _SAVED_BYTES:
            self._saved.popitem(last=False)

    def _decode(self, slots: Sequence[_Slot]) -> list[np.ndarray]:
        outputs, batch = [], self._batch
        for offset in range(0, len(slots), _BATCH):
            part = slots[offset : offset + _BATCH]
            batch.n_tokens = len(part)
            for i, (token, position, sequence, wanted) in enumerate(part):
                batch.token[i], batch.pos[i], batch.logits[i] = token, position, wanted
                batch.n_seq_id[i], batch.seq_id[i][0] = 1, sequence
            if status := lib.llama_decode(self._context, batch):
                raise ModelError(f"llama.cpp could not evaluate a batch (status {status}). Try another --context.")
            self.computed_tokens += len(part)
            for i in (i for i, slot in enumerate(part) if slot[3]):
                row = lib.llama_get_logits_ith(self._context, i)
                outputs.append(np.ctypeslib.as_array(row, (self.vocabulary_size,)).copy())
        return outputs


def shared_length(prompts: Sequence[Tokens]) -> int:
    first, last = min(prompts), max(prompts)
    return next((i for i, token in enumerate(first) if token != last[i]), len(first))


def _by_token(prompts: Sequence[Tokens], group: Sequence[int], position: int) -> list[list[int]]:
    branches = defaultdict(list)
    for member in group:
        if len(prompts[member]) > position:
            branches[prompts[member][position]].append(member)
    return list(branches.values())


def _free(batch: Any, context: Any, model: Any) -> None:
    lib.llama_batch_free(batch)
    lib.llama_free(context)
    lib.llama_model_free(model)
