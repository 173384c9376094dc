"""Grammars, in llama.cpp's GBNF, that hold a model to a JSON schema or to one call of a tool."""

import json

from llama_cpp.llama_grammar import SchemaConverter, json_schema_to_gbnf

from ..base import Json, Request
from ..calls import CallSyntax
from ..schemas import without_long_limits


def reply_grammar(request: Request) -> str | None:
    return json_schema_to_gbnf(json.dumps(without_long_limits(request.schema))) if request.schema else request.grammar


def call_grammar(request: Request, syntax: CallSyntax) -> str:
    """With `may_talk`, words or a call. Without, a call from the tool's name on: the prompt holds its opening."""
    converter = SchemaConverter(prop_order={}, allow_fetch=False, dotall=False, raw_pattern=False)
    choices = []
    for number, tool in enumerate(request.tools):
        arguments = _arguments_rule(converter, tool["parameters"], f"tool-{number}")
        choices.append(f"{_literal(tool['name'] + syntax.middle)} {arguments}")
    call = f"({' | '.join(choices)}) {_literal(syntax.closing)}"
    if request.may_talk:
        words = rf"[^ \t\r\n\U{ord(syntax.opening[0]):08x}] .*"
        return f"root ::= {_literal(syntax.opening)} {call} | {words}\n{converter.format_grammar()}"
    return f"root ::= {call}\n{converter.format_grammar()}"


def _arguments_rule(converter: SchemaConverter, schema: Json, name: str) -> str:
    try:
        return converter.visit(converter.resolve_refs(without_long_limits(schema), name), name)
    except (AssertionError, KeyError, ValueError):  # beyond the converter: the tool itself will check its arguments
        return converter.visit({"type": "object"}, f"{name}-any")


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
