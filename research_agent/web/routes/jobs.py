"""Jobs, what changed in each, and running one now."""

import secrets

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from research_agent.jobs.history import past_runs
from research_agent.jobs.ledger import Ledger
from research_agent.jobs.pages import summary
from research_agent.report.changes import marked_words
from research_agent.templating import labels
from research_agent.web.job_board import JobBoard, find_job
from research_agent.web.job_report import job_report
from research_agent.web.site import Site, Start, Text

_RUNS_A_PAGE = 20


def add(app: FastAPI, site: Site) -> None:
    ws, board = site.ws, JobBoard(site.ws, site.tasks)

    def render(request: Request, view: str, **values: object) -> Response:
        t = labels(site.pages.language(request), "jobs/labels.yaml")
        return site.pages.render(request, view, None, 200, t=t, summary=summary, marked_words=marked_words, **values)

    @app.get("/jobs")
    def jobs(request: Request) -> Response:
        with Ledger(ws.home) as ledger:
            rows = [board.row(ledger, entry) | {"runs": ledger.history(entry.key, 1)} for entry in ledger.entries()]
        return render(request, "jobs", jobs=rows)

    @app.get("/jobs/{job}")
    def job_page(request: Request, job: str, report: str | None = None, start: Start = 0) -> Response:
        with Ledger(ws.home) as ledger:
            row = board.row(ledger, find_job(ledger, job))
            entry = find_job(ledger, job)  # after the row, so that a run shown as ended has its report
            runs = past_runs(ledger, entry)
        reported = [run for run in runs if run["report"]]
        shown = next((run for run in reported if report in (None, run["report"])), None)
        if report and not shown:
            raise HTTPException(404)
        return render(
            request,
            "job",
            job=row,
            runs=runs,
            shown=shown and shown | job_report(ws, entry, shown["report"]) | {"is_latest": shown is reported[0]},
            start=start,
            size=_RUNS_A_PAGE,
            form=secrets.token_hex(8),
        )

    @app.get("/jobs/{job}/progress")
    def progress(request: Request, job: str) -> Response:
        with Ledger(ws.home) as ledger:
            return render(request, "job-status", job=board.row(ledger, find_job(ledger, job)))

    @app.post("/jobs/{job}/run")
    def run(job: str, form: Text) -> Response:
        with Ledger(ws.home) as ledger:
            board.run(ledger, job, form)
        return RedirectResponse(f"/jobs/{job}", 303)
