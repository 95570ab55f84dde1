"""Whether a no-key report shows a conflict exactly when the given documents disagree."""

from pathlib import Path
from statistics import fmean

from benchmarks import datasets
from benchmarks.reporting import parser, show, work_folder
from research_agent import Workspace

TARGETS = {"qacc": 0.68, "ramdocs": None}


def measure(data: Path, name: str, work: Path) -> None:
    shown: dict[bool, list[bool]] = {True: [], False: []}
    with Workspace(work / "home", engine="extractive") as ws:
        ws.ingest(datasets.folder(data, name, work), name)
        for question in datasets.questions(data, name):
            sources = [f"{each}.md" for each in question["given"]]
            report = ws.research(question["question"], name, sources, out=work / "reports").to_dict()
            shown[question["conflict"]].append(bool(report["conflicts"]))
    conflicts, agreements = (f"{sum(shown[label])} of {len(shown[label])}" for label in (True, False))
    accuracy = (fmean(shown[True]) + 1 - fmean(shown[False])) / 2
    note = f"shown for {conflicts} conflicts and {agreements} agreements"
    show(f"{name}, conflict or not, balanced accuracy", accuracy, least=TARGETS[name], note=note)


if __name__ == "__main__":
    given = parser(__doc__).parse_args()
    with work_folder(given.work) as work:
        for name in TARGETS:
            measure(given.data, name, work)
