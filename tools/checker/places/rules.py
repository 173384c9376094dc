"""What code can tell about one change: quantities, transitions, negation, alternatives and added limitations."""

import re
from collections import Counter
from collections.abc import Callable

from ...text import keywords
from ..language.document import Document, Documents, is_recast
from ..language.quantities import AT_LEAST_ONE, PLURALITY, Quantity, as_count, compare_quantities
from ..language.tokens import are_on_two_scales
from ..types import NARROWER, OTHER, SIDES, Finding, Side
from .arrangement import PREPOSITIONS
from .place import Opinion, Part, content_keys

Parts = dict[Side, Part]
Rule = Callable[[Parts], Opinion | None]

LIMITATION_WORDS = 4  # an addition with this many content words is a limitation of its own
_OPPOSITES = ({"more", "less"}, {"most", "least"}, {"before", "after"})
_CLOSEDNESS = {"essentially": 1, "closed": 2}
_DIRECTIONS = {"to", "from"}
_MAY_BE_CLOSED = frozenset({*keywords("made composed formed constituted"), "only"})
_INTERCHANGEABLE = ({"to", "for"}, {"by", "via"}, {"with", "via"})  # "to measure" is "for measuring"
_OPTIONAL = {"may", "can"}


def judge_change(documents: Documents, parts: Parts, surplus: dict[Side, Counter[str]]) -> Opinion | None:
    """`surplus` has the content words that each part has and the other lacks. None if nothing differs but grammar."""
    is_bare = not any(surplus.values())
    rules = (_transition, _symbol, _quantity, _opposite, *(_BARE_RULES if is_bare else (_member_of_list,)))
    found = [opinion for rule in rules if (opinion := rule(parts))]
    if differing := [opinion for opinion in found if opinion.finding != "same"]:
        return differing[0]
    if is_bare:
        if found:
            return _sense(parts) or _preposition(parts) or found[0]
        return _voice(documents, parts) or _bare_change(parts) or _small_words(documents, parts)
    if all(surplus.values()):
        return Opinion("preamble" if _in_preamble(documents, parts) else "wording", "differs")
    return _addition(documents, parts, surplus)


def _count(parts: Parts, key: str) -> dict[Side, int]:
    return {side: part.keys.count(key) for side, part in parts.items()}


def _greater(values: dict[Side, int]) -> Side | None:
    return None if values["a"] == values["b"] else max(SIDES, key=values.__getitem__)


def _transition(parts: Parts) -> Opinion | None:
    """ "Consisting of" shuts out what "comprising" allows."""
    closed = _greater({side: max((_CLOSEDNESS.get(key, 0) for key in parts[side].keys), default=0) for side in SIDES})
    if closed and len(parts[closed].content) <= len(parts[OTHER[closed]].content) + 1:
        return Opinion("transition", NARROWER[closed], sure=_MAY_BE_CLOSED.isdisjoint(parts[OTHER[closed]].keys))
    return None


def _symbol(parts: Parts) -> Opinion | None:
    """Signs, crystal planes, and formulas that differ only in their case, as CO and Co do."""
    a_symbols, b_symbols = ([token.key for token in parts[side].tokens if token.role == "symbol"] for side in SIDES)
    a_words, b_words = (" ".join(parts[side].content) for side in SIDES)
    is_recased = a_words != b_words and a_words.lower() == b_words.lower() and len(a_words) <= 2
    if is_recased or (a_symbols != b_symbols and a_words == b_words):
        a_count, b_count = (len(_quantities(parts[side])) for side in SIDES)
        is_notation = a_count != b_count and min(a_count, b_count) > 0  # "5 ± 1" may be "4 to 6"
        return Opinion("symbol", "differs", sure=not is_notation)
    return None


def _quantities(part: Part) -> list[Quantity]:
    return [token.quantity for token in part.tokens if token.quantity]


def _quantity(parts: Parts) -> Opinion | None:
    a_quantities, b_quantities = (_quantities(parts[side]) for side in SIDES)
    if Counter(a_quantities) == Counter(b_quantities) or len(a_quantities) != len(b_quantities):
        return None
    if abs(len(parts["a"].content) - len(parts["b"].content)) >= LIMITATION_WORDS:
        return None
    findings: set[Finding | None] = {compare_quantities(*pair) for pair in zip(a_quantities, b_quantities, strict=True)}
    findings.discard("same")
    if not findings:
        return Opinion("quantity", "same", sure=True)
    finding = findings.pop() if len(findings) == 1 else "differs"
    # Where the words differ too, a unit or a bound that is not known here may make up for it.
    same_words = _wording(parts["a"]) == _wording(parts["b"])
    may_agree = any(map(_may_agree, a_quantities, b_quantities))
    return Opinion("quantity", finding or "differs", sure=same_words and not may_agree)


def _wording(part: Part) -> list[str]:
    return [token.key for token in part.tokens if token.role in ("content", "logic")]


def _may_agree(a: Quantity, b: Quantity) -> bool:
    """As 0.5 and 50% may, or "more than five" and "at least six"."""
    return a.has_unit != b.has_unit or (a != b and as_count(a) == as_count(b))


def _opposite(parts: Parts) -> Opinion | None:
    a_keys, b_keys = (set(parts[side].keys) for side in SIDES)
    for pair in _OPPOSITES:
        if len(a_keys & pair) == len(b_keys & pair) == 1 and a_keys & pair != b_keys & pair:
            is_plain = parts["a"].content == parts["b"].content and ("not" in a_keys) == ("not" in b_keys)
            return Opinion("order" if "before" in pair else "comparison", "differs", sure=is_plain)
    return None


def _negation(parts: Parts) -> Opinion | None:
    count = _count(parts, "not")
    if (count["a"] - count["b"]) % 2 == 0:
        return None
    has_other_list = _greater(_count(parts, "or")) is not None  # "no pin or bolt" is "no pin and no bolt"
    return Opinion("negation", "differs", sure=not has_other_list)


def _conjunction(parts: Parts) -> Opinion | None:
    """Whichever says "and" where the other says "or" asks for more."""
    either = _greater(_count(parts, "or"))
    if either and _greater(_count(parts, "and")) == OTHER[either]:
        return Opinion("alternatives", NARROWER[OTHER[either]], sure=True)
    return None


def _quantifier(parts: Parts) -> Opinion | None:
    """ "Each" asks for more than "at least one", and "a plurality" for more than "a"."""
    if parts["a"].content != parts["b"].content:
        return None
    every = _greater(_count(parts, "each"))
    if every and AT_LEAST_ONE in _quantities(parts[OTHER[every]]):
        return Opinion("quantifier", NARROWER[every], sure=True)
    if side := _greater({side: len(set(_quantities(parts[side])) - {AT_LEAST_ONE}) for side in SIDES}):
        return Opinion("quantifier" if PLURALITY in _quantities(parts[side]) else "quantity", NARROWER[side])
    side = every or _greater(_count(parts, "only"))
    return Opinion("quantifier", NARROWER[side]) if side else None


def _direction(parts: Parts) -> Opinion | None:
    a_keys, b_keys = (parts[side].keys for side in SIDES)
    if len(a_keys) == len(b_keys) == 1 and {*a_keys, *b_keys} == _DIRECTIONS:
        return Opinion("roles", "differs", sure=True)
    return None


_BARE_RULES: tuple[Rule, ...] = (_negation, _conjunction, _direction, _quantifier)


def _member_of_list(parts: Parts) -> Opinion | None:
    """One text lists alternatives, and the other has only some of them."""
    listing = _greater(_count(parts, "or"))
    if listing is None:
        return None
    listed = parts[listing]
    chosen = parts[OTHER[listing]]
    is_extension = "or" in (listed.keys[0], listed.keys[-1])
    if set(chosen.content) < set(listed.content) and (chosen.content or is_extension):
        return Opinion("alternatives", NARROWER[OTHER[listing]], sure=len(chosen.content) < LIMITATION_WORDS)
    return None


def _voice(documents: Documents, parts: Parts) -> Opinion | None:
    """ "X supports Y" against "X is supported by Y": the verb has turned, and the words around it have not."""
    passive = _greater(_count(parts, "by"))
    if passive is None or not parts["a"].content or parts["a"].content != parts["b"].content:
        return None
    before = {side: documents[side].text[parts[side].context[0] : parts[side].words[1]] for side in SIDES}
    is_turned = re.search(r"ed by$", before[passive]) and not re.search(r"ed\b\W*\w*$", before[OTHER[passive]])
    return Opinion("roles", "differs", sure=True) if is_turned else None


def _bare_change(parts: Parts) -> Opinion | None:
    """The parts have the same content words."""
    if parts["a"].content != parts["b"].content:
        return Opinion("arrangement", "differs")
    a_logic, b_logic = ({token.key for token in parts[side].tokens if token.role == "logic"} for side in SIDES)
    if (a_logic ^ b_logic) - {"or"}:
        return Opinion("wording", "differs")
    a_wording, b_wording = (_wording(parts[side]) for side in SIDES)
    has_moved = a_wording != b_wording and Counter(a_wording) == Counter(b_wording)  # a "not" or an "or" has
    return Opinion("arrangement", "differs") if has_moved else None


def _small_words(documents: Documents, parts: Parts) -> Opinion | None:
    """Grammar and shades of meaning that can change a claim's scope. Code is sure of none of them."""
    if is_recast(*documents.values()) and any(documents[side].names_carrier(parts[side].words) for side in SIDES):
        return None
    are_claims = all(document.claim for document in documents.values())
    return _sense(parts) or _preposition(parts) or (_requirement(parts) if are_claims else None)


def _sense(parts: Parts) -> Opinion | None:
    """ "About 5 mm" against "5 mm", "removable" against "removed", or "lower" against "smaller"."""
    a_senses, b_senses = ({token.sense for token in parts[side].tokens} for side in SIDES)
    unshared = a_senses ^ b_senses
    if "approximate" in unshared:
        return Opinion("quantity", NARROWER["b" if "approximate" in a_senses else "a"])
    if "capable" in unshared or (unshared and are_on_two_scales([*parts["a"].tokens, *parts["b"].tokens])):
        return Opinion("wording", "differs")
    return None


def _preposition(parts: Parts) -> Opinion | None:
    """A preposition stands for another, as in "on the tube" and "in the tube", or for a conjunction."""
    swapped = {*parts["a"].keys, *parts["b"].keys}
    if len(parts["a"].keys) == len(parts["b"].keys) == 1 and swapped & PREPOSITIONS and swapped & {"and", "or"}:
        return Opinion("wording", "differs")
    a_keys, b_keys = ([key for key in parts[side].keys if key in PREPOSITIONS] for side in SIDES)
    if not a_keys or not b_keys or a_keys == b_keys or {*a_keys, *b_keys} in _INTERCHANGEABLE:
        return None
    return Opinion("wording", "differs")


def _requirement(parts: Parts) -> Opinion | None:
    """ "Is sealed" asks for more than "may be sealed", and "and then" for more than "and"."""
    if optional := _greater({side: len(_OPTIONAL.intersection(parts[side].keys)) for side in SIDES}):
        return Opinion("wording", NARROWER[OTHER[optional]])
    ordered = _greater(_count(parts, "then"))
    return Opinion("order", NARROWER[ordered]) if ordered else None


def _addition(documents: Documents, parts: Parts, surplus: dict[Side, Counter[str]]) -> Opinion:
    side = max(SIDES, key=lambda side: surplus[side].total())
    if _in_preamble(documents, parts):
        return Opinion("preamble", NARROWER[side])
    if surplus[side].total() < LIMITATION_WORDS and not _is_whole_limitation(documents[side], parts[side]):
        return Opinion("addition", NARROWER[side])
    are_like_claims = all(document.claim for document in documents.values()) and not is_recast(*documents.values())
    return Opinion("unmatched", NARROWER[side], sure=are_like_claims and len(surplus[side]) >= LIMITATION_WORDS)


def _is_whole_limitation(document: Document, part: Part) -> bool:
    """However short. The processor or medium that carries a method's steps is none."""
    element = content_keys(document.tokens_by_element[part.element])
    is_whole = len(element) > 1 and set(element) <= set(part.content)
    return document.claim is not None and is_whole and not document.recites_carrier(part.element)


def _in_preamble(documents: Documents, parts: Parts) -> bool:
    return all(documents[side].in_preamble(token) for side in SIDES for token in parts[side].tokens)
