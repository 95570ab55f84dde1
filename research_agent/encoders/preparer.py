"""Has models prepared in another process, so that torch and its memory never enter this one.

Importing torch takes longer than exporting a small model, so that process waits a moment for the next.
"""

from __future__ import annotations

import atexit
import json
import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from research_agent.encoders import Encoder, hub, probes
from research_agent.encoders.cache import Kind, UnsoundError, opened
from research_agent.errors import MissingModelError, ModelError

STAGE, RESULT = "stage", "result"  # files in the scratch folder; the result is empty, or the cause of a failure
_IDLE_SECONDS, _PROGRESS_SECONDS = 20, 5

log = logging.getLogger(__name__)


class _Exporter:
    def __init__(self) -> None:
        self.environment = dict(os.environ), Path.cwd()
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115
        command = [sys.executable, "-P", "-m", "research_agent.encoders.export"]
        one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # a trace gains nothing from more, and they spin
        self.process = subprocess.Popen(
            command, env=one_thread, stdin=subprocess.PIPE, stdout=self.errors, stderr=self.errors, bufsize=0
        )
        self.idle = threading.Timer(0, self.end)
        atexit.register(self.end)

    def is_usable(self) -> bool:
        self.idle.cancel()
        if self.idle.is_alive():
            self.idle.join()
        return self.process.poll() is None and self.environment == (dict(os.environ), Path.cwd())

    def export(self, kind: Kind, name: str, precision: str | None, scratch: Path) -> str:
        assert self.process.stdin
        (scratch / RESULT).unlink(missing_ok=True)
        with suppress(OSError):  # it has died, which is said below
            self.process.stdin.write(json.dumps([kind, name, precision, str(scratch)]).encode() + b"\n")
        began = said = time.monotonic()
        while not (scratch / RESULT).exists():
            if self.process.poll() is not None:
                self.errors.seek(0)
                lines = self.errors.read().decode(errors="replace").strip().splitlines()
                cause = lines[-1] if lines and self.process.returncode > 0 else f"status {self.process.returncode}"
                raise (MissingModelError if name in probes.KNOWN else ModelError)(
                    f"Preparing the model {name} failed ({cause}). Check free memory and disk, and retry.", cause
                )
            time.sleep(0.05)
            if time.monotonic() > said + _PROGRESS_SECONDS:
                said = time.monotonic()
                _say_progress(scratch, said - began)
        self.idle = threading.Timer(_IDLE_SECONDS, self.end)
        self.idle.daemon = True
        self.idle.start()
        return (scratch / RESULT).read_text("utf-8")

    def end(self) -> None:
        with self.process:
            self.process.kill()
        self.errors.close()


_exporter: _Exporter | None = None


def prepare(kind: Kind, name: str, scratch: Path) -> Encoder | None:
    """Writes the model into `scratch/model`, and opens it. For one thread at a time."""
    log.info("Preparing the model %s. This happens once.", name)
    if precision := probes.KNOWN.get(name, {}).get("precision"):
        _export(kind, name, precision, scratch)
        with suppress(UnsoundError):  # other versions of the libraries may need another precision
            if encoder := opened(kind, name, scratch / "model"):
                return encoder
    _export(kind, name, None, scratch)
    try:
        return opened(kind, name, scratch / "model")
    except UnsoundError as error:
        raise hub.failure(name, str(error)) from error


def _export(kind: Kind, name: str, precision: str | None, scratch: Path) -> None:
    global _exporter
    if _exporter and not _exporter.is_usable():
        _exporter.end()
        _exporter = None
    _exporter = _exporter or _Exporter()
    try:
        cause = _exporter.export(kind, name, precision, scratch)
    except BaseException:
        _exporter.end()
        raise
    if cause:
        raise hub.failure(name, cause)


def _say_progress(scratch: Path, seconds: float) -> None:
    with suppress(OSError):  # files come and go
        stage = (scratch / STAGE).read_text("utf-8")
        size = sum(file.lstat().st_size for file in scratch.glob("hub/**/*")) // 10**6
        log.info("  %d s: %s", seconds, f"{stage}, {size:,} MB so far" if stage == "downloading" and size else stage)
