"""A text as tokens whose keys are equal wherever drafters' words mean the same.

Articles, reference numerals and list labels give no token. Signs, symbols and the case of formulas are kept.
Words that share a key, yet may differ in meaning, as "higher" and "larger" do, have different senses.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...acronyms import definitions, singular
from ...text import Span, stem
from .claims import CLAIM_NUMBER
from .quantities import AT_LEAST_ONE, PLURALITY, Amount, Quantity, is_approximate, match_quantity, read_quantity

Role = Literal["content", "grammar", "logic", "quantity", "symbol"]
Sense = Literal["", "height", "size", "number", "approximate", "capable"]


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    key: str
    role: Role
    quantity: Quantity | None = None
    sense: Sense = ""


# The words that carry a claim's logic, by the key that they share. The first pattern that matches wins.
_LOGIC = {
    "markush": r"(?:selected|chosen) from(?: (?:the|a) group (?:consisting of|comprising|of))?",
    "any-of": r"(?:at least one|one or more|one or both|any one|any|either) of|either",
    "one-of": r"one of",
    "each": r"each and every(?: one)?(?: of)?|(?:each|every)(?: one)?(?: of)?|(?:all|both)(?: of)?",
    "essentially": r"consist(?:ing|s)? essentially of",
    "closed": r"consist(?:ing|s)?(?: only| solely)? of",
    "or": r"and/or|or",
    "not": r"not|no|non|never|without|cannot|fail(?:s|ing|ed)? to|free (?:of|from)|devoid of|in the absence of",
    "only": r"only|solely|exclusively",
    "most": r"highest|greatest|largest|maximum|maximal",
    "least": r"lowest|smallest|minimum|minimal",
    "less": r"exceeded by|(?:fall|drop)(?:s|ing|ping)? below|less|lower(?! (?:an?|the)\b)|fewer|smaller|below|beneath",
    "more": r"ris(?:es?|ing) above|more|greater|higher|larger|above|exceed(?:s|ing)?|in excess of",
    "before": r"before|prior to|(?:and )?thereafter|followed by",
    "after": r"after|subsequent to",
}
# What a comparison is of, where its word says so. "Greater" and "less than" fit any scale.
_SCALES: dict[Sense, re.Pattern[str]] = {
    "height": re.compile(r"(?i)above|below|beneath|high|low"),
    "size": re.compile(r"(?i)large|small"),
    "number": re.compile(r"(?i)fewer|more\b(?!\s+than)"),
}
# Turns of phrase that limit nothing.
_FILLER = (
    r"an?|the|said|(?:configured|adapted|arranged|operable|operative|programmed|designed) (?:to|for)"
    r"|(?:at least in part|(?:(?<=based\s)|(?<=based,\s))at least part(?:ial)?ly)(?=,? (?:up)?on)|(?:the )?steps of"
    r"|further(?= compris| includ)|respective(?:ly)?"
)
_GRAMMAR = frozenset(
    """also am and are as at be been being by can comprise comprised comprises comprising contain containing contains
    did do does for from had has have having herein in include included includes including into is it its may of on
    onto s such than that their them then there thereby therein thereof thereon thereto these they this those to upon
    via was were where whereby wherein which who whose will with""".split()  # noqa: SIM905
)
_SAME_GRAMMAR = {"upon": "on", "into": "to", "onto": "on"}
_UNSTEMMED = {"silicone": "silicone", "silicones": "silicone"}  # the stemmer would make it silicon
_SYMBOL_KEYS = {">": "more", "<": "less"}


def _phrases(pattern: str) -> str:
    return "(?i:" + pattern.replace(" ", r"\s+") + r")(?!\w)"


_LOGIC_WORDS = re.compile("|".join(f"({_phrases(pattern)})" for pattern in _LOGIC.values()))
_SKIPPED = re.compile(rf"{_phrases(_FILLER)}|\((?:[a-z]|[ivx]{{1,4}})\)|(?<=\s)[a-z]\)(?=\s)")
_PLURAL = re.compile(_phrases(r"plurality(?: of)?|multiple|multiplicity of"))
_NUMERAL = re.compile(r"\(\s*[A-Z]?\d{1,4}[a-z′']?(?:\s*[,;-]\s*[A-Z]?\d{1,4}[a-z′']?){0,9}\s*\)")
_LABEL = re.compile(r"(?i)\((\d{1,3}[a-z]?|[a-z]|[ivx]{1,4})\)")
_CITES_A_FORMULA = re.compile(r"(?i)\b(?:formula[es]?|equations?|expressions?|inequality)\s*$")
_CITES_A_STEP = re.compile(r"(?i)\bstep\s*$")
_CITED_WITHIN = 16  # characters
_LETTER_NAME = re.compile(r"(?<=[a-z] )A\b")  # as in "vitamin A", where it is no article
_CRYSTAL_PLANE = re.compile(
    r"(?:(?<=[A-Za-z])|(?<=\bthe )|(?<=\ba ))\([0-4]{3,4}\)"
    r"|\([0-4]{3,4}\)(?=[\s-]+(?:crystal|plane|face|orient|direction|surface|substrate|wafer|silicon))"
)
_WORD = re.compile(r"[^\W_]+")
_SYMBOL = re.compile(r"[<>≤≥=≠+±×÷*^√∑∫−]|(?<=[A-Z0-9])-(?=[\s,.;])|(?<=\s)-(?=\s\w{1,2}\b)")
_START = re.compile(r"\S")
_LIST_END = re.compile(r"[;:]|\.\s")
_LIST_TOKENS = {"markush": 40, "any-of": 12, "one-of": 6, "each": 6}  # how far each opener's conjunction may be


def tokenize(text: str, acronyms: Mapping[str, str]) -> list[Token]:
    """An acronym in `acronyms` gives the tokens of its long form, each with the acronym's own span."""
    brackets = dict(definition.brackets for definition in definitions(text))
    number = CLAIM_NUMBER.match(text)
    tokens = []
    for token in _scan(text, number.end() if number else 0, brackets):
        long = acronyms.get(token.key)
        parts = _scan(long, 0, {}) if long else [token]
        tokens += [replace(part, start=token.start, end=token.end) for part in parts]
    return _resolve_lists(text, tokens)


def are_on_two_scales(tokens: Sequence[Token]) -> bool:
    """Whether they compare unlike things, as "above" and "larger" may."""
    return len({token.sense for token in tokens if token.sense in _SCALES}) > 1


def _scan(text: str, position: int, skipped: Mapping[int, int]) -> Iterator[Token]:
    shouting = text.isupper()
    while start := _START.search(text, position):
        if start.start() in skipped:
            position = skipped[start.start()]
            continue
        token, position = _read(text, start.start(), shouting)
        if token:
            yield token


def _read(text: str, start: int, shouting: bool) -> tuple[Token | None, int]:
    """The token at `start`, if anything that matters starts there, and where to read on."""
    if found := _CRYSTAL_PLANE.match(text, start):
        return Token(start, found.end(), found[0], "symbol"), found.end()
    if (found := _LABEL.match(text, start)) and _is_cited(text, found):
        return Token(start, found.end(), found[1].lower(), "content"), found.end()
    if found := _LETTER_NAME.match(text, start):
        return Token(start, found.end(), "a", "content"), found.end()
    if found := _NUMERAL.match(text, start) or _SKIPPED.match(text, start):
        return None, found.end()
    logic = _LOGIC_WORDS.match(text, start)
    counted = match_quantity(text, start)
    if counted and not (logic and logic.end() >= counted.end()):
        sense = "approximate" if is_approximate(counted) else ""
        return _quantity_token(counted.span(), read_quantity(counted), sense), counted.end()
    if logic:
        return _logic_token(logic), logic.end()
    if found := _PLURAL.match(text, start):
        return _quantity_token(found.span(), PLURALITY), found.end()
    if found := _WORD.match(text, start):
        return _word_token(found.span(), found[0].lower() if shouting else found[0]), found.end()
    if found := _SYMBOL.match(text, start):
        key = _SYMBOL_KEYS.get(found[0])
        return Token(start, found.end(), key or found[0].replace("−", "-"), "logic" if key else "symbol"), found.end()
    return None, start + 1


def _is_cited(text: str, label: re.Match[str]) -> bool:
    """Whether the label says which formula or step is meant. A step's number is only a reference numeral."""
    before = text[max(label.start() - _CITED_WITHIN, 0) : label.start()]
    return bool(_CITES_A_FORMULA.search(before) or (label[1].isalpha() and _CITES_A_STEP.search(before)))


def _logic_token(found: re.Match[str]) -> Token:
    key = list(_LOGIC)[(found.lastindex or 1) - 1]
    token = Token(*found.span(), key, "logic")
    if key in ("more", "less", "most", "least"):
        for scale, words in _SCALES.items():
            if words.match(found.string, found.start()):
                return replace(token, sense=scale)
    return token


def _quantity_token(span: Span, quantity: Quantity, sense: Sense = "") -> Token:
    return Token(*span, repr(quantity), "quantity", quantity, sense)


def _word_token(span: Span, word: str) -> Token:
    if any(letter.isupper() for letter in word[1:]):
        return Token(*span, singular(word), "content")
    lower = word.lower()
    if lower in _GRAMMAR:
        return Token(*span, _SAME_GRAMMAR.get(lower, lower), "grammar")
    sense = "capable" if lower.endswith(("able", "ably")) else ""  # "removable" has the stem of "removed"
    return Token(*span, _UNSTEMMED.get(lower) or stem(lower), "content", sense=sense)


def _resolve_lists(text: str, tokens: Sequence[Token]) -> list[Token]:
    """ "At least one of A and B" becomes "A or B", and "both A and B" becomes "A and B"."""
    resolved = list(tokens)
    spent = set()
    for i, opener in enumerate(tokens):
        if opener.role != "logic" or opener.key not in _LIST_TOKENS:
            continue
        joint = _conjunction(text, tokens, i)
        if joint is not None:
            if opener.key != "one-of":  # which may mean only one
                spent.add(i)
            if opener.key != "each":
                resolved[joint] = replace(tokens[joint], key="or", role="logic")
        elif opener.key == "any-of":
            resolved[i] = _quantity_token((opener.start, opener.end), AT_LEAST_ONE)
        elif opener.key == "one-of":
            resolved[i] = _quantity_token((opener.start, opener.end), Quantity(Amount(1.0), Amount(1.0)))
    return [token for i, token in enumerate(resolved) if i not in spent]


def _conjunction(text: str, tokens: Sequence[Token], opener: int) -> int | None:
    """Where the list that starts at `opener` has its "and" or "or", if it is a list."""
    if tokens[opener].key == "each" and not re.match(
        r"(?i)both|\w+\s+of", text[tokens[opener].start : tokens[opener].end]
    ):
        return None
    for i in range(opener + 1, min(opener + _LIST_TOKENS[tokens[opener].key], len(tokens))):
        if tokens[i].quantity == PLURALITY or _LIST_END.search(text, tokens[opener + 1].start, tokens[i].start):
            return None
        if tokens[i].key in ("and", "or"):
            return i
    return None
