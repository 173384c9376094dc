"""The form of a model's tool calls: how tools are shown to it, how its arguments are read, and what a turn holds."""

from typing import TypeVar

from langchain_core.tools import BaseTool, InjectedToolArg
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, ValidationError

from ...tools.models.base import Call, Exchange, Json, Message, Reply, ToolSpec
from ..context.run import RunContext
from ..schema.records import Role
from ..schema.state import State

Arguments = TypeVar("Arguments", bound=BaseModel)
AnyTool = BaseTool | type[BaseModel]

TURN_TOKENS = 600
_REASON: Json = {"type": "string", "description": "Why you make this call, in a short sentence."}
_POINT: Json = {"type": "string", "description": "The id of the open point that this is for, such as d1, if any."}


def name_of(tool: AnyTool) -> str:
    return tool.name if isinstance(tool, BaseTool) else str(tool.model_config.get("title"))


def spec_of(tool: AnyTool, *, reasoned: bool = True, pointed: bool = True) -> ToolSpec:
    """Each call carries its `reason`, and the `point` that it is for, ahead of the tool's own arguments."""
    function = convert_to_openai_tool(tool)["function"]
    parameters = function["parameters"]
    added = ({"reason": _REASON} if reasoned else {}) | ({"point": _POINT} if pointed else {})
    parameters["properties"] = added | parameters.get("properties", {})
    parameters["required"] = list(dict.fromkeys([*(["reason"] if reasoned else []), *parameters.get("required", [])]))
    return ToolSpec(name=function["name"], description=function.get("description", ""), parameters=parameters)


def own_arguments(tool: AnyTool, call: Call) -> Json:
    """Without those that `spec_of` added."""
    own = tool.args if isinstance(tool, BaseTool) else tool.model_fields
    return {name: value for name, value in call["arguments"].items() if name in own or name not in ("reason", "point")}


def problem_with_arguments(tool: AnyTool, call: Call) -> str | None:
    if call["problem"]:
        return f"Its arguments could not be read: {call['problem']}"
    schema = tool.tool_call_schema if isinstance(tool, BaseTool) else tool
    if not (isinstance(schema, type) and issubclass(schema, BaseModel)):
        return None  # a plain JSON schema, which the tool itself applies
    try:
        schema.model_validate(own_arguments(tool, call))
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:3]]
        return f"Its arguments are wrong. {'; '.join(faults)}."
    return None


def stated(kind: type[Arguments], role: Role, state: State, run: RunContext) -> Arguments | None:
    """The arguments of the call in progress. None if there is no call, or if another model has this role."""
    call = state["move"]["call"]
    if call is None or run.models.name(role) != run.models.name("planner"):
        return None
    return arguments_of(kind, call)


def arguments_of(kind: type[Arguments], call: Call) -> Arguments:
    """Only those that the model was offered are read, as only those have been checked. Code gives the others."""
    offered = [name for name, field in kind.model_fields.items() if InjectedToolArg not in field.metadata]
    return kind.model_validate({name: value for name, value in call["arguments"].items() if name in offered})


def with_note(messages: tuple[Message, ...], note: str) -> tuple[Message, ...]:
    speaker, text = messages[-1]
    return (*messages[:-1], (speaker, f"{text}\n\n{note}".strip()))


def exchange_from(reply: Reply, replies: list[str]) -> Exchange:
    return Exchange(text=reply.text, calls=reply.calls, native=reply.native, replies=replies)
