"""The form that starts a grid, new or like an earlier one."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import FastAPI, Form, Request, Response
from fastapi.responses import RedirectResponse

from research_agent.agent.assignment import Assignment
from research_agent.agent.tasks import grid_task, grid_title
from research_agent.errors import ResearchError, UsageError
from research_agent.grid.columns import MAX_CHARS, MAX_COLUMNS, columns_of
from research_agent.library.corpora import Corpus
from research_agent.web.grid_run import GridRuns
from research_agent.web.site import Site, Text, Texts


def add(app: FastAPI, site: Site, grids: GridRuns) -> None:
    def form(request: Request, corpus: Corpus, status: int = 200, **values: Any) -> Response:
        blank = {"columns": "", "sources": [], "with_amendments": False, "like": "", "problem": "", "error": ""}
        limits = {"columns": MAX_COLUMNS, "chars": MAX_CHARS}
        return site.pages.render(request, "grid-new", corpus, status, limits=limits, **blank | values)

    @app.get("/grids/new")
    def new(request: Request, corpus: str = "", like: str = "") -> Response:
        if like and (grid := grids.get(like)).library:
            lines = "".join(f"{column.question}\n" for column in grid.columns)
            kept: dict[str, Any] = {"sources": grid.sources or [], "with_amendments": grid.with_amendments}
            return form(request, grid.library.corpus, columns=lines, like=like, **kept)
        chosen = site.ws.library(corpus).corpus if corpus else site.pages.chosen(request)
        return form(request, chosen) if chosen else site.pages.render(request, "welcome")

    @app.post("/grids/new")
    def create(
        request: Request,
        corpus: Text,
        columns: Text = "",
        sources: Texts = None,
        with_amendments: Annotated[bool, Form()] = False,
        like: Text = "",
    ) -> Response:
        library, lines = site.ws.library(corpus), list(filter(None, map(str.strip, columns.splitlines())))
        # A line that is left as it was keeps the heading, type and hint that a file of columns gave it.
        earlier = {column.question: asdict(column) for column in grids.get(like).columns} if like else {}
        typed = {"columns": columns, "sources": sources or [], "with_amendments": with_amendments, "like": like}
        try:
            parsed = columns_of([earlier.get(line, line) for line in lines])
        except UsageError:
            problem = "none" if not lines else "many" if len(set(lines)) > MAX_COLUMNS else "long"
            return form(request, library.corpus, status=400, problem=problem, **typed)
        try:
            library.require(sources or [])
        except ResearchError as error:
            return form(request, library.corpus, status=400, error=str(error), **typed)
        assignment = Assignment(grid_title(parsed), sources or None, task=grid_task(parsed, with_amendments))
        return RedirectResponse(f"/grids/{site.tasks.ask(library.corpus, assignment)}", 303)
