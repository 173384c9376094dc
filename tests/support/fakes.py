"""A language model and encoders that load nothing. The encoders go by shared words."""

import re
import zlib

import numpy as np
from tellapart.tools.models.base import Call, Reply
from tellapart.tools.models.encoders import Embedder, Entailer, Reranker
from tellapart.tools.text import STOPWORDS, words

from .script import Script, prompts_behind

_WIDTH = 256


def _content(text):
    return {word.removesuffix("s") for word in words(text) if word not in STOPWORDS}


class FakeModel(Script):
    """It is small, so it goes by points unless the setting `planning` is "tools".

    `seen` holds its requests. `fault`, when set, is asked first; it returns a reply's text, or None.
    `sureness` is the log-odds with which it picks a word, outside the short test.
    """

    name = "fake.gguf"
    context = 8192

    def __init__(self):
        super().__init__()
        self.seen = []
        self.fault = None
        self.sureness = 0.3

    def count_tokens(self, request):
        return sum(len(text.split()) for _, text in _whole_conversation(request))

    def perplexity(self, text):
        return 1.0 + len(set(words(text)))

    def complete(self, requests, on_text=None):
        replies = [self._complete(request) for request in requests]
        if on_text and replies[0].text:
            on_text(replies[0].text)
        return replies

    def _complete(self, request):
        self.seen.append(request)
        said = self.fault(request) if self.fault else None
        if said is None:
            said = self.reply(_whole_conversation(request), request.seed)
        prompt_tokens = self.count_tokens(request)
        if isinstance(said, dict):
            calls = [Call(id=f"c{i}", problem=None, **call) for i, call in enumerate(said["calls"])]
            return Reply("", prompt_tokens, 20, calls=calls)
        return Reply(said, prompt_tokens, len(said.split()), self._logprobs(request, said))

    def _logprobs(self, request, said):
        if said not in request.options:
            return None
        in_test = "point" in prompts_behind(request.messages) and self._finds_same(request.messages[-1][1], "points")
        margin = self.sureness if in_test is None else 4.0
        return {option: 0.0 if option == said else -margin for option in request.options}


def _whole_conversation(request):
    messages = list(request.messages)
    for exchange in request.exchanges:
        messages += [("assistant", exchange["text"]), *(("user", reply) for reply in exchange["replies"])]
    return messages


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
