"""A language model and encoders that load nothing. The encoders go by shared words."""

import re
import zlib

import numpy as np
from tellapart.tools.models.encoders import Embedder, Entailer, Reranker
from tellapart.tools.models.base import Reply
from tellapart.tools.text import STOPWORDS, words

from .script import Script

_WIDTH = 256


def _content(text):
    return {word.removesuffix("s") for word in words(text) if word not in STOPWORDS}


class FakeModel(Script):
    """`seen` holds its requests. `fault`, when set, is asked first; it returns a reply's text, or None."""

    name = "fake.gguf"
    context = 8192

    def __init__(self):
        super().__init__()
        self.seen = []
        self.fault = None

    def count_tokens(self, messages):
        return sum(len(text.split()) for _, text in messages)

    def perplexity(self, text):
        return 1.0 + len(set(words(text)))

    def complete(self, requests):
        return [self._complete(request) for request in requests]

    def _complete(self, request):
        self.seen.append(request)
        text = self.fault(request) if self.fault else None
        if text is None:
            text = self.reply(request.messages, request.seed)
        return Reply(text, self.count_tokens(request.messages), len(text.split()))


class _Weightless:
    def pull(self):
        pass

    def load(self):
        pass

    def token_spans(self, text):
        return [found.span() for found in re.finditer(r"\w{1,6}|\S", text)]


class FakeEmbedder(_Weightless, Embedder):
    def embed(self, texts):
        vectors = np.full((len(texts), _WIDTH), 0.01, np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in _content(text):
                vector[zlib.crc32(word.encode()) % _WIDTH] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class FakeEntailer(_Weightless, Entailer):
    def infer(self, pairs):
        """A premise entails a hypothesis if it has all of its words."""
        entailed = [_content(hypothesis) <= _content(premise) for premise, hypothesis in pairs]
        return np.array([(6.0, -7.0) if yes else (-6.0, 2.0) for yes in entailed])


class FakeReranker(_Weightless, Reranker):
    def score(self, query, passages):
        return np.array([3.0 * len(_content(query) & _content(passage)) - 4 for passage in passages])
