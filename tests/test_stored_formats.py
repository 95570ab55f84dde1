"""What a release stored must open in every later one. Add a fixture for each new format; never change an old one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from research_agent import Workspace
from research_agent.jobs import job_states
from research_agent.report.model import Report
from research_agent.report.render import Renderer
from research_agent.settings import Settings

MADE_IN = "/tmp/example"


@pytest.fixture(params=sorted((Path(__file__).parent / "fixtures").glob("format-*")), ids=lambda path: path.name)
def stored(request, tmp_path):
    """A copy of the fixture, with the paths in it changed to where the copy is."""
    root = shutil.copytree(request.param, tmp_path / "example")
    moved = [("corpora", "corpora", "folder"), ("journal", "runs", "folder"), ("journal", "events", "event")]
    for file, table, column in moved:
        with closing(sqlite3.connect(root / "home" / f"{file}.db")) as db, db:
            db.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", [MADE_IN, root.as_posix()])
    return root


@pytest.mark.slow
def test_the_corpus_opens_without_its_folder(stored):
    shutil.rmtree(stored / "docs")
    with Workspace(stored / "home") as ws:
        assert ws.status()[0]["embedded"] == ws.status()[0]["passages"] == 3
        assert ws.search("Pro plan")[0].locator == "rows 2-3"
        assert "30 days" in ws.read("policy.md")


def test_runs_memory_and_job_history_open(stored):
    with Workspace(stored / "home") as ws:
        assert [run["status"] for run in ws.runs()] == ["interrupted", "complete", "complete", "complete"]
        assert ws.memories() == {1: "Give prices in dollars."}
        assert [(job["name"], job["status"]) for job in job_states(ws)] == [("refunds", "new")]


@pytest.mark.slow
def test_a_conversation_goes_on_and_a_run_resumes(stored):
    with Workspace(stored / "home") as ws:
        assert "$20" in ws.resume().to_dict()["claims"][0]["text"]
        report = ws.research("and half that?", session="prices", out=stored / "reports")
        assert report.to_dict()["calculations"][-1]["result"] == "900"


def test_a_reports_json_renders_again(stored):
    markdown = Renderer(Settings()).render(Report.load(stored / "reports" / "what-is-the-refund-period.json"))
    assert all(part in markdown for part in ("within 30 days of delivery", "**14 days**", "policy.md"))
