"""The page's routes. None takes a path on the disk: documents are named by the index, and reports by their runs."""

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import FastAPI, Form, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from research_agent.errors import ResearchError, UsageError
from research_agent.jobs import job_states
from research_agent.language.text import nfc
from research_agent.library.corpora import Corpus
from research_agent.report.export import MEDIA_TYPES, exported
from research_agent.report.export.content import content
from research_agent.report.view import References
from research_agent.web.excerpt import blocks
from research_agent.web.listings import job_rows, run_rows
from research_agent.web.pages import Pages
from research_agent.web.runs import RunView, find_run
from research_agent.web.source import Source, open_source
from research_agent.web.tasks import Tasks
from research_agent.workspace import Workspace

Text = Annotated[str, Form()]
Start = Annotated[int, Query(ge=0)]

_ASSETS = {"app.css": "text/css", "app.js": "text/javascript", "icon.svg": "image/svg+xml"}
_RECENT_RUNS, _RUNS_A_PAGE, _FILES_A_PAGE, _PASSAGES_A_PAGE = 5, 50, 200, 60


def make_app(ws: Workspace, tasks: Tasks) -> FastAPI:
    quiet: Any = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}
    app, pages = FastAPI(openapi_url=None, telemetry=quiet), Pages(ws)
    _explain_errors(app, pages)
    _corpus_routes(app, ws, tasks, pages)
    _run_routes(app, ws, tasks, pages)

    @app.get("/static/{name}")
    def asset(name: str) -> Response:
        if name not in _ASSETS:
            raise HTTPException(404)
        return Response(pages.asset(name), media_type=_ASSETS[name])

    @app.get("/jobs")
    def jobs(request: Request) -> Response:
        return pages.render(request, "jobs", jobs=job_rows(job_states(ws)))

    return app


def _explain_errors(app: FastAPI, pages: Pages) -> None:
    @app.exception_handler(ResearchError)
    def explained(request: Request, error: ResearchError) -> Response:
        return pages.render(request, "error", status=400 if isinstance(error, UsageError) else 404, cause=str(error))

    @app.exception_handler(HTTPException)
    @app.exception_handler(RequestValidationError)
    def wrong_address(request: Request, error: Exception) -> Response:
        return pages.render(request, "error", status=getattr(error, "status_code", 400), cause="")


def _corpus_routes(app: FastAPI, ws: Workspace, tasks: Tasks, pages: Pages) -> None:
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


def _run_routes(app: FastAPI, ws: Workspace, tasks: Tasks, pages: Pages) -> None:
    def found(run: str) -> RunView:
        return find_run(ws, run, tasks.questions.get(run))

    def corpus_of(run: RunView) -> Corpus | None:
        return next((corpus for corpus in ws.corpora() if corpus.folder == Path(run.folder)), None)

    def shown(run: RunView) -> dict[str, Any]:
        return content(run.report, run.report.path.parent)

    def source_of(run: RunView, number: int) -> Source:
        references, corpus = shown(run)["references"], corpus_of(run)
        if not 1 <= number <= len(references):
            raise HTTPException(404)
        citation = References(run.report).citations[number - 1]
        return open_source(ws.library(corpus.name) if corpus else None, citation, references[number - 1])

    @app.post("/runs")
    def ask(question: Text = "", corpus: Text = "", sources: Text = "", after: Text = "") -> Response:
        if not question.strip():
            raise UsageError("The question is empty. Type one and ask again.")
        earlier = ws.conversation(after)[-1].started if after else None
        chosen = corpus_of(found(after)) if after else ws.library(corpus or None).corpus
        if chosen is None:
            raise ResearchError("This report's corpus was removed. Run `research ingest FOLDER` to add it again.")
        patterns = earlier.sources if earlier else [line.strip() for line in sources.splitlines() if line.strip()]
        run = tasks.ask(chosen, question, patterns or None, earlier.session if earlier else None)
        return RedirectResponse(f"/runs/{run}", 303)

    @app.get("/runs")
    def runs(request: Request, start: Start = 0) -> Response:
        rows = run_rows(ws, tasks, start, _RUNS_A_PAGE + 1)
        return pages.render(request, "runs", runs=rows, start=start, size=_RUNS_A_PAGE)

    @app.get("/runs/{run}")
    def run_page(request: Request, run: str, ref: int | None = None) -> Response:
        view = found(run)
        corpus = corpus_of(view)
        if view.status != "saved":
            return pages.render(request, "running", corpus, run=view)
        source = None if ref is None else source_of(view, ref)
        return pages.render(request, "report", corpus, run=view, report=shown(view), source=source)

    @app.get("/runs/{run}/progress")
    def progress(request: Request, run: str) -> Response:
        return pages.render(request, "progress", run=found(run))

    @app.post("/runs/{run}/stop")
    def stop(run: str) -> Response:
        view = found(run)
        if view.task:
            view.task.cancel.set()
        return RedirectResponse(f"/runs/{view.id}", 303)

    @app.get("/runs/{run}/sources/{number}")
    def source(request: Request, run: str, number: int) -> Response:
        view = found(run)
        return pages.render(request, "source", corpus_of(view), source=source_of(view, number))

    @app.get("/runs/{run}/export/{to}")
    def export(run: str, to: str) -> Response:
        report = found(run).report
        path = report.path
        data = exported(report, path.parent, to, ws.settings)
        disposition = f"attachment; filename*=UTF-8''{quote(f'{path.stem}.{to}', safe='')}"
        return Response(data, media_type=MEDIA_TYPES[to], headers={"Content-Disposition": disposition})
