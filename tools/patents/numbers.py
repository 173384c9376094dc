"""Patent numbers in their many spellings."""

import re
from dataclasses import dataclass

MAX_LENGTH = 60

# The offices that put letters before the digits, as in US RE45678, BR PI1006593, TW M341273 and IT MI20121234.
_OFFICES_WITH_SERIES = """AP AR AT AU BE BR CH CN CO CU DE DK DO EC ES FI GB GE HR HU IE IN IT JP KR LT LU MD ME MX MY
NL NO PH PL PT RO RS RU SE SG SM TN TR TW UA US YU"""
_US_SERIES = re.compile(r"(?:RE|PP|[DHTX])\d")
_NUMBER = re.compile(
    r"(?P<office>[A-Z]{2})(?P<series>[A-Z]{0,3})"
    r"(?P<digits>(?<=IN)\d{4}[A-Z]{2,5}\d{1,6}|\d{1,14})"  # India names the branch office after the year
    r"(?P<check>(?<=\d{9})[A-Z](?=[A-Z]))?"  # Singapore's check letter
    r"(?P<kind>[A-Z]\d?)?",
    re.ASCII,
)
_LINK = re.compile(r"https?://(?:patents|www)\.google\.com/patents?/(\w+)\S*")
_WORDS = re.compile(r"\bPAT(?:ENT)?\b\.?|\bPUB(?:LICATION)?\b\.?|\bAPP(?:L|LICATION)?\b\.?|\bNO\b\.|(?<= )NO\b|#")
_WITH_DATE = re.compile(r"(.*\d{3}.*?)[ _(-]+(?:1[89]|20)\d\d-?(?:0[1-9]|1[0-2])-?[0-3]\d\)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_CHECK_DIGIT = re.compile(r"^(BR.*\d{6})-\d(?!\d)")
_YEAR_AND_SERIAL = re.compile(r"(WO|US|JP[SHR]?)\W{0,2}(\d{1,4}) ?[/-] ?(\d{1,7})(?![\d/,-]*\d)")
_PUNCTUATION = re.compile(r"[\s,./()'_-]")
_SERIAL_DIGITS = {"WO": 6, "US": 7, "JP": 6}

# Utility models whose number already tells them from patents.
_EVIDENT_UTILITY_MODEL = re.compile(
    r"CN2\d+|DE2[09]\d{6}|DE2[01]\d{10}|KR20\d{7}|BR(?:MU|2[01])\d+|TWM\d+|(?:US|SG)\w+"
)


@dataclass(frozen=True)
class Number:
    """`id` is the one spelling that we use. `kind` is the code after the digits, such as A1, if there was one."""

    id: str
    kind: str

    @property
    def is_application(self) -> bool:
        """Whether it surely names a publication that comes before the grant. A US "A" of before 2001 is a grant."""
        if self.id.startswith("US"):
            return bool(re.fullmatch(r"US20\d{9}", self.id))
        return self.id.startswith("WO") or self.kind in ("A", "A1", "A2", "U", "U1")


def patent_id(text: str) -> str | None:
    """The one spelling that we use, such as US9833479, or None if `text` is no patent number."""
    number = read_number(text)
    return number.id if number else None


def read_number(text: str, office: str = "US") -> Number | None:
    """A number that names no office is one of `office`.

    The kind code is dropped, so the A and B publications of a European patent are one. Where an office gives one
    number to different inventions, as Japan does to a patent and a utility model, a letter is kept to tell them apart.
    """
    text = text.strip()
    if link := _LINK.fullmatch(text):
        text = link[1]
    if len(text) > MAX_LENGTH or _ISO_DATE.fullmatch(text):
        return None
    spelled = _PUNCTUATION.sub("", _padded(_tidied(text)))
    is_bare = spelled[:1].isdecimal() or _US_SERIES.match(spelled) or spelled[1:2].isdecimal()
    found = _NUMBER.fullmatch(office + spelled if is_bare else spelled)
    if not found or not _is_plausible(found, has_office=not is_bare):
        return None
    return _canonical(found["office"], found["series"], found["digits"], found["kind"] or "")


def format_1_ids(text: str) -> list[str]:
    """The spellings under which the first format of the store may have kept a number."""
    if link := _LINK.fullmatch(text.strip()):
        text = link[1]
    spelled = re.sub(r"(?<=\d)[A-Z]\d?$", "", _PUNCTUATION.sub("", _tidied(text)))
    spellings = [spelled, re.sub(r"^([A-Z]+)0+", r"\1", spelled)]
    if world := re.fullmatch(r"WO(?:19|20)(\d\d)(\d{6})", patent_id(text) or ""):
        year, serial = world.groups()
        spellings += [world[0], f"WO{year}{serial}", f"WO{year}{serial.removeprefix('0')}"]
    return spellings


def _tidied(text: str) -> str:
    """In capitals, without words, a date, a check digit or the ".0" that a spreadsheet adds."""
    text = re.sub(r"[\u2010-\u2015]", "-", " ".join(text.upper().split())).removesuffix(".0")
    text = _WORDS.sub("", text.replace("U.S.", "US ")).strip()
    if dated := _WITH_DATE.fullmatch(text):
        text = dated[1]
    return _CHECK_DIGIT.sub(r"\1", text)


def _padded(text: str) -> str:
    """A serial number after a year gets its leading zeros back: WO 94/3095 and JP H5-12345 are written short."""
    found = _YEAR_AND_SERIAL.match(re.sub(r"^JP\W", "JP", text))
    if not found:
        return text
    prefix, year, serial = found.groups()
    rest = found.string[found.end() :]
    if prefix not in _SERIAL_DIGITS:
        return f"{prefix}{year.zfill(2)}{serial}{rest}"
    if len(year) == 4 or (prefix == "WO" and len(year) == 2):
        return f"{prefix}{year}{serial.zfill(_SERIAL_DIGITS[prefix])}{rest}"
    return text


def _is_plausible(found: re.Match[str], *, has_office: bool) -> bool:
    """Short words and numbers, such as "42" and "Table 12", are not patents."""
    office, series, digits = found.group("office", "series", "digits")
    is_spelled_in_full = has_office and found["kind"] and not series  # as in AP-12-A
    shortest = 3 if has_office else 5
    if not digits.strip("0") or (len(digits) < shortest and not is_spelled_in_full):
        return False
    if has_office:
        return len(series) < 2 or office in _OFFICES_WITH_SERIES.split()
    return office != "US" or series in ("", "RE", "PP", "D", "H", "S", "T", "X")


def _canonical(office: str, series: str, digits: str, kind: str) -> Number:
    is_utility_model = kind.startswith(("U", "Y"))
    is_japanese_era = office == "JP" and series in ("S", "H", "R")
    if office == "WO":
        digits = _world_digits(digits)
    elif is_japanese_era:
        digits = digits[:2] + digits[2:].lstrip("0")
    elif office == "KR" and len(digits) == 13 and digits[:2] in ("10", "20"):  # KIPRIS puts the kind of right first
        is_utility_model = digits.startswith("20")
        digits = digits[2:]
    elif office == "US":
        digits = re.sub(r"^(20\d\d)(\d{6})$", r"\g<1>0\2", digits.lstrip("0"))  # Google and Espacenet drop a zero
    elif len(series) < 2:  # after PI, MU or PA, a zero is part of the year
        digits = digits.lstrip("0")
    name = office + series + digits
    if is_japanese_era and kind.startswith(("B", "Y")):  # examined publications were numbered on their own
        name += kind[0]
    elif office == "CN" and len(digits) <= 7 and kind in ("B", "C"):  # as were China's grants, until 2007
        name += "C"
    elif is_utility_model and not _EVIDENT_UTILITY_MODEL.fullmatch(name):
        name += "U"
    return Number(name, kind)


def _world_digits(digits: str) -> str:
    """A year of four digits and a serial number of six. Until 2004 the year had two, and until 2002 the serial five."""
    if len(digits) in (7, 8):
        century = "19" if digits[:2] >= "78" else "20"
        digits = century + digits
    return digits[:4] + digits[4:].zfill(6) if len(digits) == 9 else digits
