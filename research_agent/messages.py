"""Locators, reasons and errors are made and stored in English, and put into the reader's language when shown."""

from __future__ import annotations

from research_agent.templating import labels


def in_language(message: str, language: str) -> str:
    return message if language == "en" else str(labels(language, "messages.yaml").get(message, message))
