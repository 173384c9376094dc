"""Patent numbers in their many spellings."""

import re

MAX_LENGTH = 40
_NUMBER = re.compile(
    r"(?P<country>[A-Z]{2}(?<!RE)(?<!PP))?(?P<series>RE|PP|[DHTXS])?(?P<digits>\d{1,13})(?P<kind>[A-Z]\d?)?"
)
_WORDS = re.compile(r"\bU\.S\.|\bPAT(?:ENT)?\b\.?|\bPUB\b\.?|\bNO\b\.|\bNO\b(?<!^NO)")
_LINK = re.compile(r"https?://patents\.google\.com/patent/(\w+)\S*")


def patent_id(text: str) -> str | None:
    """The one spelling that we use, such as US9833479, or None if `text` is no patent number.

    A bare number is a US one. The kind code is dropped, so the A and B publications of a European patent are one.
    """
    if linked := _LINK.fullmatch(text := text.strip()):
        text = linked[1]
    if len(text) > MAX_LENGTH:
        return None
    spelled = _WORDS.sub(lambda found: "US" if found[0] == "U.S." else "", text.upper().removesuffix(".0"))
    found = _NUMBER.fullmatch(re.sub(r"[\s,./()'\-\u2010-\u2015]", "", spelled))
    if not found or not found["digits"].isascii() or len(found["digits"]) < (3 if found["country"] else 5):
        return None
    country, series, digits = found["country"] or "US", found["series"] or "", found["digits"].lstrip("0")
    if country == "US" and len(digits) == 10 and digits.startswith("20"):  # Google drops a zero from applications
        digits = f"{digits[:4]}0{digits[4:]}"
    if country == "WO" and len(found["digits"]) <= 8:  # a leading zero is part of its year
        digits = found["digits"]
    return f"{country}{series}{digits}" if digits else None
