"""A llama.cpp context that evaluates many sequences at once and computes each shared prefix once."""

import ctypes
import logging
import weakref
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import llama_cpp
import numpy as np

from ...errors import InputError, ModelError

lib: Any = llama_cpp  # ctypes bindings, whose annotations reject ordinary arguments

MAX_SEQUENCES = 16
_BATCH = 512
_FIRST_CONTEXT = 2048  # tokens. A whole context can take more memory than the weights, and short prompts never need it
_SAVED_CONTEXTS = 1.25  # saved states hold this many contexts' worth of tokens: a whole conversation, and preambles
_SPECIAL = lib.LLAMA_TOKEN_ATTR_CONTROL | lib.LLAMA_TOKEN_ATTR_USER_DEFINED

Tokens = tuple[int, ...]
_Stages = tuple[Tokens, ...]


class Step(NamedTuple):
    """A token to evaluate."""

    sequence: int
    position: int
    token: int
    wants_logits: bool = True


class _Branch(NamedTuple):
    """Sequences that have the same tokens from `start` to `end`."""

    members: list[int]
    start: int
    end: int


class Engine:
    def __init__(self, path: Path, context: int, threads: int) -> None:
        self._model = _load(path)
        self.vocab = lib.llama_model_get_vocab(self._model)
        self.vocabulary_size: int = lib.llama_vocab_n_tokens(self.vocab)
        self.bos: int = lib.llama_vocab_bos(self.vocab)
        self.eos: int = lib.llama_vocab_eos(self.vocab)
        self.needs_bos: bool = lib.llama_vocab_get_add_bos(self.vocab)
        self.context: int = min(context, lib.llama_model_n_ctx_train(self._model))
        # A recurrent state cannot branch in the middle of a batch, so those models get one sequence at a time.
        recurrent = lib.llama_model_is_recurrent(self._model) or lib.llama_model_is_hybrid(self._model)
        self.width = 1 if recurrent else MAX_SEQUENCES
        self.computed_tokens = 0

        self._threads = threads
        self._owned = ExitStack()  # the context
        self._open_context(min(self.context, _FIRST_CONTEXT))
        self._batch = lib.llama_batch_init(_BATCH, 0, 1)
        self._saved: OrderedDict[_Stages, ctypes.Array[ctypes.c_uint8]] = OrderedDict()
        weakref.finalize(self, _free, self._batch, self._owned, self._model).atexit = False

    def chat_template(self) -> str | None:
        source = lib.llama_model_chat_template(self._model, None)
        return source.decode() if source else None

    def special_tokens(self) -> list[str]:
        tokens = range(self.vocabulary_size)
        return [self.name(token) for token in tokens if lib.llama_vocab_get_attr(self.vocab, token) & _SPECIAL]

    def name(self, token: int) -> str:
        return lib.llama_vocab_get_text(self.vocab, token).decode(errors="replace") if token >= 0 else ""

    def is_end(self, token: int) -> bool:
        return lib.llama_vocab_is_eog(self.vocab, token)

    def tokenize(self, text: str) -> Tokens:
        data = text.encode()
        buffer = (lib.llama_token * (len(data) + 8))()
        count = lib.llama_tokenize(self.vocab, data, len(data), buffer, len(buffer), False, True)
        return tuple(buffer[:count])

    def piece(self, token: int, *, control: bool = False) -> bytes:
        """A token's text. A control token has none, unless `control` is set."""
        buffer = ctypes.create_string_buffer(512)
        size = lib.llama_token_to_piece(self.vocab, token, buffer, len(buffer), 0, control)
        return buffer.raw[: max(size, 0)]

    def reserve(self, tokens: int) -> None:
        """Call it before `start`, with all that the sequences will hold."""
        if tokens > self._room:
            self._open_context(self.context)

    def start(self, prompts: Sequence[Tokens], stages: Sequence[Tokens] = ()) -> list[np.ndarray]:
        """Begin afresh with prompt i as sequence i, and return the logits after each.

        The `stages`, end to end, are a strict prefix of every prompt. Each is always evaluated alone, so restoring a
        saved state is bit-identical to computing it, and results do not depend on what was asked earlier.
        """
        lib.llama_memory_clear(self._memory, False)
        if stages:
            self._evaluate_stages(tuple(stages))
            for sequence in range(1, len(prompts)):
                lib.llama_memory_seq_cp(self._memory, 0, sequence, -1, -1)
        logits = self._evaluate_trie(prompts, _length(stages))
        return [logits[sequence] for sequence in range(len(prompts))]

    def read(self, tokens: Tokens) -> list[np.ndarray]:
        """Begin afresh, and return the logits after every token."""
        lib.llama_memory_clear(self._memory, False)
        return self.advance([Step(0, position, token) for position, token in enumerate(tokens)])

    def advance(self, steps: Sequence[Step]) -> list[np.ndarray]:
        """Evaluate tokens, of any sequences, together. Returns the logits that were wanted."""
        logits = []
        for offset in range(0, len(steps), _BATCH):
            logits += self._decode(steps[offset : offset + _BATCH])
        return logits

    def _open_context(self, tokens: int) -> None:
        """The earlier one is kept if this fails."""
        options = lib.llama_context_default_params()
        options.n_ctx = tokens
        options.n_batch = options.n_ubatch = _BATCH
        options.n_seq_max = self.width
        options.kv_unified = True
        options.n_threads = options.n_threads_batch = self._threads
        context = lib.llama_init_from_model(self._model, options)
        if not context:
            raise ModelError(f"Not enough memory for a context of {tokens} tokens. Lower --context.")
        self._owned.close()
        self._owned.callback(lib.llama_free, context)
        self._context = context
        self._memory = lib.llama_get_memory(context)
        self._room = tokens

    def _evaluate_trie(self, prompts: Sequence[Tokens], start: int) -> dict[int, np.ndarray]:
        """Walk the prompts as a trie, a level a batch: evaluate what a branch shares, then copy it to each member."""
        logits: dict[int, np.ndarray] = {}
        level = _branches(prompts, range(len(prompts)), start)
        while level:
            outputs = iter(self.advance([step for branch in level for step in _steps(prompts, branch)]))
            for branch in level:
                first, *others = branch.members
                for other in others:
                    lib.llama_memory_seq_cp(self._memory, first, other, branch.start, branch.end)
                if finished := _finished(prompts, branch):
                    logits.update(dict.fromkeys(finished, next(outputs)))
            level = [twig for branch in level for twig in _branches(prompts, branch.members, branch.end)]
        return logits

    def _evaluate_stages(self, stages: _Stages) -> None:
        """Into sequence 0, from the longest saved state. The states after the first and the last are kept."""
        restored = self._restore(stages)
        for count in range(restored + 1, len(stages) + 1):
            tokens = enumerate(stages[count - 1], start=_length(stages[: count - 1]))
            self.advance([Step(0, position, token, wants_logits=False) for position, token in tokens])
            if count == 1:
                self._save(stages[:1])
        if len(stages) > max(restored, 1):
            if restored > 1:
                del self._saved[stages[:restored]]  # the conversation has outgrown it
            self._save(stages)

    def _restore(self, stages: _Stages) -> int:
        """Load the saved state that covers the most stages, and say how many."""
        for count in range(len(stages), 0, -1):
            state = self._saved.get(stages[:count])
            if state is not None and lib.llama_state_seq_set_data(self._context, state, len(state), 0):
                self._saved.move_to_end(stages[:count])
                return count
        return 0

    def _save(self, stages: _Stages) -> None:
        while sum(map(_length, self._saved)) + _length(stages) > _SAVED_CONTEXTS * self.context:
            self._saved.popitem(last=False)
        state = (ctypes.c_uint8 * lib.llama_state_seq_get_size(self._context, 0))()
        lib.llama_state_seq_get_data(self._context, state, len(state), 0)
        self._saved[stages] = state

    def _decode(self, steps: Sequence[Step]) -> list[np.ndarray]:
        batch = self._batch
        batch.n_tokens = len(steps)
        for i, step in enumerate(steps):
            batch.token[i] = step.token
            batch.pos[i] = step.position
            batch.logits[i] = step.wants_logits
            batch.n_seq_id[i] = 1
            batch.seq_id[i][0] = step.sequence
        if status := lib.llama_decode(self._context, batch):
            raise ModelError(f"llama.cpp could not evaluate a batch (status {status}). Try another --context.")
        self.computed_tokens += len(steps)
        rows = [lib.llama_get_logits_ith(self._context, i) for i, step in enumerate(steps) if step.wants_logits]
        return [np.ctypeslib.as_array(row, (self.vocabulary_size,)).copy() for row in rows]


def shared_length(prompts: Sequence[Tokens]) -> int:
    """Of the prefix that they all have. The first and the last in sorted order differ soonest."""
    first = min(prompts)
    last = max(prompts)
    return next((i for i, token in enumerate(first) if token != last[i]), len(first))


def _length(stages: Sequence[Tokens]) -> int:
    return sum(map(len, stages))


def _branches(prompts: Sequence[Tokens], group: Sequence[int], start: int) -> list[_Branch]:
    """The members of `group` that go on past `start`, by their next token."""
    by_token = defaultdict(list)
    for member in group:
        if len(prompts[member]) > start:
            by_token[prompts[member][start]].append(member)
    return [_Branch(members, start, shared_length([prompts[i] for i in members])) for members in by_token.values()]


def _finished(prompts: Sequence[Tokens], branch: _Branch) -> list[int]:
    return [member for member in branch.members if len(prompts[member]) == branch.end]


def _steps(prompts: Sequence[Tokens], branch: _Branch) -> list[Step]:
    first = branch.members[0]
    wanted = branch.end - 1 if _finished(prompts, branch) else None
    return [Step(first, at, prompts[first][at], at == wanted) for at in range(branch.start, branch.end)]


def _load(path: Path) -> int:
    logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)
    lib.llama_backend_init()
    options = lib.llama_model_default_params()
    options.n_gpu_layers = -1 if lib.llama_supports_gpu_offload() else 0
    if not options.n_gpu_layers:  # the CPU lays the weights out anew, so a mapped file would be in memory twice
        options.load_mode = lib.LLAMA_LOAD_MODE_NONE
    model = lib.llama_model_load_from_file(str(path).encode(), options)
    if not model:
        raise InputError(
            f"{path} is damaged, or not a GGUF model that llama.cpp knows. Delete it and run "
            "`tellapart models pull`, or name another --model."
        )
    return model


def _free(batch: object, context: ExitStack, model: int) -> None:
    lib.llama_batch_free(batch)
    context.close()
    lib.llama_model_free(model)
