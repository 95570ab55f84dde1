"""What every route works with."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Form, Query, Response

from research_agent.library.corpora import Corpus
from research_agent.report.export.content import content
from research_agent.web.pages import Pages
from research_agent.web.runs import RunView, find_run
from research_agent.web.tasks import Tasks
from research_agent.workspace import Workspace

Text = Annotated[str, Form()]
Texts = Annotated[list[str] | None, Form()]
Start = Annotated[int, Query(ge=0)]


def download(name: str, data: bytes, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, media_type=media_type, headers={"Content-Disposition": disposition})


class Site:
    def __init__(self, ws: Workspace, tasks: Tasks) -> None:
        self.ws, self.tasks, self.pages = ws, tasks, Pages(ws)

    def run(self, run: str) -> RunView:
        return find_run(self.ws, run, self.tasks.questions.get(run))

    def corpus_of(self, run: RunView) -> Corpus | None:
        return next((corpus for corpus in self.ws.corpora() if corpus.folder == Path(run.folder)), None)

    def shown(self, run: RunView) -> dict[str, Any]:
        return content(run.report, run.report.path.parent)
