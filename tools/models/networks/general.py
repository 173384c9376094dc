"""Any encoder that transformers can run."""

from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from .hardware import Hardware
from .layers import Batch


class General:
    """`adapter` is a folder of weights for the `adapters` library."""

    def __init__(self, folder: Path, hardware: Hardware, *, classifies: bool, adapter: Path | None = None) -> None:
        transformers.logging.set_verbosity_error()
        kind = AutoModelForSequenceClassification if classifies else AutoModel
        model = kind.from_pretrained(folder, dtype="float32")
        if adapter:
            import adapters

            adapters.init(model)
            model.load_adapter(str(adapter), load_as="proximity", set_active=True)
        wrapper = AutoTokenizer.from_pretrained(folder)
        self.tokenizer: Tokenizer = wrapper.backend_tokenizer
        self.padding: int = wrapper.pad_token_id or 0
        self._takes_segments = "token_type_ids" in wrapper.model_input_names
        self._model = model.eval().to(hardware.device)
        self._hardware = hardware
        self._classifies = classifies

    def __call__(self, batch: Batch) -> Tensor:
        """A classifier's logits, or else every token's last state."""
        inputs = {"input_ids": batch.tokens, "attention_mask": batch.is_text.long()}
        if self._takes_segments:
            inputs["token_type_ids"] = batch.segments
        precision = self._hardware.precision
        with torch.autocast(self._hardware.device, precision, enabled=precision != torch.float32):
            output = self._model(**inputs)
        return output.logits if self._classifies else output.last_hidden_state
