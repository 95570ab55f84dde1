"""Kills ingests at random moments and runs several at once, and compares each outcome with a clean ingest."""

import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks import corpus_maker
from benchmarks.reporting import parser, show, work_folder
from research_agent import Workspace, encoders

_QUERIES = ["Who insures the batteries in Busan?", "vehicles returned to Leeds"]


@dataclass
class Outcome:
    kills: int = 0
    kills_in_chroma: int = 0
    mismatches: int = 0


def start(home: Path, *arguments: object) -> subprocess.Popen[bytes]:
    environment = os.environ | {
        "RESEARCH_HOME": str(home),
        "RESEARCH_CHROMA_FROM": "0",
        "RESEARCH_ENGINE": "extractive",
    }
    command = [sys.executable, "-m", "research_agent", *map(str, arguments)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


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


def kill_one(home: Path, docs: Path, rng: random.Random, *, in_chroma: bool) -> tuple[bool, bool]:
    """Whether the ingest was still running when it was killed, and whether Chroma was being written."""
    seal = next(home.glob("corpora/*")) / "chroma.json"
    process = start(home, "ingest", docs)
    if in_chroma:
        database = seal.with_name("chroma") / "chroma.sqlite3"
        before = database.stat().st_mtime_ns
        while process.poll() is None and database.stat().st_mtime_ns == before:
            time.sleep(0.001)
    time.sleep(rng.uniform(0, 0.04 if in_chroma else 2))
    running = process.poll() is None
    process.kill()
    process.wait()
    return running, running and not seal.exists()


def run(work: Path, kills: int, concurrent: int, documents: int) -> Outcome:
    rng, outcome = random.Random(0), Outcome()
    docs, home = corpus_maker.make(work / "docs", documents, 2), work / "home"
    after_ingest(home, docs)

    def compare() -> None:
        clean = work / f"clean{rng.getrandbits(32)}"
        outcome.mismatches += after_ingest(home, docs) != after_ingest(clean, docs)

    while outcome.kills < kills:
        change(docs, rng)
        killed, in_chroma = kill_one(home, docs, rng, in_chroma=outcome.kills % 2 == 0)
        outcome.kills += killed
        outcome.kills_in_chroma += in_chroma
        compare()
    for _ in range(concurrent):
        change(docs, rng)
        processes = [start(home, "ingest", docs), start(home, "ingest", docs)]
        processes.append(start(home, "ask", _QUERIES[0], "--out", work / "reports"))
        outcome.mismatches += sum(process.wait() != 0 for process in processes)
        compare()
    return outcome


if __name__ == "__main__":
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--kills", type=int, default=50)
    with work_folder(None) as scratch:
        result = run(scratch, arguments.parse_args().kills, concurrent=5, documents=150)
    note = f"{result.kills} kills, {result.kills_in_chroma} while Chroma was being written; 5 concurrent rounds"
    show("Outcomes that differ from a clean ingest", result.mismatches, most=0, note=note)
    sys.exit(result.mismatches > 0)
