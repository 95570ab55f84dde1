"""Jobs."""

from contextlib import suppress
from pathlib import Path

from fastapi import FastAPI, Request, Response

from research_agent.errors import ResearchError
from research_agent.jobs import job_states
from research_agent.report.model import Report
from research_agent.web.listings import Row
from research_agent.web.site import Site


def add(app: FastAPI, site: Site) -> None:
    @app.get("/jobs")
    def jobs(request: Request) -> Response:
        return site.pages.render(request, "jobs", jobs=job_rows(job_states(site.ws)))


def job_rows(jobs: list[Row]) -> list[Row]:
    return [job | {"run": _run_of(job["report"])} for job in jobs]


def _run_of(report: str | None) -> str | None:
    with suppress(ResearchError):
        return Report.load(Path(report)).run if report else None
    return None
