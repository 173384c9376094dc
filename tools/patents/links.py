"""Where a patent can be read."""

import re

_PUBLICATION = re.compile(r"(?!XX)[A-Z]{2}(?:RE|PP|[DHST])?\d{4,13}(?:[A-Z]\d?)?")  # no office is XX


def link_to(number: str) -> str | None:
    """Its page at Google Patents. None for what is no publication number, such as an export's own key."""
    return f"https://patents.google.com/patent/{number}" if _PUBLICATION.fullmatch(number) else None
