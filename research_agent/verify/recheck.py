"""Which of a saved report's citations no longer hold in today's folder."""

from __future__ import annotations

from collections.abc import Iterator

from research_agent.library.library import Library
from research_agent.report.view import Json
from research_agent.types import Evidence
from research_agent.verify.quotes import cite


def recheck(report: Json, library: Library) -> list[Json]:
    """Each citation of a file, with `holds`, a `state` and, where the quote has moved, its place `now`."""
    return [
        {"of": owner, **{key: citation[key] for key in ("source", "locator", "quote")}, **_state(citation, library)}
        for owner, citation in _citations(report)
        if citation and citation["hash"]
    ]


def _citations(report: Json) -> Iterator[tuple[str, Json]]:
    for claim in report["claims"]:
        yield from ((claim["id"], citation) for citation in claim["citations"])
    for number, work in enumerate(report["calculations"], 1):
        yield from ((f"calculation {number}", item["citation"]) for item in work["inputs"])
    for number, conflict in enumerate(report["conflicts"], 1):
        yield from ((f"conflict {number}", c) for position in conflict["positions"] for c in position["citations"])
    for exhibit in report["exhibits"]:
        yield from ((exhibit["kind"], citation) for citation in exhibit["citations"])


def _state(citation: Json, library: Library) -> Json:
    files, source = library.files(), citation["source"]
    same = [file.source for file in files if file.hash == citation["hash"]]
    if source in same:
        return _result(True, "unchanged")
    if all(file.source != source for file in files):
        if same:
            return _result(True, "renamed", same[0])
        return _result(False, "unreadable" if library.unread([source]) else "deleted")
    if citation["kind"] != "document":
        return _result(False, "changed")  # a query's result cannot be found again by its words
    passages = (Evidence(**vars(passage)) for passage in library.store.passages_of(source))
    found = [now for passage in passages if (now := cite(passage, citation["quote"]))]
    for now in found:
        if now.context == citation["context"]:
            return _result(True, "still_there", f"{source}, {now.locator}")
    return _result(False, "context_changed" if found else "quote_gone")


def _result(holds: bool, state: str, now: str | None = None) -> Json:
    return {"holds": holds, "state": state, "now": now}
