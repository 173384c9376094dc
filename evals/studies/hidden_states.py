"""A language model's hidden states, through transformers."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...tools.models.base import Message
from ...tools.models.encoders import loading
from ...tools.storage.cache import Cache, RunCache

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

_LARGE_BYTES = 4e9  # larger weights stay in their own precision, as float32 would double the memory


@dataclass(frozen=True)
class HiddenStates:
    repo: str
    threads: int | None
    offline: bool

    def cached(self, messages: Sequence[Message], cache: Cache) -> tuple[np.ndarray, bool]:
        """The last token's state at each layer, and whether "yes" is a likelier first word than "no"."""
        packed, layers, says_yes = RunCache(cache, "studies").get(
            "hidden", [self.repo, messages], lambda: self._read(messages)
        )
        return np.frombuffer(base64.b64decode(packed), "<f4").reshape(layers, -1), says_yes

    @cached_property
    def _loaded(self) -> tuple["PreTrainedTokenizerBase", "PreTrainedModel"]:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        from ...tools.models.networks.hardware import best_hardware

        with loading(self.repo, self.threads, self.offline) as folder:
            size = sum(path.stat().st_size for path in folder.glob("*.safetensors"))
            model = AutoModelForCausalLM.from_pretrained(folder, dtype="auto" if size > _LARGE_BYTES else "float32")
            model.eval().to(best_hardware().device)  # pyright: ignore[reportArgumentType]
            return AutoTokenizer.from_pretrained(folder), model

    def _read(self, messages: Sequence[Message]) -> tuple[str, int, bool]:
        import torch

        tokenizer, model = self._loaded
        turns = [{"role": role, "content": text} for role, text in messages]
        prompt = tokenizer.apply_chat_template(turns, add_generation_prompt=True, enable_thinking=False)
        with torch.inference_mode():
            output = model(torch.tensor([prompt], device=model.device), output_hidden_states=True, logits_to_keep=1)
        states = torch.stack([layer[0, -1] for layer in output.hidden_states]).float().cpu().numpy().astype("<f4")

        def log_weight(*spellings: str) -> float:
            tokens = [tokenizer.encode(word, add_special_tokens=False)[0] for word in spellings]
            return float(output.logits[0, -1, tokens].logsumexp(0))

        says_yes = log_weight("yes", "Yes") > log_weight("no", "No")
        return base64.b64encode(states.tobytes()).decode(), len(states), says_yes
