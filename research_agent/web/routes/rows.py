"""From a count or a total to the rows behind it."""

from fastapi import FastAPI

from research_agent.web.site import Site


def add(app: FastAPI, site: Site) -> None:
    pass
