"""Who chooses a run's tool calls: the language model, or code, which leaves the model only the reading."""

from __future__ import annotations

from research_agent.agent.state import State
from research_agent.llm import Model
from research_agent.report.model import Takeover
from research_agent.settings import Settings

# Below this, the tools and one turn's passages leave no room for the report.
LEAST_WINDOW = 10_000
_IN_HOUSE = {"max_seconds": 1_800, "tool_seconds": 600}
_LARGEST_PROMPT = 96_000
_TRIES_TO_CALL, TRIES_AFTER_A_STOP = 2, 2
_GOING_NOWHERE = ("loop", "no_progress", "no_finish")


def suited_to(model: Model, settings: Settings) -> Settings:
    if model.is_in_house:
        settings = settings.with_defaults(**_IN_HOUSE)
    if model.context_window:
        settings = settings.with_defaults(context_tokens=_LARGEST_PROMPT)
    return for_code(settings, None) if settings.plans_with_llm and settings.driver == "code" else settings


def is_open_to_takeover(settings: Settings) -> bool:
    return settings.plans_with_llm and settings.driver == "auto"


def for_code(settings: Settings, why: Takeover | None) -> Settings:
    """A model that needs code to drive may read poorly too, so the local reader leads."""
    usual = "local" if why == "no_report" else "both"
    return settings.changed(engine="extractive", reader=usual if settings.reader == "auto" else None)


def has_little_room(model: Model) -> bool:
    return (model.context_window or LEAST_WINDOW) < LEAST_WINDOW


def takeover(state: State, model: Model) -> Takeover | None:
    """Why code should now begin the question again, if it should."""
    turn = state.turn
    if turn.pending or turn.handed_over or (turn.findings and (turn.findings.claims or turn.findings.rejected)):
        return None
    has_looked = any(seen.tool not in ("plan", "finish") for seen in turn.results)
    if turn.finished:
        return None if has_looked or state.evidence else "no_report"
    if turn.stop:
        is_lost = turn.stop.reason in _GOING_NOWHERE and turn.tries_since_stop >= TRIES_AFTER_A_STOP
        return "no_report" if is_lost else "small_context" if turn.stop.reason == "context" else None
    if has_little_room(model):
        return "small_context"
    in_prose = sum(not step.results for step in turn.steps)
    return "no_calls" if in_prose >= _TRIES_TO_CALL and not has_looked else None
