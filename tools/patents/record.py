"""One patent, as an export gives it and the store keeps it."""

from dataclasses import dataclass, field

from .claims import ClaimSet
from .passages import passages_of
from .references import Part, Reference

TEXT_FIELDS = ("title", "abstract", "description", "assignee", "family")


def earliest(*days: str | None) -> str:
    """Of some ISO dates. Empty if all are."""
    return min(filter(None, days), default="")


@dataclass
class Patent:
    """`date` is the day of grant where known, else of publication; `published` is the earliest publication known.

    `first_publication_known` is false where those may be the dates of a grant whose application came out before.
    The paragraphs of `description` are divided by blank lines, and start with their numbers where they have any.
    """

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
    first_publication_known: bool = False

    @property
    def earliest_date(self) -> str:
        return earliest(self.published, self.date)

    @property
    def may_be_older(self) -> bool:
        """Whether its earliest known date is that of the grant."""
        return bool(self.date) and self.earliest_date == self.date and not self.first_publication_known

    def reference(self) -> Reference:
        return Reference(
            number=self.id,
            title=self.title,
            date=self.date,
            published=self.earliest_date,
            abstract=self.abstract,
            description=passages_of(self.description),
            claims=ClaimSet(self.claims),
        )

    def part(self, part: Part) -> str:
        """For claims, the first independent one. Empty when the patent lacks that part."""
        if part == "abstract":
            return self.abstract
        if part == "description":
            return " ".join(passage.text for passage in passages_of(self.description))
        claims = ClaimSet(self.claims)
        return next((claims.full_text(claim.number) for claim in claims.independent), "")

    def fill_from(self, other: "Patent") -> None:
        """Take what it lacks from another record of the same patent, and the earlier publication of the two."""
        for name in TEXT_FIELDS:
            setattr(self, name, getattr(self, name) or getattr(other, name))
        self.cpc = other.cpc | self.cpc
        if len(self.claims) < 2 or len(other.claims) < 2:  # two whole sets are never mixed
            self.claims = other.claims | self.claims
        self.published = earliest(self.earliest_date, other.earliest_date)
        self.date = max(self.date, other.date)
        self.first_publication_known |= other.first_publication_known
