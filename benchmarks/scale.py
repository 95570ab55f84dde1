"""Time and memory at 1,000 and 10,000 made-up documents, and warm search at 100,000 passages."""

import random
import time
from pathlib import Path
from statistics import fmean, median

import numpy as np
import psutil

from benchmarks import corpus_maker
from benchmarks.processes import python, research
from benchmarks.reporting import parser, show, work_folder
from research_agent import Workspace, encoders
from research_agent.library import vectors


def documents(work: Path) -> None:
    costs = {}
    for count in (1_000, 10_000):
        docs = corpus_maker.make(work / f"docs{count}", count, 4)
        costs[count] = cost = research(work / f"home{count}", "ingest", docs)
        show(f"Ingest of {count:,} documents, peak GB", cost.gigabytes, most=1.5, note=f"{cost.seconds:.0f} s")
    show("Time at 10,000 over time at 1,000", costs[10_000].seconds / costs[1_000].seconds, most=12)
    whole = research(work / "home10000", "ingest", docs).seconds
    with Workspace(work / "home10000") as ws:
        began = time.perf_counter()
        assert ws.ingest(docs).unchanged == 10_000
        seconds = time.perf_counter() - began
    show("Sync of 10,000 unchanged files, seconds", seconds, most=1, note=f"the whole command: {whole:.2f} s")


def build_passages(work: Path) -> None:
    """Real text and keywords, with made-up vectors: clusters around the real vectors of a few passages."""
    docs = corpus_maker.make(work / "long", 1_000, 1_415)
    rng, random_numbers = random.Random(0), np.random.default_rng(0)
    with Workspace(work / "home-long") as ws:
        library = ws.library(docs=docs)
        library.refresh(embed=False)
        name = encoders.EMBEDDERS[False]
        centres = encoders.embedder(name, ws.settings).embed(
            [corpus_maker.sentence(rng) for _ in range(300)], "document"
        )
        with library.store.write() as db:
            db.execute("UPDATE meta SET value = ? WHERE name = 'embedder'", [name])
            for (key,) in db.execute("SELECT DISTINCT vector FROM passages").fetchall():
                vector = centres[rng.randrange(300)] + 0.02 * random_numbers.standard_normal(384, np.float32)
                db.execute("INSERT INTO vectors VALUES (?, ?)", [key, (vector / np.linalg.norm(vector)).tobytes()])
        ws.ingest(docs)


def search_passages(work: Path) -> None:
    rng = random.Random(1)
    with Workspace(work / "home-long", rerank=False) as ws:
        ws.search("Warm up")
        queries, seconds = [corpus_maker.sentence(rng) for _ in range(50)], []
        for query in queries:
            began = time.perf_counter()
            ws.search(query)
            seconds.append(time.perf_counter() - began)
        memory, library, recalls = psutil.Process().memory_info().rss / 1e9, ws.library(), []
        with library.store.read() as db:
            for vector in encoders.embedder(encoders.EMBEDDERS[False], ws.settings).embed(queries[:10], "query"):
                ids, cosines = vectors.scan(db, vector)
                exact = [ids[place] for place in np.argsort(-cosines)[:10]]
                keys = [
                    db.execute("SELECT vector FROM passages WHERE id = ?", [number]).fetchone()[0] for number in exact
                ]
                recalls.append(len(set(keys) & set(library._chroma.nearest(db, vector, 300) or [])) / 10)
        note = f"{ws.status()[0]['passages']:,} passages; Chroma finds {fmean(recalls):.2f} of the exact top 10"
    show("Warm search before reranking, median ms", 1_000 * median(seconds), most=100, note=note)
    show("Memory while searching, GB", memory, most=1.5)


if __name__ == "__main__":
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--only", choices=["documents", "build", "search"])
    given = arguments.parse_args()
    with work_folder(given.work) as folder:
        if given.only in (None, "documents"):
            documents(folder)
        if given.only is None:
            python("benchmarks.scale", "--only", "build", "--work", folder)  # apart, so its memory is not counted
        if given.only == "build":
            build_passages(folder)
        if given.only in (None, "search"):
            search_passages(folder)
