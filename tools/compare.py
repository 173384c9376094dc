"""The tool that sets two patent texts side by side."""

from langchain_core.tools import ArgsSchema
from pydantic import BaseModel, Field, SkipValidation

from .base import Tool
from .checker.reader import Checker
from .checker.types import Point, Reading

_MOST_LISTED = 20


class CompareArguments(BaseModel):
    a: str = Field(description="One patent's abstract or claim.")
    b: str = Field(description="The other's.")


class ComparePatents(Tool[Reading]):
    """Align two patent texts and list their open points: each place where they differ.

    Code settles quantities and claim language. An entailment model rates the rest, and can be wrong about jargon.
    """

    name: str = "compare_patents"
    args_schema: ArgsSchema | None = CompareArguments
    checker: SkipValidation[Checker]

    def _run(self, a: str, b: str) -> tuple[str, Reading]:
        reading = self.checker.read(a, b)
        weakest = sorted(reading["points"], key=lambda point: point["p_same"])
        lines = [_line(point) for point in weakest[:_MOST_LISTED]] or ["The texts differ in nothing but grammar."]
        if len(weakest) > _MOST_LISTED:
            lines.append(f"And {len(weakest) - _MOST_LISTED} more, which are likelier to be the same.")
        return "\n".join([*lines, *reading["cautions"]]), reading


def _line(point: Point) -> str:
    basis = "settled by code" if point["settled_by"] else f"about {point['p_same']:.0%} likely to be the same"
    term = f" Term of art: {point['term']}." if point["term"] else ""
    return f"{point['id']} ({basis}): {point['note']}{term}"
