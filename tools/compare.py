"""The tool that sets two patent texts side by side."""

from langchain_core.tools import ArgsSchema
from pydantic import BaseModel, Field, SkipValidation

from .base import Tool
from .checker.background import Background
from .checker.calibration import coverage
from .checker.entailment import Checker
from .checker.types import CheckerScores


class CompareArguments(BaseModel):
    a: str = Field(description="One patent's abstract or claim.")
    b: str = Field(description="The other's.")
    meanings: dict[str, str] = Field({}, description="Terms of art, each with what it is known to mean.")
    notes: dict[str, str] = Field({}, description="Background on a text (a or b) or on one element of it (a2).")


class ComparePatents(Tool[CheckerScores]):
    """Check two patent texts against each other, element by element, with an entailment model.

    Says how much of each text the other covers. It is quick, and can be wrong where a text uses jargon.
    """

    name: str = "compare_patents"
    args_schema: ArgsSchema | None = CompareArguments
    checker: SkipValidation[Checker]

    def _run(
        self, a: str, b: str, meanings: dict[str, str] | None = None, notes: dict[str, str] | None = None
    ) -> tuple[str, CheckerScores]:
        scores = self.checker.read(a, b, Background(meanings or {}, notes or {}))
        covered = coverage(scores)
        return f"B covers {covered['a_in_b']:.0%} of A, and A covers {covered['b_in_a']:.0%} of B.", scores
