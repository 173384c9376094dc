"""Which column of an export holds what, and nested records as flat rows."""

from collections.abc import Iterable, Mapping

from ...errors import InputError
from ...formats.tables import Record, column_key, find_column
from .cells import numbered, texts_in

# For each of our fields, the headings that exports give it. The earlier one wins.
COLUMNS = {
    "id": "patent_id display_key publication_number patent_number publication_no patent_no pub_no document_number"
    " pgpub_id doc_key doc_number application_id id patent number pn",
    "country": "jurisdiction country_code publication_country patent_country country authority",
    "kind": "kind kind_code publication_kind wipo_kind",
    "title": "title patent_title invention_title title_localized title_en english_title",
    "abstract": "abstract patent_abstract abstract_text abstract_localized abstract_en english_abstract",
    "claims": "claims claim_text claims_text claims_localized first_claim claim claim_1",
    "claim_number": "claim_sequence claim_number",
    "description": "description description_text detail_description_text description_localized full_description",
    "date": "grant_date patent_date issue_date date_granted patent_issue_date publication_date date_published date",
    "published": "earliest_publication earliest_publication_date publication_date date_published published_date",
    "assignee": "assignee assignees applicants applicant applicant_s disambig_assignee_organization"
    " assignee_organization assignee_harmonized owners",
    "family": "family_number family_id simple_family_id",
    "cpc": "cpc cpc_group cpc_classifications cooperative_patent_classification classifications_cpc cpc_subclass",
    "cpc_number": "cpc_sequence",
}
_QUALIFIERS = {"id", "country", "kind"}
_ALWAYS_US = ("patent_id", "pgpub_id")  # PatentsView's, beside which a country is that of an owner or inventor
_GROUPS = ("biblio", "parties", "legal_status", "publication_reference")  # Lens nests fields in these
_HUPD_FRONT = ("background", "summary")


class Columns:
    """`mapped` gives the user's own headings for some of our fields."""

    def __init__(self, mapped: Mapping[str, str]) -> None:
        for field in mapped:
            if field not in COLUMNS:
                raise InputError(f"--column cannot map {field!r}. The fields are: {', '.join(COLUMNS)}.")
        self._mapped = dict(mapped)
        self._aliases = {field: aliases.split() for field, aliases in COLUMNS.items()}
        self._aliases |= {field: [column_key(name)] for field, name in mapped.items()}

    @property
    def needs(self) -> str:
        wanted = "".join(f" and one named {name!r}" for name in self._mapped.values())
        return f"a column of patent numbers{wanted}. Name yours with --column id=NAME"

    def find(self, names: Iterable[str]) -> dict[str, str]:
        """The heading of each field that is there."""
        found = {field: find_column(list(names), aliases) for field, aliases in self._aliases.items()}
        if column_key(found["id"] or "") in _ALWAYS_US and "country" not in self._mapped:
            found["country"] = None
        return {field: column for field, column in found.items() if column}

    def recognise(self, names: list[str]) -> bool:
        fields = self.find(names).keys()
        return "id" in fields and bool(fields - _QUALIFIERS) and self._mapped.keys() <= fields


def flatten(record: Record) -> Record:
    """A record of Lens, BigQuery, HUPD or PatentsView with every value as text."""
    flat: dict[str, object] = {}
    for name, value in record.items():
        if name in _GROUPS and isinstance(value, Mapping):
            flat = {**flatten(value), **flat}
        elif not isinstance(value, list | Mapping):
            flat[name] = value
        elif "claim" in name.lower():
            flat[name] = "\n\n".join(numbered(texts_in(value)))
        else:
            is_prose = any(word in name.lower() for word in ("abstract", "description"))
            flat[name] = ("\n\n" if is_prose else "; ").join(texts_in(value))
    if flat.get("full_description"):  # which in HUPD may leave out the sections before it
        description = str(flat["full_description"])
        front = [str(flat.get(name) or "") for name in _HUPD_FRONT]
        missing = [text for text in front if text[-100:] not in description]
        flat["full_description"] = "\n\n".join([*missing, description])
    return flat
