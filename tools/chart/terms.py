"""The words of a limitation that a reference must account for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from ..acronyms import definitions
from ..checker.language.tokens import Token, tokenize
from ..text import STOPWORDS, keywords

# Claims are full of these words, and a description can disclose the same thing without any of them.
_DRAFTING = frozenset(
    keywords("""according apparatus associated based cause characterized characterised claim corresponding ones device
    first fourth given method operations perform portion response responsive second set step system third use
    whereas""")
)
# These count for little: one drafter receives and provides what another obtains and outputs.
LIGHT = frozenset(
    keywords("""acquire apply arrange attach calculate carry compute connect construct couple create define derive
    determine dispose establish execute form function generate identify indicate input locate make obtain output
    position present produce provide receive represent send serve situate take transmit utilize""")
)
DECIDING = ("not", "only")
_COMPUTER_IMPLEMENTED = re.compile(r"computer[- ]implemented", re.IGNORECASE)


@dataclass(frozen=True)
class Glossary:
    """The acronyms that the claims or the reference spell out. Either form then matches the other."""

    acronyms: Mapping[str, str]

    @classmethod
    def of(cls, *texts: str) -> Self:
        return cls({one.short: one.long for text in reversed(texts) for one in definitions(text)})

    def tokens(self, text: str) -> list[Token]:
        return tokenize(text, self.acronyms)

    def terms(self, text: str) -> list[Token]:
        """The tokens that carry its subject matter."""
        blanked = _COMPUTER_IMPLEMENTED.sub(lambda found: " " * len(found[0]), text)
        return [token for token in self.tokens(blanked) if _is_term(token, blanked)]


def _is_term(token: Token, text: str) -> bool:
    if token.role == "logic":
        return token.key in DECIDING
    written = text[token.start : token.end].lower()
    return token.role == "content" and len(written) > 1 and written not in STOPWORDS and token.key not in _DRAFTING
