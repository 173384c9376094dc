"""The tools that a model is offered, and the action that each leads to."""

from collections.abc import Collection
from dataclasses import dataclass, field

from ...tools.description import DESCRIPTION
from ...tools.errors import InputError
from ...tools.findings import Answer, AskQuestion, Judge, Recap
from ...tools.models.base import ToolSpec
from ..context.run import RunContext
from ..reasoning.calls import AnyTool, name_of, spec_of
from ..schema.records import Action


@dataclass(frozen=True)
class Offer:
    """A search goes to one outside `source`, or to the `local` ones."""

    tool: AnyTool
    action: Action
    source: str | None = None
    local: list[str] = field(default_factory=list)

    @property
    def spec(self) -> ToolSpec:
        concludes = self.action == "judge"  # its rationale is its reason
        return spec_of(self.tool, reasoned=not concludes, pointed=self.action not in ("judge", "compare"))


def offers(run: RunContext, without: Collection[Action] = ()) -> dict[str, Offer]:
    """By the tool's name. They are the same at every turn, so that a prompt's start never changes."""
    every = [
        Offer(Recap, "compare"),
        Offer(AskQuestion, "question"),
        *_searches(run),
        *(Offer(tool, "tool") for tool in run.tools.added.values()),
        Offer(Answer, "answer"),
        Offer(Judge, "judge"),
    ]
    by_name = {name_of(offer.tool): offer for offer in every}
    if len(by_name) < len(every):
        raise InputError(f"Two tools have the same name. Rename yours; these are taken: {', '.join(by_name)}.")
    left_out = {*without, *(["read", "retrieve"] if "search" in without else [])}
    return {name: offer for name, offer in by_name.items() if offer.action not in left_out}


def _searches(run: RunContext) -> list[Offer]:
    tools = run.tools
    found = [Offer(tools.search(source), "search", source=source) for source in run.settings.source]
    if tools.corpora:
        found.append(Offer(tools.search(tools.corpora[0]), "search", local=tools.corpora))
    if found:
        found += [Offer(tools.read_papers, "read"), Offer(tools.retrieve_passages, "retrieve")]
    if tools.search_description:
        found.append(Offer(tools.search_description, "search", local=[DESCRIPTION]))
    return found
