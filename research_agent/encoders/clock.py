"""The clock of a run's time limits. It stands still while a model loads, since a first download takes minutes."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

_state: tuple[float, float | None] = 0, None  # the seconds lost so far, and the reading at which it stands


def now() -> float:
    lost, standing = _state
    return time.monotonic() - lost if standing is None else standing


@contextmanager
def stopped() -> Iterator[None]:
    """For one thread at a time."""
    global _state
    reading = now()
    _state = 0, reading
    try:
        yield
    finally:
        _state = time.monotonic() - reading, None
