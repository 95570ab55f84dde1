from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Check:
    """A `fault` stops some work, and a `warning` limits it. The detail of either ends with its remedy."""

    name: str
    state: Literal["ok", "warning", "fault"]
    detail: str
