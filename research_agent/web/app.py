"""Puts the routes together."""

from pathlib import PurePosixPath
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from research_agent.errors import ResearchError, UsageError
from research_agent.templating import BUILT_IN
from research_agent.web.pages import Pages
from research_agent.web.routes import documents, grid, jobs, reports, rows
from research_agent.web.site import Site
from research_agent.web.tasks import Tasks
from research_agent.workspace import Workspace

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def make_app(ws: Workspace, tasks: Tasks) -> FastAPI:
    quiet: Any = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}
    app, site = FastAPI(openapi_url=None, telemetry=quiet), Site(ws, tasks)
    assets = {file.name for file in (BUILT_IN / "web").iterdir() if file.suffix in _MEDIA_TYPES}
    _explain_errors(app, site.pages)
    for routes in (documents, reports, rows, grid, jobs):
        routes.add(app, site)

    @app.get("/static/{name}")
    def asset(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404)
        return Response(site.pages.asset(name), media_type=_MEDIA_TYPES[PurePosixPath(name).suffix])

    return app


def _explain_errors(app: FastAPI, pages: Pages) -> None:
    @app.exception_handler(ResearchError)
    def explained(request: Request, error: ResearchError) -> Response:
        return pages.render(request, "error", status=400 if isinstance(error, UsageError) else 404, cause=str(error))

    @app.exception_handler(HTTPException)
    @app.exception_handler(RequestValidationError)
    def wrong_address(request: Request, error: Exception) -> Response:
        return pages.render(request, "error", status=getattr(error, "status_code", 400), cause="")
