"""JSON schemas in the plain form that every chat template and grammar can take."""

from __future__ import annotations

from typing import Any

from research_agent.llm.wire import Json

# Code checks these itself. Every request would pay for them, and a long `maxLength` breaks llama.cpp's grammar.
_LEFT_OUT = ("$defs", "title", "minLength", "maxLength", "minItems")
_UNLESS_EMPTY = ("default", "additionalProperties")
_NULL = {"type": "null"}


def plain(schema: Json) -> Json:
    """With no references, which some templates drop, and no "or null", which they take for "anything"."""
    definitions = schema.get("$defs", {})

    def simplified(node: Any, within: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return [simplified(each, within) for each in node]
        if not isinstance(node, dict):
            return node
        beside = {key: value for key, value in node.items() if key not in ("$ref", "anyOf")}
        if name := node.get("$ref", "").rpartition("/")[2]:
            inlined = {"type": "object"} if name in within else definitions[name]
            return simplified(inlined | beside, (*within, name))
        if len(choices := [each for each in node.get("anyOf", []) if each != _NULL]) == 1:
            return simplified(choices[0] | beside, within)
        return {
            key: {field: simplified(each, within) for field, each in value.items()}
            if key == "properties"
            else simplified(choices if key == "anyOf" else value, within)
            for key, value in node.items()
            if key not in _LEFT_OUT and (value or key not in _UNLESS_EMPTY)
        }

    return dict(simplified(schema, ()))
