"""Damage, odd names, a full disk and a folder that moved: each gives one line, and the way on works."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from scripts import REFUND

from research_agent import ResearchError, Workspace

pytestmark = pytest.mark.slow

QUESTION = "What is the refund period?"
FILES = {"refunds.md": f"# Refunds\n\n{REFUND}"}


def one_line(outcome):
    status, _, progress = outcome
    assert status in (1, 2) and "Traceback" not in progress
    [line] = [line for line in progress.splitlines() if line.startswith("Error: ")]
    return line


def damage(path, table, column, where, at, byte):
    """Changes one byte of a stored value."""
    with closing(sqlite3.connect(path)) as db, db:
        row, value, kind = db.execute(
            f"SELECT rowid, CAST({column} AS BLOB), typeof({column}) FROM {table} WHERE {where}"
        ).fetchone()
        at = value.index(at) if isinstance(at, bytes) else at
        changed = value[:at] + byte + value[at + 1 :]
        db.execute(f"UPDATE {table} SET {column} = CAST(? AS {kind}) WHERE rowid = ?", [changed, row])


def interrupt(home, docs, out):
    def stop(update):
        if update.kind == "observed":
            raise KeyboardInterrupt

    with Workspace(home) as ws, pytest.raises(KeyboardInterrupt):
        ws.research(QUESTION, docs=docs, out=out, on_update=stop)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8(research, folder, tmp_path):
    docs, odd = folder(FILES), folder(FILES | {"jobs.txt": QUESTION}, os.fsdecode(b"caf\xe9"))
    (tmp_path / "link").symlink_to(odd)
    for command in [
        ("ingest", odd),
        ("ingest", "link"),
        (QUESTION, "--docs", odd),
        (QUESTION, "--docs", docs, "--out", odd),
        (QUESTION, "--docs", docs, "--template", odd / "jobs.txt"),
        ("diff", docs, odd),
        ("batch", odd / "jobs.txt", "--docs", docs),
    ]:
        assert r"caf\xe9" in one_line(research(*command)), command
    for command in [("ingest", docs, "--corpus", odd.name), ("memory", "add", odd.name), ("runs", odd.name)]:
        assert "not valid Unicode" in one_line(research(*command)), command
    assert [corpus["name"] for corpus in json.loads(research("status", "--json")[1])["corpora"]] == ["docs"]


@pytest.mark.parametrize(("at", "byte"), [(0, b"x"), (b"text", b"n"), (b"Customers", b"\xff")])
def test_a_damaged_passage(research, folder, home, at, byte):
    research("ingest", docs := folder(FILES))
    damage(next(home.glob("corpora/*/library.db")), "passages", "fields", "1", at, byte)
    assert "research remove docs" in one_line(research("search", "refund"))
    assert "research remove docs" in one_line(research(QUESTION))
    assert research("remove", "docs")[0] == 0
    assert REFUND in research(QUESTION, "--docs", docs)[1]


def test_a_damaged_vector(research, folder, home):
    research("ingest", folder(FILES))
    with closing(sqlite3.connect(next(home.glob("corpora/*/library.db")))) as db, db:
        db.execute("UPDATE vectors SET vector = substr(vector, 2)")
    assert "research remove docs" in one_line(research("search", "refund"))


def test_a_damaged_document_is_named_and_never_reused(research, folder, home):
    research("ingest", docs := folder(FILES))
    damage(next(home.glob("corpora/*/library.db")), "documents", "packed", "1", 0, b"\0")
    with Workspace(home) as ws, pytest.raises(ResearchError, match="research remove docs"):
        ws.read("refunds.md")
    (docs / "refunds.md").rename(docs / "policy.md")
    assert json.loads(research("ingest", docs, "--json")[1])["added"] == 1


@pytest.mark.parametrize(
    ("kind", "at", "byte"),
    [("started", 0, b"x"), ("started", b"refund", b"\xff"), ("observed", b"tool", b"p"), ("saved", b"status", b"x")],
)
def test_a_damaged_event_costs_only_its_run(research, folder, home, kind, at, byte):
    first = json.loads(research(QUESTION, "--docs", folder(FILES), "--session", "a", "--json")[1])["run"]
    research(QUESTION)
    damage(home / "journal.db", "events", "event", f"json_extract(event, '$.kind') = '{kind}'", at, byte)
    assert [run["status"] for run in json.loads(research("runs", "--json")[1])] == ["complete", "damaged"]
    assert "[damaged]" in research("runs")[1]
    for command in [("runs", first), ("resume", first), (QUESTION, "--session", "a")]:
        assert f"{first} is damaged. Run `research prune`" in one_line(research(*command))
    assert research("prune", "--yes")[0] == research(QUESTION, "--session", "a")[0] == 0
    assert [run["status"] for run in json.loads(research("runs", "--json")[1])] == ["complete", "complete"]


@pytest.mark.parametrize(("sound", "damaged"), [(b"packed BLOB", b"pbcked BLOB"), (b"tablecells", b"tablecel\x90s")])
def test_a_damaged_schema(research, folder, home, sound, damaged):
    research("ingest", folder(FILES))
    [path] = home.glob("corpora/*/library.db")
    path.write_bytes(path.read_bytes().replace(sound, damaged))
    with Workspace(home) as ws, pytest.raises(ResearchError, match="research remove docs"):
        ws.read("refunds.md")


def test_status_goes_on_past_a_damaged_index(research, folder, home):
    research("ingest", folder(FILES, "broken"))
    next(home.glob("corpora/*/library.db")).write_bytes(b"not a database" * 100)
    research("ingest", folder(FILES))
    status, printed, _ = research("status")
    assert status == 0 and "1 documents" in printed and "research remove broken" in printed
    assert "Vector search: exact scan" in printed
    sound, broken = json.loads(research("status", "--json")[1])["corpora"]
    assert set(broken) - set(sound) == {"error"} and set(sound) <= set(broken)


def test_remove_makes_room_on_a_full_disk(research, folder, home):
    home.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", home]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted")
    try:
        research("ingest", folder(FILES, "other"))
        research("ingest", folder(FILES))
        with pytest.raises(OSError, match="No space"):
            (home / "filler").write_bytes(bytes(5_000_000))
        assert "disk is full" in one_line(research("status"))
        assert "disk is full" in one_line(research("remove", "unknown"))
        assert research("remove", "docs")[0] == 0
        (home / "filler").unlink()
        assert [(c["name"], c["documents"]) for c in json.loads(research("status", "--json")[1])["corpora"]] == [
            ("other", 1)
        ]
    finally:
        subprocess.run(["umount", "--lazy", home], check=True)


def test_a_folder_that_moved(research, folder, home, out, tmp_path):
    docs, report = folder(FILES), "reports/what-is-the-refund-period.json"
    research(QUESTION, "--docs", docs, "--session", "a")
    interrupt(home, docs, out)
    assert "is about" in one_line(research("resume", "--docs", folder(FILES, "other")))
    moved = docs.rename(tmp_path / "moved")
    for command in [("check", report), ("resume",), ("and twice that?", "--session", "a")]:
        assert "add --docs FOLDER" in one_line(research(*command))
    assert "1 of 1 citations hold" in research("check", report, "--docs", moved)[1]
    resumed = json.loads(research("resume", "--docs", moved, "--json")[1])
    assert resumed["claims"][0]["text"] == REFUND and resumed["corpus"] == {"name": "moved", "folder": str(moved)}
    assert "30 × 2 = 60" in research("and twice that?", "--session", "a", "--docs", moved)[1]
    assert "60 × 3 = 180" in research("and triple that?", "--session", "a")[1]
