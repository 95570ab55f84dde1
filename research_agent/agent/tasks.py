"""Runs that are one call over a whole folder: a grid, and a scan for conflicts."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict

from research_agent.agent.events import Task
from research_agent.grid.columns import Column
from research_agent.language.text import language_of, shorten
from research_agent.settings import Settings
from research_agent.templating import labels

SCAN = Task("find_conflicts")
# The usual bounds are for one question. That on cost stays.
_ROOM = {"max_seconds": 86_400, "max_tokens": 10_000_000}


def grid_task(columns: Sequence[Column], with_amendments: bool) -> Task:
    arguments = {"columns": list(map(asdict, columns)), "with_amendments": with_amendments}
    return Task("fill_grid", json.dumps(arguments, ensure_ascii=False))


def grid_title(columns: Sequence[Column]) -> str:
    named = "; ".join(column.heading or column.question for column in columns)
    return str(labels(language_of(named))["grid"]["title"].format(shorten(named, 120)))


def for_a_task(task: Task, settings: Settings) -> Settings:
    """Code drives, and a language model only reads. A bound that the user has changed is kept."""
    return settings.with_defaults(**_ROOM).changed(
        engine="extractive", reader="local" if task == SCAN else settings.reader_in_use
    )
