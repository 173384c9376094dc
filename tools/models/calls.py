"""Tool calls as text: how one is written and read, and how tools are described to a model that knows of none."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .base import Call, Exchange, Json, Message, Request, ToolSpec

CUT_OFF = "The call was cut off before its end. Make it again, in fewer words."


@dataclass(frozen=True)
class CallSyntax:
    """A call is `opening`, the tool's name, `middle`, the arguments as JSON, and `closing`."""

    opening: str
    middle: str
    closing: str

    def write(self, call: Call) -> str:
        arguments = json.dumps(call["arguments"], ensure_ascii=False)
        return f"{self.opening}{call['name']}{self.middle}{arguments}{self.closing}"

    def read(self, text: str, call_id: str) -> tuple[str, list[Call]]:
        """The words before the first call, and that call if there is one."""
        words, opened, rest = text.partition(self.opening)
        if not opened:
            return text, []
        name, _, arguments = rest.partition(self.middle)
        return words.strip(), [read_call(call_id, name, arguments)]


PLAIN = CallSyntax('{"name": "', '", "arguments": ', "}")
_ROUGHLY_PLAIN = re.compile(r'\{\s*"name"\s*:\s*"(?P<name>[^"]+)"\s*,\s*"(?:arguments|parameters)"\s*:')


def read_plain(text: str, call_id: str) -> tuple[str, list[Call]]:
    """As `PLAIN.read`, for a model that no grammar held to the exact form."""
    found = _ROUGHLY_PLAIN.search(text)
    if not found:
        return text, []
    return text[: found.start()].strip(), [read_call(call_id, found["name"], text[found.end() :])]


def plain_schema(tools: Sequence[ToolSpec]) -> Json:
    """The JSON schema of one call in `PLAIN`."""
    return {
        "anyOf": [
            {
                "type": "object",
                "properties": {"name": {"const": tool["name"]}, "arguments": tool["parameters"]},
                "required": ["name", "arguments"],
            }
            for tool in tools
        ]
    }


def read_call(call_id: str, name: str, arguments: str) -> Call:
    """A call whose arguments are the JSON object at the start of `arguments`."""
    try:
        found, _ = json.JSONDecoder(strict=False).raw_decode(arguments.lstrip())
    except (ValueError, RecursionError) as error:
        return bad_call(call_id, name, f"The arguments are not valid JSON: {error}.")
    if not isinstance(found, dict):
        return bad_call(call_id, name, "The arguments must be a JSON object.")
    return checked_call(call_id, name, found)


def checked_call(call_id: str, name: str, arguments: Json) -> Call:
    """JSON can spell half of a character, which cannot be stored."""
    try:
        json.dumps(arguments, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        return bad_call(call_id, name, "The arguments hold half of a character.")
    return Call(id=call_id, name=name, arguments=arguments, problem=None)


def bad_call(call_id: str, name: str, problem: str) -> Call:
    return Call(id=call_id, name=name, arguments={}, problem=problem)


def new_call_id(request: Request, position: int = 0) -> str:
    """An id that no earlier call of the conversation has. Nine letters and digits, as Mistral's models demand."""
    return f"call{len(request.exchanges):03d}{position:02d}"


def spelled_out(request: Request) -> Request:
    """The same request in plain messages: the tools are described, and earlier calls are written in `PLAIN`."""
    messages = _with_instructions(request.messages, _instructions(request)) if request.tools else request.messages
    return replace(request, messages=messages, tools=(), exchanges=tuple(map(_plain_exchange, request.exchanges)))


def _instructions(request: Request) -> str:
    example = f'{PLAIN.opening}TOOL{PLAIN.middle}{{"ARGUMENT": VALUE}}{PLAIN.closing}'
    rule = "Reply in plain words, or call one tool" if request.may_talk else "Reply only by calling one tool"
    return "\n\n".join(["You have these tools.", *map(_describe, request.tools), f"{rule}, like this:\n{example}"])


def _describe(tool: ToolSpec) -> str:
    lines = [f"{tool['name']}: {' '.join(tool['description'].split())}"]
    properties = tool["parameters"].get("properties")
    required = tool["parameters"].get("required")
    for name, schema in properties.items() if isinstance(properties, dict) else ():
        optional = not (isinstance(required, list) and name in required)
        lines.append(_describe_argument(name, schema if isinstance(schema, dict) else {}, optional))
    return "\n".join(lines)


def _describe_argument(name: str, schema: Json, optional: bool) -> str:
    shape = {key: value for key, value in schema.items() if key not in ("description", "title", "default")}
    kind = shape["type"] if shape.keys() == {"type"} else json.dumps(shape.get("enum", shape), ensure_ascii=False)
    note = ", optional" if optional else ""
    return f"- {name} ({kind}{note}) {schema.get('description', '')}".rstrip()


def _with_instructions(messages: tuple[Message, ...], instructions: str) -> tuple[Message, ...]:
    role, text = messages[0]
    if role == "system":
        return (("system", f"{text}\n\n{instructions}"), *messages[1:])
    return (("system", instructions), *messages)


def _plain_exchange(exchange: Exchange) -> Exchange:
    if not exchange["calls"]:
        return exchange
    text = "\n".join([exchange["text"], *map(PLAIN.write, exchange["calls"])]).strip()
    return Exchange(text=text, calls=[], native=None, replies=["\n\n".join(exchange["replies"])])
