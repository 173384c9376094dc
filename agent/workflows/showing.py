"""What `patents show` says of an imported patent or a file."""

from pathlib import Path

from ...tools.errors import InputError
from ...tools.patents.references import Reference
from ...tools.patents.store import PatentStore
from .inputs import locate

Facts = dict[str, str | list[str]]


def facts_of(value: str, home: Path) -> Facts:
    """Where a claim is named, it is the only one, and is written out with its parents."""
    source = locate(value, home)
    if not source.name:
        raise InputError(f"{value!r} is not a patent number. Write it like US 9,833,479 B2, or name a file.")
    facts = _of_file(source.reference) if source.path else _of_imported(source.name, home)
    if source.claim is not None:
        facts["claims"] = [source.reference.excerpt(claim=source.claim).text]
    if source.reference.claims.warnings:
        facts["warnings"] = source.reference.claims.warnings
    return facts


def _of_imported(name: str, home: Path) -> Facts:
    patent = PatentStore(home).require(name)
    return {
        "id": patent.id,
        "title": patent.title,
        "abstract": patent.abstract,
        "description": patent.description,
        "date": patent.date,
        "published": patent.published,
        "assignee": patent.assignee,
        "family": patent.family,
        "cpc": list(dict.fromkeys(patent.cpc.values())),
        "claims": list(patent.claims.values()),
    }


def _of_file(reference: Reference) -> Facts:
    return {
        "id": reference.number,
        "title": reference.title,
        "abstract": reference.abstract,
        "description": "\n\n".join(passage.text for passage in reference.description),
        "date": reference.date,
        "published": reference.published,
        "claims": [f"{claim.number}. {claim.text}" for claim in reference.claims],
    }
