"""`research grid` on the cuad contracts: how right its cells are, and what it costs."""

import shutil
from collections import Counter
from pathlib import Path
from unittest import mock

from benchmarks import datasets, outcomes, processes
from benchmarks.outcomes import Question
from benchmarks.reporting import parser, show, work_folder
from research_agent import Workspace
from research_agent.answers import local_reader
from research_agent.grid import reading

_COPIES = 10


def scored(ws: Workspace, folder: Path, asked: list[Question], out: Path) -> Counter[str]:
    columns = list(dict.fromkeys(each["question"] for each in asked))
    sources = {each["id"]: datasets.given(each, folder)[0] for each in asked}
    grid = ws.grid(columns, "cuad", sorted(set(sources.values())), out).grid
    rows, counts = {row.source: row.cells for row in grid.rows}, Counter()
    for question in asked:
        cell = rows[sources[question["id"]]][columns.index(question["question"])]
        text = [" ".join([cell.value or "", *(each.quote for each in cell.citations)])]
        counts[outcomes.outcome(question, text * (cell.state == "answered"), text * (cell.state == "unsure"))] += 1
        counts["answerable" if outcomes.is_answerable(question) else "absent"] += 1
    return counts


def accuracy(data: Path, work: Path, label: str = "", parts: tuple[str, ...] = ("development", "held out")) -> None:
    folder, asked = datasets.folder(data, "cuad", work), datasets.questions(data, "cuad")
    contracts = datasets.split(sorted({each["given"][0] for each in asked}))
    with Workspace(work / "home") as ws:
        ws.ingest(folder, "cuad")
        counts = {
            part: scored(ws, folder, [each for each in asked if each["given"][0] in contracts[part]], work / "reports")
            for part in parts
        }
    for part, n in (counts | {"all": sum(counts.values(), Counter())} if len(parts) > 1 else counts).items():
        name = f"{label}{part}"
        show(f"{name}: right, of {n['answerable']}", n["right"] / n["answerable"], least=0.70)
        show(f"{name}: right or unsure", (n["right"] + n["nearest"]) / n["answerable"], least=0.90)
        show(f"{name}: absent and not answered, of {n['absent']}", n["refused"] / n["absent"], least=0.85)
        show(f"{name}: wrong, of all", n["wrong"] / (n["answerable"] + n["absent"]), most=0.12)


def sweep(data: Path, work: Path) -> None:
    for odds in (0.6, 0.75, 0.9, 1.05):
        # The method's number is part of a stored cell's key.
        with mock.patch.object(local_reader, "CELL_ANSWERED_FROM", odds), mock.patch.object(reading, "_METHOD", odds):
            accuracy(data, work, f"from {odds}, ", ("development",))


def speed(data: Path, work: Path, copies: int) -> float:
    """Each copy has other bytes, so that no cell is shared."""
    home, docs = work / f"speed-{copies}", work / f"contracts-{copies}"
    shutil.rmtree(home, ignore_errors=True)
    docs.mkdir(parents=True, exist_ok=True)
    for path in (data / "cuad" / "docs").iterdir():
        for copy in range(copies):
            (docs / f"{copy}-{path.name}").write_bytes(path.read_bytes() + b"\n" * copy)
    columns = sorted({each["question"] for each in datasets.questions(data, "cuad")})
    processes.research(home, "ingest", docs)
    first, again = (processes.research(home, "grid", *columns, "--out", work / "reports") for _ in range(2))
    size = f"{len(list(docs.iterdir()))} contracts by {len(columns)} questions"
    show(f"{size}: seconds", first.seconds, most=180 if copies == 1 else None)
    show(f"{size}: GB", first.gigabytes, most=2)
    show(f"{size}: share of that for a rerun", again.seconds / first.seconds, most=0.05)
    return first.seconds


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=["accuracy", "sweep", "speed", "scale"], default="accuracy")
    given = arguments.parse_args()
    with work_folder(given.work) as work:
        if given.only in ("accuracy", "sweep"):
            (accuracy if given.only == "accuracy" else sweep)(given.data, work)
        else:
            seconds = speed(given.data, work, 1)
            if given.only == "scale":
                show("Ten times the contracts, times as long", speed(given.data, work, _COPIES) / seconds, most=11)
