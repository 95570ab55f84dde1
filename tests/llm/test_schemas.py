from dataclasses import dataclass, field

import pytest

from research_agent.errors import ToolError
from research_agent.tools import Tool
from research_agent.tools.finish import finish


@dataclass
class Part:
    title: str
    default: int | None = None
    parts: list["Part"] = field(default_factory=list)


def assemble(part: Part, size: int | str | None = None, copies: int = 2):
    """Puts a part together."""


def test_a_users_types_are_inlined_whatever_their_fields_are_called():
    fields = {
        "title": {"type": "string"},
        "default": {"type": "integer"},
        "parts": {"items": {"type": "object"}, "type": "array"},
    }
    assert Tool(assemble).spec.parameters["properties"] == {
        "part": {"properties": fields, "required": ["title"], "type": "object"},
        "size": {"anyOf": [{"type": "integer"}, {"type": "string"}]},
        "copies": {"default": 2, "type": "integer"},
    }


def test_finish_shows_its_quotes_and_an_example_that_it_accepts():
    claim = finish.spec.parameters["properties"]["answer"]["items"]
    assert claim["properties"]["citations"]["items"]["required"] == ["evidence", "quote"]
    assert finish.example in finish.spec.description
    assert finish.parse(finish.example).answer[0].citations[0].evidence == "E1"
    with pytest.raises(ToolError) as caught:
        finish.parse('{"answer": "30 days"}')
    assert finish.example in str(caught.value)
