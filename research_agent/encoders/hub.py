"""Downloads the default models at their pinned revisions, and says why a model cannot be had."""

from __future__ import annotations

from pathlib import Path

from research_agent.encoders.adapters import repository_of
from research_agent.encoders.probes import KNOWN
from research_agent.errors import MissingModelError, ModelError
from research_agent.language.text import one_line
from research_agent.secrecy import safe_to_show

FILES = ["*.json", "*.txt", "*.model", "model.safetensors"]
_ANSWER_SECONDS = 10
_NOT_SERVED = (403, 404)


def stored(name: str) -> str | None:
    """Its folder in Hugging Face's own cache, if the weights are there. Other files may not be."""
    from huggingface_hub import try_to_load_from_cache

    weights = try_to_load_from_cache(repository_of(name), "model.safetensors", revision=KNOWN[name]["revision"])
    return str(Path(weights).parent) if isinstance(weights, str) else None


def download(name: str, scratch: Path | None = None) -> str:
    """The folder of its files: the stored one, completed, or else a new one in `scratch`."""
    import huggingface_hub as hub

    try:
        revision, own = _served(repository_of(name), KNOWN[name]["revision"]), None if stored(name) else scratch
        return str(hub.snapshot_download(repository_of(name), revision=revision, local_dir=own, allow_patterns=FILES))
    except Exception as error:
        if folder := stored(name):
            return folder
        reply = getattr(error, "response", None)  # the library's own words for one are advice about tokens
        cause = cause_of(error) if reply is None else f"HTTP {reply.status_code} {reply.reason_phrase}"
        raise failure(name, f"{safe_to_show(hub.constants.ENDPOINT)}: {cause}") from error


def cause_of(error: BaseException) -> str:
    """With the error beneath it, since libraries wrap a refused connection or a bad certificate in general advice."""
    root = error
    while root.__cause__:
        root = root.__cause__
    outer, inner = (one_line(str(each)).rstrip(".") or type(each).__name__ for each in (error, root))
    return safe_to_show(outer if inner in outer else f"{outer}: {inner}")


def failure(name: str, cause: str) -> ModelError:
    message = (
        f"Cannot load or download the model {name} ({cause}). Check the name and your connection to huggingface.co, "
        "or set a local model folder (see docs/settings.md)."
    )
    return (MissingModelError if name in KNOWN else ModelError)(message, cause)


def _served(name: str, pinned: str) -> str | None:
    """A mirror may have only a model's latest revision, which must then give the known outputs."""
    from huggingface_hub import model_info
    from huggingface_hub.errors import HfHubHTTPError

    try:
        return model_info(name, revision=pinned, timeout=_ANSWER_SECONDS).sha
    except HfHubHTTPError as error:
        if error.response.status_code not in _NOT_SERVED:
            raise
    return model_info(name, timeout=_ANSWER_SECONDS).sha
