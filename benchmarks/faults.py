"""Kills ingests, grids and the upgrade of an old home at random moments, and compares each with a run left alone."""

import multiprocessing
import os
import random
import shutil
import sqlite3
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import cycle
from multiprocessing.process import BaseProcess
from pathlib import Path

from benchmarks import corpus_maker
from benchmarks.reporting import parser, show, work_folder
from research_agent import Workspace, cli, encoders
from research_agent.jobs import job_states
from research_agent.library.store import MIGRATIONS
from research_agent.report.model import Report

FIXTURES = Path(__file__).parent.parent / "tests" / "fixtures"
_MADE_IN = "/tmp/example"
_QUERIES = ["Who insures the batteries in Busan?", "vehicles returned to Leeds"]
_COLUMNS = ["Within how many days?", "Under which order?"]

# Commands start from a process that has done the imports, so that a kill falls in the work and a round is short.
_PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
multiprocessing.set_forkserver_preload(
    ["chromadb", "onnxruntime", "research_agent.cli", "research_agent.workspace", "research_agent.jobs.ledger"]
)

Rounds = Iterator[tuple[str | None, bool]]  # where the kill fell, if the command was still running; whether all is well


def _research(home: Path, commands: tuple[list[object], ...]) -> None:
    os.environ.update(RESEARCH_HOME=str(home), RESEARCH_CHROMA_FROM="0", RESEARCH_ENGINE="extractive")
    with Path(os.devnull).open("w") as sys.stdout:
        sys.stderr = sys.stdout
        for command in commands:
            cli.app(list(map(str, command)), standalone_mode=False)


def start(home: Path, *commands: list[object]) -> BaseProcess:
    process = _PROCESSES.Process(target=_research, args=[home, commands])
    process.start()
    return process


def seconds_of(process: BaseProcess) -> float:
    began = time.monotonic()
    process.join()
    if process.exitcode:
        raise SystemExit("A command failed with no kill.")
    return time.monotonic() - began


def kill(process: BaseProcess, seconds: float, after: Callable[[], object] = lambda: True) -> bool:
    """Whether it was still running."""
    while process.is_alive() and not after():
        time.sleep(0.0005)
    process.join(seconds)
    process.kill()
    process.join()
    if process.exitcode and process.exitcode > 0:
        raise SystemExit("A command failed before its kill.")
    return bool(process.exitcode)


def copy_fixture(fixture: Path, root: Path) -> Path:
    """With the paths in it changed to where the copy is."""
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(fixture, root)
    for path in [*root.glob("home/*.db"), *root.glob("home/jobs/jobs.db")]:
        with closing(sqlite3.connect(path)) as db, db:
            columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
            for table, column in db.execute(columns).fetchall():
                moved = f'UPDATE {table} SET "{column}" = replace("{column}", ?1, ?2) WHERE instr("{column}", ?1)'
                db.execute(f"""{moved} AND typeof("{column}") = 'text'""", [_MADE_IN, root.as_posix()])
    return root


def after_ingest(home: Path, docs: Path) -> object:
    """All that a user could see, and every key that Chroma can find."""
    with Workspace(home, chroma_from=0, rerank=False) as ws:
        ws.ingest(docs)
        status, library = ws.status()[0], ws.library()
        vector = encoders.embedder(status["embedding_model"], ws.settings).embed(_QUERIES[:1], "query")[0]
        with library.store.read() as db:
            keys = library._chroma.nearest(db, vector, status["passages"])
        return status, [ws.search(query) for query in _QUERIES], sorted(keys or ["Chroma is not in use"])


def change(docs: Path, rng: random.Random) -> None:
    files = sorted(docs.rglob("*.md"))
    edited, renamed, deleted = rng.sample(files, len(files) // 3), rng.choice(files), rng.choice(files)
    for path in [*edited, docs / f"new{rng.getrandbits(32)}.md"]:
        path.write_text(corpus_maker.document(rng, 2), "utf-8")
    renamed.rename(renamed.with_stem(f"moved{rng.getrandbits(32)}"))
    deleted.unlink(missing_ok=True)


def is_as_clean(home: Path, docs: Path) -> bool:
    clean = home.with_name("clean")
    shutil.rmtree(clean, ignore_errors=True)
    return after_ingest(home, docs) == after_ingest(clean, docs)


def ingests(work: Path, rng: random.Random) -> Rounds:
    docs, home = corpus_maker.make(work / "docs", 30, 2), work / "home"
    after_ingest(home, docs)
    [index] = home.glob("corpora/*")
    chroma = index / "chroma" / "chroma.sqlite3"
    change(docs, rng)
    usual = seconds_of(start(home, ["ingest", docs]))
    for is_aimed in cycle([True, False]):
        change(docs, rng)
        before, process = chroma.stat().st_mtime_ns, start(home, ["ingest", docs])
        if is_aimed:
            killed = kill(process, rng.uniform(0, 0.04), lambda: chroma.stat().st_mtime_ns != before)  # noqa: B023
        else:
            killed = kill(process, rng.uniform(0, usual))
        place = "elsewhere" if (index / "chroma.json").exists() else "while Chroma was being written"
        yield place if killed else None, is_as_clean(home, docs)


def grids(work: Path, rng: random.Random) -> Rounds:
    docs, ingested, home = corpus_maker.make(work / "docs", 3, 3), work / "ingested", work / "home"
    out = home / "reports"
    after_ingest(ingested, docs)

    def begin() -> BaseProcess:
        shutil.rmtree(home, ignore_errors=True)
        return start(shutil.copytree(ingested, home), ["grid", *_COLUMNS, "--out", out])

    seconds_of(begin())  # the models may have to be prepared
    usual = seconds_of(begin())
    expected = Report.load(next(out.glob("*.json"))).grid
    log = next(home.glob("corpora/*")) / "library.db-wal"

    def has_a_cell() -> bool:
        with suppress(OSError):
            return log.stat().st_size > 0
        return False

    for is_aimed in cycle([True, False]):
        delay = rng.uniform(0, usual)
        killed = kill(begin(), delay / 4, has_a_cell) if is_aimed else kill(begin(), delay)
        with Workspace(home, chroma_from=0, engine="extractive") as ws:
            with ws.library().store.read() as db:
                cells = db.execute("SELECT count(*) FROM cells").fetchone()[0]
            runs = ws.runs()
            report = ws.resume(runs[0]["run"]) if runs else ws.grid(_COLUMNS, out=out)
        is_whole = all(path.stat().st_size for path in out.iterdir() if not path.name.startswith("."))
        place = "with cells stored" if cells else "before the first cell"
        yield place if killed else None, is_whole and report.grid == expected


def upgrades(work: Path, rng: random.Random) -> Rounds:
    """Of a home that the first release made."""
    root = work / "example"
    home, docs = root / "home", root / "docs"

    def begin() -> BaseProcess:
        copy_fixture(FIXTURES / "format-1", root)
        return start(home, ["status"], ["jobs"], ["ingest", docs])

    def seen() -> object:
        with Workspace(home) as ws:
            return ws.status(), ws.runs(), ws.memories(), job_states(ws), after_ingest(home, docs)

    usual = seconds_of(begin())
    [store] = home.glob("corpora/*/library.db")
    expected = seen()[1:]
    signs = [store.with_name("library.db-wal").exists, (home / "jobs" / "jobs.db-journal").exists]
    for sign in cycle([*signs, None]):
        killed = kill(begin(), rng.uniform(0, 0.004), sign) if sign else kill(begin(), rng.uniform(0, usual))
        # On a copy, since opening it mends what the kill left.
        with closing(sqlite3.connect(shutil.copytree(store.parent, root / "copy") / store.name)) as db:
            is_between = db.execute("PRAGMA user_version").fetchone()[0] < len(MIGRATIONS)
        place = "before the index had its new format" if is_between else "after that"
        yield place if killed else None, seen()[1:] == expected


def survive(rounds: Rounds, kills: int) -> tuple[int, Counter[str]]:
    """How many outcomes differ, and where the kills fell."""
    mismatches, places = 0, Counter[str]()
    while places.total() < kills:
        place, is_well = next(rounds)
        places.update([place] if place else [])
        mismatches += not is_well
    return mismatches, places


def at_once(work: Path, rng: random.Random, rounds: int) -> int:
    """Two ingests and a question. Gives how many failed or differ."""
    docs, home, faults = corpus_maker.make(work / "docs", 30, 2), work / "home", 0
    after_ingest(home, docs)
    for _ in range(rounds):
        change(docs, rng)
        commands = [["ingest", docs], ["ingest", docs], ["ask", _QUERIES[0], "--out", work / "reports"]]
        for process in [start(home, command) for command in commands]:
            process.join()
            faults += process.exitcode != 0
        faults += not is_as_clean(home, docs)
    return faults


if __name__ == "__main__":
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--kills", type=int, default=300)
    kinds, chance, total = [upgrades, grids, ingests], random.Random(0), 0
    with work_folder(None) as scratch:
        for kind in kinds:
            differing, fell = survive(kind(scratch / kind.__name__, chance), arguments.parse_args().kills // len(kinds))
            note = f"{fell.total()} kills: " + ", ".join(f"{count} {place}" for place, count in fell.items())
            show(f"Outcomes that differ after killed {kind.__name__}", differing, most=0, note=note)
            total += differing
        differing = at_once(scratch / "at_once", chance, 5)
        show("Outcomes that differ after commands at once", differing, most=0, note="5 rounds")
    sys.exit(total + differing > 0)
