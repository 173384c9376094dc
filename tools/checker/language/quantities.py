"""Numbers, bounds and ranges with their units, read as intervals.

Numbers have a decimal point, at most 12 digits on either side of it, and perhaps a power of ten. Words are read from
"one" to "nine hundred and ninety-nine". A unit is an SI unit, or one of the common others listed here, perhaps over a
second unit.
"""

import math
import re
from dataclasses import dataclass

from ..types import Finding

_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_NUMBER_WORDS = {
    **dict(zip(f"{_ONES}|{_TEENS}".split("|"), range(1, 20), strict=True)),
    **dict(zip(_TENS.split("|"), range(20, 100, 10), strict=True)),
}
_UNDER_HUNDRED = rf"(?:(?:{_TENS})(?:[\s-](?:{_ONES})\b)?|{_TEENS}|{_ONES})\b"
_SPELLED = rf"(?:{_ONES})[\s-]hundred\b(?:\s(?:and\s)?{_UNDER_HUNDRED}(?![\s-]hundred))?|{_UNDER_HUNDRED}"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,3}(?!\d)|\d{1,12})(?:\.\d{1,12})?|\.\d{1,12}"
_POWER = r"(?:[eE]|\s?[x×]\s?10\^?)(?=[-−+]?\d)([-−+]?\d{1,2})"
_NUMBER = rf"[-−–+]?(?:(?:{_DIGITS})(?:{_POWER})?π?|π)|(?i:{_SPELLED})"

_SYMBOL = r"[kMGT]b|[pnµμumcdkMGT]?(?:mol|Hz|Pa|eV|Wh|Ah|Da|Gy|Sv|Bq|cal|bar|bps|bit|[mgsAKNJWVFΩTLlMBHS])"
_NAME = (
    r"(?:pico|nano|micro|milli|centi|kilo|mega|giga|tera)?"
    r"(?:met(?:er|re)|gram|second|amp(?:ere)?|kelvin|mole|hertz|newton|pascal|joule|watt|volt|farad|ohm|lit(?:er|re)"
    r"|byte|bit)s?"
    r"|(?:angstrom|micron|minute|hour|day|week|month|year|radian|pound|mile)s?|inch(?:es)?|feet|foot"
)
_SIMPLE = rf"(?:{_NAME}|min|hrs?|h|rpm|psi|ppm|atm|[Tt]orr|dBm?|Å|{_SYMBOL})[23²³]?"
_TEMPERATURE = r"(?:[°º]\s?|deg(?:rees?|\.)?\s)?(?:C(?:elsius|entigrade)?|Fahrenheit)|(?:[°º]\s?|degrees?\s)F|[℃℉]"
_PERCENT = r"(?:(?:wt|vol|mol|at|weight|volume)\.?\s?)?(?:%|percent)(?:\sby\s(?:weight|volume))?"
_UNIT = rf"(?:{_TEMPERATURE}|{_PERCENT}|[°º]|degrees?|{_SIMPLE}(?:(?:/|\sper\s){_SIMPLE})?)(?!\w)"

_ROUGHLY = r"(?i:(?:about|approximately|around|substantially)\s+|[~≈]\s?)"
_ABOUT = f"{_ROUGHLY}?"
_MORE = r"(?:more|greater|higher|larger|bigger)"
_LESS = r"(?:less|fewer|lower|smaller)"
_OVER = rf"(?:{_MORE}\s+than|(?:ris(?:es?|ing)\s+)?(?:above|over)|exceed(?:s|ing)?|in\s+excess\s+of)"
_UNDER = rf"(?:{_LESS}\s+than|(?:(?:fall|drop)(?:s|ing|ping)?\s+)?(?:below|beneath|under))"
_NOT = r"(?:not?|never|without)\s+(?:to\s+)?(?:be\s+)?"
_EQUAL_OR = r"(?:equal\s+to|equals|at)\s+or\s+"
_OR_EQUAL = r"\s+or\s+(?:equal\s+to|equals)"
_AT_LEAST = rf"at\s+least|(?<=\ba\s)minimum\s+of|{_NOT}{_UNDER}|{_EQUAL_OR}{_OVER}|{_OVER}{_OR_EQUAL}|≥|>="
_AT_MOST = rf"at\s+most|up\s+to|(?<=\ba\s)maximum\s+of|{_NOT}{_OVER}|{_EQUAL_OR}{_UNDER}|{_UNDER}{_OR_EQUAL}|≤|<="
_BOUND = (
    rf"(?i:(?P<at_least>{_AT_LEAST})|(?P<at_most>{_AT_MOST})|(?P<over>{_OVER}|>)|(?P<under>{_UNDER}|<)"
    r"|(?P<between>between)|exactly)"
)
QUANTITY = re.compile(
    rf"(?:{_BOUND}\s*)?{_ABOUT}(?<![\w.])(?P<first>{_NUMBER})(?:[\s-]?(?P<first_unit>{_UNIT}))?"
    rf"(?:(?:\s+to\s+|\s?[-–~]\s?|(?(between)\s+and\s+|(?!))){_ABOUT}(?P<last>{_NUMBER})"
    rf"(?:[\s-]?(?P<last_unit>{_UNIT}))?)?"
    rf"(?:\s+or\s+(?:(?P<or_more>{_MORE}|above)|(?P<or_less>{_LESS}|below)))?(?!\w)"
)
_MORE_THAN_ONE_THING = re.compile(r"(?i)more\s+than\s+(?:one|1)\s+(?!(?:and|or|but|to|at|in|for|when|is)\b)[a-z]")
_ALIASES = {"°": "degree", "º": "degree", "hrs": "hour", "Torr": "torr", "bps": "bit/s"}


@dataclass(frozen=True)
class Amount:
    value: float
    unit: str = ""


@dataclass(frozen=True)
class Quantity:
    """An interval. A single value has `low` equal to `high`, and a bound lacks one of them."""

    low: Amount | None
    high: Amount | None
    strict: bool = False  # the bound itself is excluded
    basis: str = ""  # what a percentage is of: wt, vol, mol or at

    @property
    def has_unit(self) -> bool:
        return any(end and end.unit for end in (self.low, self.high))


AT_LEAST_ONE = Quantity(Amount(1.0), None)
PLURALITY = Quantity(Amount(2.0), None)


def match_quantity(text: str, start: int) -> re.Match[str] | None:
    """The quantity at `start`. "For 2 hours to 100 °C" is no range, so there it ends at "hours"."""
    found = QUANTITY.match(text, start)
    if not found or not found["first_unit"] or found["last_unit"] in (None, found["first_unit"]):
        return found
    _, first_base = _converted(_amount(found["first"], found["first_unit"]))
    _, last_base = _converted(_amount(found["last"], found["last_unit"]))
    return found if first_base == last_base else QUANTITY.match(text, start, found.end("first_unit"))


def read_quantity(found: re.Match[str]) -> Quantity:
    """The interval that a match of QUANTITY states."""
    written = found["first_unit"] or found["last_unit"] or ""
    first = _amount(found["first"], written)
    basis = _basis(written)
    if found["last"]:
        return Quantity(first, _amount(found["last"], found["last_unit"] or written), basis=basis)
    strict = bool(found["over"] or found["under"])
    if not written and _MORE_THAN_ONE_THING.match(found.string, found.start()):
        return PLURALITY
    if found["at_least"] or found["over"] or found["or_more"]:
        return Quantity(first, None, strict, basis)
    if found["at_most"] or found["under"] or found["or_less"]:
        return Quantity(None, first, strict, basis)
    return Quantity(first, first, basis=basis)


def _amount(number: str, unit: str) -> Amount:
    if re.fullmatch(_SPELLED, number, re.IGNORECASE):
        return Amount(_spelled_value(number), _unit_name(unit))
    digits = re.sub("[−–]", "-", re.sub(_POWER, r"e\1", number)).replace(",", "")
    if digits.endswith("π"):
        factor = digits[:-1] if digits[:-1].strip("+-") else f"{digits[:-1]}1"
        return Amount(float(factor) * math.pi, "radian")
    return Amount(float(digits), _unit_name(unit))


def _spelled_value(number: str) -> float:
    value = 0.0
    for word in re.findall(r"\w+", number.lower()):
        value = value * 100 if word == "hundred" else value + _NUMBER_WORDS.get(word, 0)
    return value


def _unit_name(written: str) -> str:
    """The unit as pint spells it."""
    if re.fullmatch(_TEMPERATURE, written):
        return "degF" if re.search("[F℉]", written) else "degC"
    if re.fullmatch(_PERCENT, written):
        return "percent"
    written = re.sub(r"\b([kMGT])b\b", r"\1bit", written)  # to pint, b is a barn
    return _ALIASES.get(written) or re.sub(r"\sper\s", "/", re.sub(r"([23])", r"**\1", written))


def _basis(written: str) -> str:
    if not re.fullmatch(_PERCENT, written):
        return ""
    named = re.search("wt|vol|mol|at", written.replace("weight", "wt"))
    return named[0] if named else ""


def is_approximate(found: re.Match[str]) -> bool:
    """Whether a match of QUANTITY says "about"."""
    return bool(re.search(_ROUGHLY, found.string[found.start() : found.start("first")]))


def as_count(quantity: Quantity) -> Quantity:
    """What the quantity means if it counts things: more than five of them are at least six."""
    if not quantity.strict or quantity.has_unit:
        return quantity
    low = Amount(math.floor(quantity.low.value) + 1) if quantity.low else None
    high = Amount(math.ceil(quantity.high.value) - 1) if quantity.high else None
    return Quantity(low, high)


def compare_quantities(a: Quantity, b: Quantity) -> Finding | None:
    """Whether the intervals are equal, nested or neither. None if they do not measure the same kind of thing."""
    a_low, a_high, a_dimension = _in_base_units(a)
    b_low, b_high, b_dimension = _in_base_units(b)
    if a_dimension != b_dimension:
        return None
    if a.basis and b.basis and a.basis != b.basis:
        return "differs"
    if (a_low, a_high) == (b_low, b_high):
        return "same"
    if b_low <= a_low and a_high <= b_high:
        return "a_narrower"
    return "b_narrower" if a_low <= b_low and b_high <= a_high else "differs"


def _in_base_units(quantity: Quantity) -> tuple[float, float, str]:
    low, low_unit = _converted(quantity.low) if quantity.low else (-math.inf, "")
    high, high_unit = _converted(quantity.high) if quantity.high else (math.inf, "")
    if quantity.strict:
        low = math.nextafter(low, math.inf) if quantity.low else low
        high = math.nextafter(high, -math.inf) if quantity.high else high
    return min(low, high), max(low, high), low_unit or high_unit


def _converted(amount: Amount) -> tuple[float, str]:
    if not amount.unit:
        return amount.value, ""
    from .units import in_base_units  # pint is slow to import, and most pairs never need it

    return in_base_units(amount.value, amount.unit)
