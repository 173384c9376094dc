"""The tools by which a model sets down what it thinks. They fetch nothing, so each is only its arguments."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from .checker.types import Axis, Relation


class Recap(BaseModel):
    """List the open points as they now stand, with what you have settled, and the checker's verdict on them."""

    model_config = ConfigDict(title="compare_patents")


class AskQuestion(BaseModel):
    """Ask yourself what you need to know to settle a point. Then search for it, or answer it from what you know."""

    model_config = ConfigDict(title="ask_question")

    question: str = Field(min_length=3, max_length=400, description="One short question, in general terms.")
    replaces: str | None = Field(None, description="The id of an earlier question that this one puts better.")


class Answer(BaseModel):
    """Answer your question, or settle a point outright, with the patents in view. Passages are cited here."""

    model_config = ConfigDict(title="answer")

    answer: str = Field(min_length=3, max_length=1200, description="What is so, and what it means for the point.")
    passages: list[str] = Field([], description="The ids of the passages that you trust and rely on, such as p1.")
    finding: Literal["same", "differs", "a_narrower", "b_narrower", "unclear"] = Field(
        description="Whether A and B say the same at this point. a_narrower: A asks for all that B does, and more."
    )
    confidence: float = Field(ge=0, le=1, description="The probability that this finding is right.")


class NamedDifference(BaseModel):
    a_quote: str | None = Field(description="A few words copied exactly from A, or null if A has nothing here.")
    b_quote: str | None = Field(description="The same, from B.")
    note: str = Field(max_length=600, description="How they differ, in a sentence.")
    axis: Axis = Field(description="What it does, what it is used for, how it is built, or only its wording.")


class Judge(BaseModel):
    """Give your verdict. That ends the work, unless the checker disagrees and you are asked to look again."""

    model_config = ConfigDict(title="judge")

    rationale: str = Field(min_length=3, max_length=2000, description="Why, in two or three plain sentences.")
    differences: list[NamedDifference] = Field(
        [],
        max_length=8,
        description="Those that matter, the greatest first. A verdict of different needs at least one.",
    )
    relation: Relation = Field(
        description="equivalent: the same invention, even if one text is the other's abstract. "
        "a_narrower: A has all of B and more. distinct: each has something of its own."
    )
    p_same: float = Field(ge=0, le=1, description="The probability that A and B describe the same invention.")
