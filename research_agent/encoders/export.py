"""The process that prepares models. Each line of its input asks for one: `[kind, name, precision, scratch folder]`."""

from __future__ import annotations

import gc
import json
import sys
from pathlib import Path

from research_agent.encoders import hub, probes
from research_agent.encoders.cache import Kind
from research_agent.encoders.preparer import RESULT, STAGE
from research_agent.errors import ModelError


def _prepare(kind: Kind, name: str, precision: str | None, scratch: Path) -> None:
    def stage(text: str) -> None:
        (scratch / STAGE).write_text(text, "utf-8")

    stage("downloading")
    files = hub.download(name, scratch / "hub") if name in probes.KNOWN else None
    stage("loading PyTorch")
    gc.disable()  # collecting among so many new modules finds nothing, slowly
    from research_agent.encoders.conversion import convert

    gc.freeze()
    gc.enable()
    stage("converting" if files else "fetching and converting")
    convert(kind, name, files, scratch / "model", precision)


def main() -> None:
    for line in sys.stdin:
        kind, name, precision, folder = json.loads(line)
        scratch, cause = Path(folder), ""
        try:
            _prepare(kind, name, precision, scratch)
        except ModelError as error:
            cause = error.cause
        (scratch / "part").write_text(cause, "utf-8")
        (scratch / "part").replace(scratch / RESULT)
        gc.collect()


if __name__ == "__main__":
    main()
