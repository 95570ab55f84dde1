"""The folder of exported models, shared by all homes."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import re
import shutil
import time
import uuid
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from research_agent.encoders.adapters import ADAPTERS, adapter_digest
from research_agent.errors import ResearchError
from research_agent.language.text import one_line, shorten

if TYPE_CHECKING:
    from research_agent.encoders import Encoder

Kind = Literal["embedder", "cross_encoder", "judge"]

MANIFEST = "manifest.json"
GRAPH = "model.onnx"
TOKENIZER = "tokenizer.json"
_EXPORT_VERSION = 1
_SCRATCH = ".export-"

log = logging.getLogger(__name__)


class UnsoundError(ResearchError):
    """A model's folder is missing, damaged, or gives the wrong outputs."""


def model_identity(name: str) -> str:
    """A hub model is known by its name. A folder's files and an adapter can change under the same name."""
    if name in ADAPTERS:
        return f"{name}@{adapter_digest(name)}"
    folder = Path(name)
    if not folder.is_dir():
        return name
    files = [(p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in sorted(folder.rglob("*")) if p.is_file()]
    return f"{folder.resolve()}@{hashlib.sha256(repr(files).encode()).hexdigest()[:12]}"


def folder_of(kind: Kind, name: str, cache: Path) -> Path:
    key = hashlib.sha256(f"{_EXPORT_VERSION} {kind} {model_identity(name)}".encode()).hexdigest()[:12]
    return cache / "models" / f"{re.sub(r'[^A-Za-z0-9]+', '-', name)[-60:].strip('-')}-{key}"


def scratch_for(folder: Path) -> Path:
    """Returns a new place to prepare a model in. Its name is short, since Windows takes paths of 260 characters."""
    return folder.with_name(f"{_SCRATCH}{folder.name.rpartition('-')[2]}.{uuid.uuid4().hex[:8]}")


def prepared(kind: Kind, name: str, cache: Path) -> Encoder | None:
    """The model as ONNX, or None for one that will not export. One that is missing or unsound is prepared first."""
    folder = folder_of(kind, name, cache)
    with suppress(UnsoundError):
        return opened(kind, name, folder)
    from filelock import FileLock

    from research_agent.encoders import preparer

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        try:
            return opened(kind, name, folder)
        except UnsoundError as error:
            if folder.is_dir():
                log.warning("The stored model %s is unsound (%s), and will be replaced.", name, error)
        _clear_leftovers(folder)
        scratch = scratch_for(folder)
        try:
            (scratch / "model").mkdir(parents=True)
            encoder = preparer.prepare(kind, name, scratch)
            with suppress(FileNotFoundError):
                folder.rename(scratch / "replaced")
            (scratch / "model").rename(folder)
            return encoder
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def opened(kind: Kind, name: str, folder: Path, *, check_again: bool = False) -> Encoder | None:
    """A model's outputs are checked unless its manifest says that files of these sizes have passed."""
    from research_agent.encoders import probes
    from research_agent.encoders.onnx_encoder import OnnxEncoder

    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if "not_exported" in manifest:
            return None  # and it is checked on torch, each time
        encoder, sizes = OnnxEncoder(folder), [(folder / each).stat().st_size for each in (GRAPH, TOKENIZER)]
        is_checked = manifest.get("checked") == sizes and not check_again
        fault = "" if is_checked else probes.fault(kind, name, encoder)
    except Exception as error:  # each library has its own for a damaged file
        fault = shorten(one_line(str(error)), 120) or type(error).__name__
    if fault:
        raise UnsoundError(fault)
    if not is_checked:
        with suppress(OSError):  # the cache may be read-only
            (part := folder / f"{MANIFEST}.{os.getpid()}").write_text(json.dumps(manifest | {"checked": sizes}))
            part.replace(folder / MANIFEST)
    return encoder


def _clear_leftovers(own: Path) -> None:
    """What killed preparations left: the scratch folders of every model whose lock nobody else holds."""
    from filelock import FileLock

    for scratch in own.parent.glob(f"{_SCRATCH}*"):
        key = scratch.name.removeprefix(_SCRATCH).partition(".")[0]
        lock = next(own.parent.glob(f"*{key}.lock"), None)
        with suppress(OSError):  # a lock's timeout is one
            if scratch.suffix:
                with FileLock(lock, timeout=0) if lock and lock.stem != own.name else nullcontext():
                    shutil.rmtree(scratch)
            elif scratch.stat().st_mtime < time.time() - 3_600:  # the first release's name no model
                shutil.rmtree(scratch)
