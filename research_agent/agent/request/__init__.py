"""Turns a question and the conversation before it into one typed request."""

from research_agent.agent.request.understanding import Request, understand

__all__ = ["Request", "understand"]
