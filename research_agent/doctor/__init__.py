"""`research doctor`: tries each part that a question depends on, and says how to mend those that fail."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from research_agent.doctor import machine, server
from research_agent.doctor.check import Check
from research_agent.settings import Settings

__all__ = ["Check", "examine"]


def examine(home: Path, settings: Settings) -> Iterator[Check]:
    """It downloads nothing, and sends the server no word of any document."""
    yield from machine.stores(home, settings)
    yield from machine.models(settings)
    yield machine.scans()
    yield from server.examine(settings)
