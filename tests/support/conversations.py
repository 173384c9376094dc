"""Tools and requests for tests of the model backends."""

from dataclasses import replace

from tellapart.tools.models.base import Exchange, Request, ToolSpec

SEARCH = ToolSpec(
    name="search",
    description="Search for papers.",
    parameters={
        "type": "object",
        "properties": {"query": {"type": "string", "maxLength": 24, "description": "Key phrases."}},
        "required": ["query"],
    },
)
JUDGE = ToolSpec(
    name="judge",
    description="Give the verdict.",
    parameters={
        "type": "object",
        "properties": {"verdict": {"type": "string", "enum": ["same", "different"]}},
        "required": ["verdict"],
    },
)

HELLO = Request((("user", "Hello."),), max_tokens=8)
YES_OR_NO = Request((("user", "Is ice cold? Answer yes or no."),), options=("yes", "no"))
CASE = Request(
    (("system", "You compare patents."), ("user", "Is a florbic gate the same thing as a check valve?")),
    max_tokens=80,
    tools=(SEARCH, JUDGE),
)


def calling(name, **arguments):
    """A script's reply that calls a tool."""
    return {"calls": [{"name": name, "arguments": arguments}]}


def continued(request, reply, answer):
    """The request for the model's next turn."""
    exchange = Exchange(text=reply.text, calls=reply.calls, native=reply.native, replies=[answer])
    return replace(request, exchanges=(*request.exchanges, exchange))
