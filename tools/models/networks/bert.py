"""BERT, which the default embedder and reranker are."""

from pathlib import Path

from torch import Tensor

from .hardware import Hardware
from .layers import Batch, Config, Layer, Weights, through


def is_bert(config: Config) -> bool:
    return (config.model_type, config.hidden_act, config.position_embedding_type) == ("bert", "gelu", "absolute")


class Bert:
    def __init__(self, path: Path, config: Config, hardware: Hardware, *, classifies: bool) -> None:
        weights = Weights(path, "bert.", config, hardware)
        self._words = weights.table("embeddings.word_embeddings")
        self._positions = weights.table("embeddings.position_embeddings")
        self._segments = weights.table("embeddings.token_type_embeddings")
        self._norm = weights.norm("embeddings.LayerNorm")
        self._layers = [Layer(weights, number, config) for number in range(config.num_hidden_layers)]
        self._head = (weights.exact_dense("pooler.dense"), weights.exact_dense("classifier")) if classifies else None

    def __call__(self, batch: Batch) -> Tensor:
        """A classifier's logits, or else every token's last state."""
        length = batch.tokens.shape[1]
        embedded = self._words[batch.tokens] + self._positions[:length] + self._segments[batch.segments]
        states = through(self._layers, self._norm(embedded), batch.is_text, only_first=self._head is not None)
        if self._head is None:
            return states
        pool, classify = self._head
        return classify(pool(states[:, 0]).tanh())
