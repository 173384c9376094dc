"""Checking a model's citations. Only what was retrieved can be cited, and code picks every quote."""

import re
from collections.abc import Sequence

from ...tools.models.base import Reply
from ...tools.retrieval.explanations import around, telling_sentence, term_asked_about
from ...tools.text import QUOTE_WORDS, keywords, overlap, sentence_spans, sentences, squeeze
from ..schema.records import Citation, Passage

_GIST_WORDS = 50
_FENCE = re.compile(r"</?passage>")
_MARKER = re.compile(r"\s?\[(\d{1,4}(?:\s?[,;]\s?\d{1,4}){0,9})\]")  # such as [1] or [2, 3]
_REFERENCE = re.compile(  # a URL, a DOI, an arXiv id, or "Name et al. 2020"
    r"\s?[(\[]?(?P<id>https?://[^\s)\]]*[^\s)\].,;]|(?:doi:\s?)?\b10\.\d{4,9}/[^\s)\]]*[^\s)\].,;]"
    r"|(?:arxiv:?\s?)?(?<![\d.])\d\d[01]\d\.\d{4,5}(?:v\d+)?\b"
    r"|\b[A-Z][\w-]{1,30} et al\.?,? \(?\d{4})[)\]]?",
    re.IGNORECASE,
)


def verify(answer: str, passages: Sequence[Passage], question: str = "") -> tuple[str, list[Citation], int]:
    """The answer without markers or unbacked references, the citations that hold, and how many did not.

    A citation holds when its passage shares two keywords with the answer. An answer with no valid marker is credited
    to the passage that it echoes, if any.
    """
    unmarked = _MARKER.sub("", _FENCE.sub("", answer))
    text, unbacked = _without_unbacked_references(unmarked, passages)

    numbers = dict.fromkeys(int(n) for group in _MARKER.findall(answer) for n in re.findall(r"\d+", group))
    marked = [passages[n - 1] for n in numbers if 1 <= n <= len(passages)]
    cited = [passage for passage in marked if len(set(keywords(text)) & set(keywords(passage["text"]))) >= 2]
    invented = unbacked + len(numbers) - len(cited)
    cited = cited or _echoed(text, passages, question)
    return text, [cite(passage, question, text) for passage in cited], invented


def whole_sentences(reply: Reply) -> str:
    """Without the last sentence, if it was cut off."""
    spans = sentence_spans(reply.text)
    return reply.text[: spans[-2][1]] if reply.cut_off and len(spans) > 1 else reply.text


def gist(passage: Passage, question: str) -> str:
    """One sentence of the passage, which is as much as a small model makes use of."""
    return telling_sentence(passage["text"], question, _GIST_WORDS)


def cite(passage: Passage, question: str, answer: str = "") -> Citation:
    sentence = max(
        sentences(passage["text"]) or [""], key=lambda sentence: overlap(question, sentence) + overlap(answer, sentence)
    )
    quote = around(term_asked_about(question), sentence, QUOTE_WORDS)
    return Citation(
        paper=passage["paper"], title=passage["title"], url=passage["url"], passage=passage["id"], quote=quote
    )


def _echoed(answer: str, passages: Sequence[Passage], question: str) -> list[Passage]:
    """The nearest passage that has half of the answer's keywords, or all those of an opening such as a full name."""
    opening = answer.partition(",")[0]
    opening_tells = len(set(keywords(opening)) - set(keywords(question))) >= 2
    for passage in sorted(passages, key=lambda passage: -overlap(answer, passage["text"])):
        if overlap(answer, passage["text"]) >= 0.5 or (opening_tells and overlap(opening, passage["text"]) == 1):
            return [passage]
    return []


def _without_unbacked_references(text: str, passages: Sequence[Passage]) -> tuple[str, int]:
    """The text, and how many references were taken out of it because no passage holds them."""
    retrieved = " ".join(f"{passage['paper']} {passage['url']} {passage['text']}" for passage in passages).lower()

    def is_backed(reference: re.Match[str]) -> bool:
        return re.sub(r"^(?:arxiv|doi):?\s?", "", reference["id"].lower()) in retrieved

    unbacked = sum(not is_backed(reference) for reference in _REFERENCE.finditer(text))
    kept = _REFERENCE.sub(lambda reference: reference[0] if is_backed(reference) else "", text)
    return squeeze(kept), unbacked
