"""How well and how fast claims are charted, by the checker alone."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from ...graphs.chart.charting import Source, make_chart
from ...graphs.context.resources import Resources
from ...tools.chart.types import Finding, Row
from ...tools.errors import InputError
from ...tools.patents.claims import ClaimSet
from ...tools.patents.passages import Passage, passages_of
from ...tools.patents.references import Reference
from ...tools.text import squeeze
from ..datasets.disclosures import Application, disclosure_of, read_applications
from .base import Figures, Inputs, timing

LONG_REFERENCE = 85_000  # characters


def chart(inputs: Inputs) -> Figures:
    """Limitations found in their own description, foreign ones called found, and the time for a long reference."""
    if inputs.applications is None:
        raise InputError("This benchmark needs --applications: JSON Lines of patent_id, abstract, claims, description.")
    applications = read_applications(inputs.applications)
    resources = Resources(inputs.settings.replace(strategy="checker"))
    speed = _speed(applications, resources)  # first, so that it pays for loading the encoders
    return _accuracy(applications[: inputs.sample], applications, resources) | speed


def _speed(applications: Sequence[Application], resources: Resources) -> Figures:
    """The longest description, filled up with the next longest, against its own first claim."""
    longest = sorted(applications, key=lambda application: -len(application.description))
    passages: list[Passage] = []
    length = 0
    for passage in (passage for application in longest for passage in passages_of(application.description)):
        if length >= LONG_REFERENCE:
            break
        passages.append(passage)
        length += len(passage.text)
    seconds, rows = _timed(longest[0].claim, Reference(description=passages), resources)
    return {"long_characters": length, "long_limitations": len(rows), "long_seconds": round(seconds, 1)}


def _accuracy(chosen: Sequence[Application], among: Sequence[Application], resources: Resources) -> Figures:
    own: Counter[Finding] = Counter()
    foreign: Counter[Finding] = Counter()
    verbatim: Counter[bool] = Counter()
    times = []
    for application in chosen:
        case = disclosure_of(application, among, resources.settings.seed)
        seconds, rows = _timed(case.claim, case.reference, resources)
        times.append(seconds)
        for row in rows:
            (foreign if case.is_foreign(row.text) else own)[row.finding] += 1
        description = squeeze(application.description)
        verbatim.update(quote.text in description for row in rows for quote in row.quotes)
    return {
        "applications": len(chosen),
        **_shares("own", own),
        **_shares("foreign", foreign),
        "quotes": verbatim.total(),
        "quotes_not_verbatim": verbatim[False],
        "median_seconds": round(median(times), 1),
    }


def _timed(claim: str, reference: Reference, resources: Resources) -> tuple[float, list[Row]]:
    with timing() as watch:
        rows = make_chart(Source(Reference(claims=ClaimSet({1: claim}))), Source(reference), resources).rows
    return watch.seconds, rows


def _shares(name: str, findings: Counter[Finding]) -> Figures:
    total = findings.total()
    shares = {
        f"{name}_{finding}": round(findings[finding] / max(total, 1), 3) for finding in ("found", "unclear", "missing")
    }
    return {f"{name}_limitations": total, **shares}
