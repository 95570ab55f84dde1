"""Pins default models to their latest revisions, and records their precision and the original's outputs."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any, cast

import torch
from huggingface_hub import model_info, snapshot_download

from research_agent.encoders import hub, probes
from research_agent.encoders.adapters import repository_of
from research_agent.encoders.cache import MANIFEST, Kind
from research_agent.encoders.conversion import convert
from research_agent.encoders.torch_encoder import TorchEncoder


def pinned(kind: Kind, name: str, folder: Path) -> dict[str, Any]:
    probes.KNOWN.pop(name, None)
    revision = model_info(repository_of(name)).sha
    files = snapshot_download(repository_of(name), revision=revision, allow_patterns=hub.FILES)
    convert(kind, name, files, folder)
    outputs = probes.sample(probes.outputs(kind, TorchEncoder(kind, name, "cpu", files, dtype=torch.float32)))
    precision = json.loads((folder / MANIFEST).read_bytes())["precision"]
    return {"revision": revision, "precision": precision, "outputs": [round(float(each), 3) for each in outputs]}


def save() -> None:
    lines = [f" {json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted(probes.KNOWN.items())]
    probes.KNOWN_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    kind, *names = sys.argv[1:]
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            probes.KNOWN[name] = pinned(cast(Kind, kind), name, Path(folder))
    save()
