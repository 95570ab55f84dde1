"""The grid: making one, and working in it."""

from fastapi import FastAPI

from research_agent.web.site import Site


def add(app: FastAPI, site: Site) -> None:
    pass
