"""A patent or other document in its parts, wherever it came from."""

from dataclasses import dataclass, field
from typing import Literal

from ..errors import InputError
from ..text import squeeze
from .claims import ClaimSet
from .passages import Passage, cut

Part = Literal["abstract", "claims", "description"]

SHORT_WORDS = 400  # a text up to this long, with no headings, may be an abstract or a claim
WHERE_TO_GET = {
    "abstract": "Lens and Espacenet exports have abstracts, as does PatentsView's g_patent_abstract table.",
    "claims": "PatentsView's g_claims tables and the USPTO's XML files have claims.",
    "description": "PatentsView's g_detail_desc_text tables and the USPTO's XML files have descriptions.",
}


@dataclass(frozen=True)
class Excerpt:
    """The part of a reference that is compared. `name` tells the user which it is."""

    text: str
    name: str
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reference:
    """`number`, `title` and the dates are empty where they are not known.

    `date` is the document's own, and `published` the earliest known. `text` is all of a file or a typed text, and empty
    for an imported patent.
    """

    number: str = ""
    title: str = ""
    date: str = ""
    published: str = ""
    abstract: str = ""
    description: list[Passage] = field(default_factory=list)
    claims: ClaimSet = field(default_factory=ClaimSet)
    text: str = ""
    has_headings: bool = True

    def passages(self) -> list[Passage]:
        """All that it discloses: the abstract, the description, then the claims."""
        claims = [passage for claim in self.claims for passage in cut(f"claim {claim.number}", claim.text)]
        return [*cut("abstract", self.abstract), *self.description, *claims]

    def claims_to_chart(self) -> ClaimSet:
        """Its claims. A short text without any is taken as one claim."""
        if self.claims:
            return self.claims
        if not self.has_headings and len(self.text.split()) <= SHORT_WORDS:
            return ClaimSet({1: self.text})
        raise self._lacks("claims")

    def excerpt(self, part: Part = "abstract", claim: int | None = None) -> Excerpt:
        """A claim that is named comes with its parents. A file without an abstract gives its first claim instead."""
        if claim is not None:
            return self._claim(self.claims_to_chart(), claim)
        if part == "abstract" and self.abstract:
            return Excerpt(self.abstract, "the abstract")
        if self.claims and (part == "claims" or (part == "abstract" and self.text)):
            return self._first_claim()
        if part == "description" and self.description:
            return Excerpt(" ".join(passage.text for passage in self.description), "the description")
        if self.text and (part == "abstract" or not self.has_headings):
            remark = " (no abstract or claims were found)" if len(self.text.split()) > SHORT_WORDS else ""
            return Excerpt(self.text, f"the whole text{remark}")
        raise self._lacks(part)

    def _first_claim(self) -> Excerpt:
        numbers = [claim.number for claim in self.claims.independent or self.claims]
        excerpt = self._claim(self.claims, numbers[0])
        if len(self.claims.independent) < 2:
            return excerpt
        others = f"independent claims: {', '.join(map(str, numbers))}; choose with --claim"
        return Excerpt(excerpt.text, f"{excerpt.name} ({others})", excerpt.warnings)

    @staticmethod
    def _claim(claims: ClaimSet, number: int) -> Excerpt:
        *parents, _ = claims.lineage(number)
        name = f"claim {number}"
        if parents:
            name += ", read with " + " and ".join(f"claim {parent.number}" for parent in parents)
        if claims.require(number).is_multiple_dependent and parents:
            name += " (the first of the parents that it offers)"
        return Excerpt(squeeze(claims.full_text(number)), name, tuple(claims.warnings_about(number)))

    def _lacks(self, part: Part) -> InputError:
        if self.number and not self.text:
            return InputError(f"{self.number} was imported without its {part}. {WHERE_TO_GET[part]}")
        return InputError(f"The document has no {part} under a heading of its own. Add one, or use another --text.")
