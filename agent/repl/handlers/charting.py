"""Charting A's claims against the whole of B."""

import re
from pathlib import Path

from ....tools.checker.types import SIDES
from ....tools.errors import InputError
from ....tools.patents.drafts import read_draft_text
from ...papers.chart import check_chart_path, write_chart
from ...terminal.charts import chart_view, findings_view
from ...workflows.charting import ChartInputs, Overruling
from ...workflows.inputs import Located
from ..session import Session

_CLAIM = re.compile(r"(?:claim )?(\d{1,3})")
_ROW = re.compile(r"\d+\.\d+(?:[\s=]|$)")


def chart(session: Session, argument: str) -> None:
    """With nothing or a claim's number it makes a chart. With a row it overrules, and with a file it writes."""
    claim = _CLAIM.fullmatch(argument)
    if claim or not argument:
        session.chart = _inputs(session, int(claim[1]) if claim else None).chart(session.workspace.resources)
        session.out.print(chart_view(session.chart))
        session.note("Overrule a row with /chart 1.2 missing WHY, or write the chart with /chart chart.docx.")
    elif _ROW.match(argument):
        if session.chart is None:
            raise InputError("There is no chart yet. Use /chart first.")
        session.chart = Overruling.read(argument).applied_to(session.chart)
        session.out.print(findings_view(session.chart))
    else:
        _write(session, Path(argument).expanduser())


def _write(session: Session, path: Path) -> None:
    inputs = _inputs(session, None)
    check_chart_path(path, inputs.files, session.settings.home)
    session.chart = session.chart or inputs.chart(session.workspace.resources)
    write_chart(path, session.chart)
    session.note(f"Wrote {path}.")


def _inputs(session: Session, claim: int | None) -> ChartInputs:
    if any(side not in session.texts for side in SIDES):
        raise InputError("Set the claims with /a and the reference with /b first.")
    givens = (session.texts[side] for side in SIDES)
    claims, reference = (given.source or Located(read_draft_text(given.text)) for given in givens)
    return ChartInputs(claims, reference, claims.claim if claim is None else claim)
