"""A claim chart in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from ...tools.chart.types import Chart, Named, Row
from ..papers.chart import LABELS, new_rows, who_decided
from ..papers.paper import notice
from .console import labelled, text

_STYLES = {"found": "green", "all-found": "green", "missing": "red", "unclear": "yellow"}
_LABEL_WIDTH = 15


def chart_view(chart: Chart) -> Group:
    return Group(*_lines(chart))


def findings_view(chart: Chart) -> Group:
    return Group(
        *(
            text((f"Claim {claim.number}: ", "bold"), (f"{claim.summary}.", _STYLES[claim.finding]))
            for claim in chart.claims
        )
    )


def _lines(chart: Chart) -> Iterator[RenderableType]:
    yield labelled("claims", text(_named(chart.claims_from)), _LABEL_WIDTH)
    yield labelled("reference", text(_named(chart.reference), (f" (searched: {chart.searched})", "dim")), _LABEL_WIDTH)
    for claim, rows in new_rows(chart):
        parents = f", with claim {' and '.join(map(str, claim.parents))}" if claim.parents else ""
        yield Text()
        yield text((f"Claim {claim.number}{parents}", "bold"))
        yield from map(_row, rows)
    yield Text()
    yield findings_view(chart)
    for warning in chart.warnings:
        yield text((warning, "yellow"))
    yield text((notice("chart"), "dim"))


def _row(row: Row) -> RenderableType:
    label = text(f"{row.id} ", (LABELS[row.finding].lower(), _STYLES[row.finding]))
    closest = "" if (row.overruled or row.finding) == "found" else "closest: "
    quotes = [text((f"{closest}{quote.where} ", "cyan"), (f"“{quote.text}”", "dim")) for quote in row.quotes]
    remarks = [text((remark, "italic")) for remark in (who_decided(row), row.note) if remark]
    return labelled(label, Group(text(row.text), *quotes, *remarks), _LABEL_WIDTH)


def _named(named: Named) -> str:
    return ", ".join(filter(None, [named.short, named.title, named.date]))
