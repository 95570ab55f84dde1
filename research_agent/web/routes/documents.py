"""A corpus: the question box, its files and syncing."""

from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse

from research_agent.language.text import nfc
from research_agent.web.excerpt import blocks
from research_agent.web.listings import run_rows
from research_agent.web.site import Site, Start, Text

_RECENT_RUNS, _FILES_A_PAGE, _PASSAGES_A_PAGE = 5, 200, 60


def add(app: FastAPI, site: Site) -> None:
    ws, tasks, pages = site.ws, site.tasks, site.pages

    @app.get("/")
    def home(request: Request, corpus: str | None = None) -> Response:
        if not ws.corpora():
            return pages.render(request, "welcome")
        library = ws.library(corpus)
        runs = run_rows(ws, tasks, 0, _RECENT_RUNS, library.corpus)
        sync = tasks.syncs.get(library.corpus.folder)
        return pages.render(request, "ask", library.corpus, index=library.status(), sync=sync, runs=runs)

    @app.get("/documents")
    def documents(request: Request, corpus: str | None = None, find: str = "", start: Start = 0) -> Response:
        if not ws.corpora():
            return pages.render(request, "welcome")
        library, wanted = ws.library(corpus), nfc(find).strip().casefold()
        index = library.status()
        return pages.render(
            request,
            "documents",
            library.corpus,
            index=index,
            sync=tasks.syncs.get(library.corpus.folder),
            files=[file for file in library.files() if wanted in f"{file.source}\n{file.title}".casefold()],
            unread=[file for file in index["unread"] if wanted in file["source"].casefold()],
            find=find,
            start=start,
            size=_FILES_A_PAGE,
        )

    @app.get("/files")
    def files(request: Request, corpus: str, find: str = "") -> Response:
        return pages.render(request, "files", ws.library(corpus).corpus, find=find)

    @app.get("/document")
    def document(request: Request, source: str, corpus: str | None = None, start: Start = 0) -> Response:
        library = ws.library(corpus)
        passages = library.store.passages_of(nfc(source))
        if not passages:
            raise library.not_found(source, among=library.files())
        return pages.render(
            request,
            "document",
            library.corpus,
            source=source,
            blocks=blocks(passages[start : start + _PASSAGES_A_PAGE]),
            start=start,
            size=_PASSAGES_A_PAGE,
            total=len(passages),
        )

    @app.post("/sync")
    def start_sync(corpus: Text) -> Response:
        tasks.sync(ws.library(corpus).corpus)
        return RedirectResponse(f"/documents?{urlencode({'corpus': corpus})}", 303)

    @app.get("/sync")
    def sync_progress(request: Request, corpus: str) -> Response:
        chosen = ws.library(corpus).corpus
        return pages.render(request, "sync", chosen, sync=tasks.syncs.get(chosen.folder))
