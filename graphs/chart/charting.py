"""From claims and a reference to their chart. Nothing of either is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

from ...tools.chart.disclosure import DisclosureJudge
from ...tools.chart.index import indexed
from ...tools.chart.limitations import Limitation, limitations_of
from ...tools.chart.types import Chart, ClaimChart, Named
from ...tools.checker.limits import refusal
from ...tools.errors import InputError
from ...tools.patents.claims import ClaimSet
from ...tools.patents.passages import Passage, passages_of
from ...tools.patents.references import SHORT_WORDS, Reference
from ...tools.text import counted, words
from ..context.resources import Resources
from ..strategies import strategy_for
from .examiner import Examiner
from .graph import chart_graph
from .nodes import TURNS
from .state import ChartContext, ChartState, Progress

MAX_CHARACTERS = 5_000_000
_SAMPLE = 20_000  # characters, enough to tell a text's language


@dataclass(frozen=True)
class Source:
    """A document, with the name of its file if it has one."""

    document: Reference
    name: str = ""

    @property
    def named(self) -> Named:
        document = self.document
        return Named(number=document.number, title=document.title, date=document.date, name=self.name)


def quietly(done: int, total: int, stage: str) -> None:
    pass


def make_chart(
    claims: Source, reference: Source, resources: Resources, claim: int | None = None, progress: Progress = quietly
) -> Chart:
    """Chart every claim, unless one is named."""
    claim_set = _claims_in(claims.document)
    numbers = [one.number for one in claim_set] if claim is None else [claim]
    limitations = [limitations_of(claim_set, number) for number in numbers]
    passages = _passages_in(reference.document)
    examiner = _examiner_for(resources)

    claim_texts = " ".join(one.text for one in claim_set)
    with resources.network_policy(), indexed(passages, claim_texts, resources.embedder) as index:
        context = ChartContext(DisclosureJudge(index, resources.entailer), examiner, progress)
        state = _run(limitations, context)

    charts = [
        ClaimChart(
            number=number,
            parents=[parent.number for parent in claim_set.lineage(number)[:-1]],
            limitations=[state["rows"][limitation.id] for limitation in of_claim],
        )
        for number, of_claim in zip(numbers, limitations, strict=True)
    ]
    return Chart(
        claims=charts,
        claims_from=claims.named,
        reference=reference.named,
        searched=_parts(reference.document),
        warnings=[*_claim_warnings(claim_set, claim), *_pair_warnings(claims, reference), *state["warnings"]],
        model=examiner.name if examiner and state["asked"] else None,
        encoders=[resources.embedder.repo, resources.entailer.repo],
        made=date.today().isoformat(),
        version=version("tellapart"),
    )


def _run(claims: list[list[Limitation]], context: ChartContext) -> ChartState:
    start = ChartState(claims=claims, rows={}, waiting=[], exchanges=[], asked=0, warnings=[])
    most_steps = 3 + (2 * TURNS + 1) * sum(map(len, claims))
    return ChartState(**chart_graph().invoke(start, {"recursion_limit": most_steps}, context=context))


def _examiner_for(resources: Resources) -> Examiner | None:
    strategy = strategy_for(resources.settings, resources.extensions.strategy)
    if strategy.paper:
        name = resources.settings.strategy
        raise InputError(f"The strategy {name} judges pairs, and makes no chart. Use --strategy agent or checker.")
    return Examiner.of(resources) if "judge" in strategy.roles else None


def _claims_in(document: Reference) -> ClaimSet:
    if not (document.text or document.number or document.claims):
        raise InputError("The claims are empty. Give a claim, a file of claims or the number of an imported patent.")
    claims = document.claims_to_chart()
    text = " ".join(claim.text for claim in claims)
    if not words(text):
        raise InputError("There is no claim to chart. Give a claim, a file of claims or an imported patent.")
    if reason := refusal(text[:_SAMPLE]):
        raise InputError(f"The claim text {reason}")
    return claims


def _passages_in(document: Reference) -> Sequence[Passage]:
    passages = document.passages() or passages_of(document.text)
    text = " ".join(passage.text for passage in passages)
    if not words(text):
        raise InputError(f"{document.number or 'The reference'} has no text to search. Give or import its full text.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The reference has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split it.")
    if reason := refusal(text[:_SAMPLE]):
        raise InputError(f"The reference {reason}")
    return passages


def _parts(document: Reference) -> str:
    """Such as "the abstract, the description and 8 claims"."""
    parts = ["the abstract"] if document.abstract else []
    if document.description:
        parts.append("the description" if document.abstract or document.claims else "the whole text")
    if document.claims:
        parts.append(counted(len(document.claims), "claim"))
    *others, last = parts or ["the whole text"]
    return f"{', '.join(others)} and {last}" if others else last


def _claim_warnings(claims: ClaimSet, number: int | None) -> list[str]:
    charted = list(claims) if number is None else claims.lineage(number)
    warnings = list(claims.warnings) if number is None else claims.warnings_about(number)
    for claim in charted:
        *parents, _ = claims.lineage(claim.number)
        if claim.is_multiple_dependent and parents:
            followed = parents[-1].number
            warnings.append(f"Claim {claim.number} offers several parents, and is charted with claim {followed}.")
    return warnings


def _pair_warnings(claims: Source, reference: Source) -> list[str]:
    ours = claims.document
    theirs = reference.document
    warnings = []
    if not theirs.description and (theirs.number or len(theirs.text.split()) > SHORT_WORDS):
        warnings.append("The reference came without its description, which may disclose what is not found here.")
    if ours.number and ours.number == theirs.number:
        warnings.append(f"The claims and the reference are both {ours.number}.")
    elif ours.published and theirs.published > ours.published:
        warnings.append(f"The reference was published on {theirs.published}, after the claims ({ours.published}).")
    return warnings
