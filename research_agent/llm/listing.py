"""What a server says of its own models."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable

from research_agent.llm.endpoint import Endpoint
from research_agent.llm.faults import RejectedError
from research_agent.llm.wire import Json

Send = Callable[[str, Json | None, float], Json]  # a path, a body or none, and a deadline

_SECONDS, _SECONDS_TO_LOAD = 5, 180

log = logging.getLogger(__name__)


class Listing:
    def __init__(self, endpoint: Endpoint, send: Send) -> None:
        self._root, self._send = endpoint.url.removesuffix("/v1"), send
        self._models: list[Json] | None = None

    def models(self, deadline: float | None = None) -> list[Json]:
        if self._models is None:
            self._models = [
                each for each in self._entries("/models", "data", deadline) or [] if isinstance(each.get("id"), str)
            ]
        return self._models

    def window(self, name: str) -> int | None:
        """The context that the model is served with, which may be far less than it was trained for."""
        entry = next((each for each in self.models() if _is_called(each["id"], name)), None)
        match entry:
            case {"max_model_len": int(size)} | {"meta": {"n_ctx": int(size)}} | {"context_length": int(size)}:
                return size if size > 0 else None
        return self._window_when_loaded(name) if entry and ":" in entry["id"] else None  # Ollama's have tags

    def _window_when_loaded(self, name: str) -> int | None:
        """Ollama cuts a long prompt without a word, and tells the size only of a model that it has loaded."""
        running = self._entries(f"{self._root}/api/ps", "models")
        if running is not None and not any(_is_called(each.get("name"), name) for each in running):
            log.info("Waiting for the server to load %s.", name)
            self._send(f"{self._root}/api/generate", {"model": name}, time.monotonic() + _SECONDS_TO_LOAD)
            running = self._entries(f"{self._root}/api/ps", "models")
        sizes = (each.get("context_length") for each in running or [] if _is_called(each.get("name"), name))
        return next((size for size in sizes if isinstance(size, int) and size > 0), None)

    def _entries(self, path: str, key: str, deadline: float | None = None) -> list[Json] | None:
        """None if the server has no such list."""
        try:
            listed = self._send(path, None, deadline or time.monotonic() + _SECONDS).get(key)
        except RejectedError as error:
            if error.status not in (400, 403, 404, 405, 501):
                raise
            return None
        return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else None


def _is_called(listed: object, name: str) -> bool:
    return listed in (name, f"{name}:latest")
