"""One patent."""

from dataclasses import dataclass, field

from ..errors import InputError
from .drafts import Part, is_independent

WHERE_TO_GET = {
    "abstract": "Lens and Espacenet exports have abstracts, as does PatentsView's g_patent_abstract table.",
    "claims": "PatentsView's g_claims tables and the USPTO's XML files have claims.",
    "description": "PatentsView's g_detail_desc_text tables and the USPTO's XML files have descriptions.",
}


@dataclass
class Patent:
    """`date` is the day of grant where known, else of publication; `published` is the earliest publication known."""

    id: str
    title: str = ""
    abstract: str = ""
    description: str = ""
    date: str = ""
    published: str = ""
    assignee: str = ""
    family: str = ""
    cpc: dict[int, str] = field(default_factory=dict)  # by position: the first is the main one
    claims: dict[int, str] = field(default_factory=dict)  # by number

    def part(self, part: Part) -> str:
        """For claims, the first independent one. Empty when the patent lacks that part."""
        if part == "claims":
            return next((text for _, text in sorted(self.claims.items()) if is_independent(text)), "")
        return getattr(self, part)

    def text(self, part: Part) -> str:
        if not (text := self.part(part)):
            raise InputError(f"{self.id} was imported without its {part}. {WHERE_TO_GET[part]}")
        return text
