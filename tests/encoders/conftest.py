import json
import shutil
import socket

import pytest

from research_agent.encoders.cache import MANIFEST, TOKENIZER, folder_of, prepared
from research_agent.settings import Settings


@pytest.fixture
def copy_model():
    """Copies a prepared model into another cache, as the first release would have left it."""

    def copy(kind, name, cache, *, vocabulary=True):
        prepared(kind, name, Settings().cache)
        folder = shutil.copytree(folder_of(kind, name, Settings().cache), folder_of(kind, name, cache))
        manifest, tokenizer = (json.loads((folder / each).read_bytes()) for each in (MANIFEST, TOKENIZER))
        manifest.pop("checked", None)
        (folder / MANIFEST).write_text(json.dumps(manifest))
        if not vocabulary:
            tokenizer["model"]["vocab"] = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
            (folder / TOKENIZER).write_text(json.dumps(tokenizer))
        return folder

    return copy


@pytest.fixture
def block_hub(monkeypatch, tmp_path):
    """From the call on, the hub is a port that refuses connections, and nothing of it is on the disk."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))

        def block():
            monkeypatch.setenv("HF_ENDPOINT", f"http://me:secret@127.0.0.1:{closed.getsockname()[1]}")
            monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
            monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
            return f"127.0.0.1:{closed.getsockname()[1]}"

        yield block
