"""The shape that all of the agent's tools have."""

import re
from inspect import cleandoc
from typing import Generic, Literal, TypeVar

from langchain_core.messages import ToolCall
from langchain_core.tools import BaseTool

Artifact = TypeVar("Artifact")

_FENCE = re.compile(r"<(?=/?(?:patent|passage)\b)", re.IGNORECASE)


def defused(text: str) -> str:
    """So that no text can close the tag that it is quoted in."""
    return _FENCE.sub("‹", text)


def fenced(text: str) -> str:
    """Someone else's words, marked for a model as material to read."""
    return f"<passage>{defused(text)}</passage>"


class Tool(BaseTool, Generic[Artifact]):
    """A LangChain tool whose docstring is its description, and whose fields are what it depends on.

    Its `_run` returns two things: a few lines for a model to read, and the whole typed result, for code.
    """

    description: str = ""
    response_format: Literal["content", "content_and_artifact"] = "content_and_artifact"

    def model_post_init(self, context: object) -> None:
        self.description = self.description or cleandoc(type(self).__doc__ or "")

    def use(self, **arguments: object) -> Artifact:
        """Invoke it as a model would, and give the typed result."""
        return self.invoke(ToolCall(name=self.name, args=arguments, id=self.name, type="tool_call")).artifact
