"""The folder of exported models, shared by all homes."""

from __future__ import annotations

import hashlib
import json
import logging
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Literal

from research_agent.errors import ResearchError

Kind = Literal["embedder", "cross_encoder", "span_model"]

MANIFEST = "manifest.json"
GRAPH = "model.onnx"
TOKENIZER = "tokenizer.json"
_EXPORT_VERSION = 1

log = logging.getLogger(__name__)


def model_identity(name: str) -> str:
    """A hub model is known by its name; a folder's files can change under the same name."""
    folder = Path(name)
    if not folder.is_dir():
        return name
    files = [(p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in sorted(folder.rglob("*")) if p.is_file()]
    return f"{folder.resolve()}@{hashlib.sha256(repr(files).encode()).hexdigest()[:12]}"


def folder_of(kind: Kind, name: str, cache: Path) -> Path:
    key = hashlib.sha256(f"{_EXPORT_VERSION} {kind} {model_identity(name)}".encode()).hexdigest()[:12]
    return cache / "models" / f"{re.sub(r'[^A-Za-z0-9]+', '-', name)[-60:].strip('-')}-{key}"


def exported(kind: Kind, name: str, cache: Path) -> Path | None:
    """The folder that holds this model as ONNX, made on first use, or None for a model that will not export."""
    folder = folder_of(kind, name, cache)
    if not folder.is_dir():
        from filelock import FileLock

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _export(kind, name, folder)
    return folder if (folder / GRAPH).exists() else None


def _export(kind: Kind, name: str, folder: Path) -> None:
    import tempfile

    log.info("Preparing the model %s. This happens once and may take a minute.", name)
    scratch = Path(tempfile.mkdtemp(dir=folder.parent, prefix=".export-"))
    try:
        # In a process of its own, so that torch and its memory never enter this one.
        command = [sys.executable, "-P", "-m", "research_agent.encoders.export", kind, name, str(scratch)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False)
        if not (scratch / MANIFEST).exists():
            cause = (done.stderr.strip().splitlines() or [f"status {done.returncode}"])[-1]
            raise ResearchError(f"Preparing the model {name} failed ({cause}). Check free memory and disk, and retry.")
        if error := json.loads((scratch / MANIFEST).read_bytes()).get("error"):
            raise ResearchError(error)
        scratch.rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
