"""No-key answers through `Workspace.research`: is the answer in the first three claims, and is absence admitted?"""

import random
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import datasets
from benchmarks.reporting import parser, show, work_folder
from research_agent import Workspace
from research_agent.language.text import squeeze

TARGETS = {"squad2": 0.88, "korquad": 0.927, "hotpotqa": 0.668}
# Questions from another set, in the same language, are off topic for a corpus.
OFF_TOPIC = {"squad2": "hotpotqa", "korquad": "autorag_ko"}
# Short questions are the harder ones to refuse, so a corpus of long pages gets them too.
ALSO_OFF_TOPIC = {"autorag_ko": "korquad"}
_OFF_TOPIC_QUESTIONS = 60


def has_answer(question: dict[str, Any], report: dict[str, Any]) -> bool:
    claims = [squeeze(claim["text"][:600]) for claim in report["claims"][:3]]
    return any(squeeze(answer) in claim for answer in question["answers"] for claim in claims)


def sample(questions: list[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    return random.Random(0).sample(questions, min(count, len(questions)))


def measure(data: Path, name: str, work: Path, limit: int) -> None:
    with Workspace(work / "home", engine="extractive") as ws:
        ws.ingest(datasets.folder(data, name, work), name)

        def reports(questions: list[dict[str, Any]]) -> list[dict[str, Any]]:
            return [ws.research(q["question"], name, out=work / "reports").to_dict() for q in questions]

        answerable = sample([q for q in datasets.questions(data, name) if q["relevant"]], limit)
        answered = reports(answerable)
        if name in TARGETS:
            found = fmean(map(has_answer, answerable, answered))
            show(f"{name}, answer in the first three claims ({len(answerable)})", found, least=TARGETS[name])
        refused = fmean(report["status"] == "no_evidence" for report in answered)
        show(f"{name}, answerable but refused ({len(answerable)})", refused, most=0.05)
        if other := (OFF_TOPIC | ALSO_OFF_TOPIC).get(name):
            off_topic = reports(sample(datasets.questions(data, other), min(limit, _OFF_TOPIC_QUESTIONS)))
            refused = fmean(report["status"] == "no_evidence" for report in off_topic)
            show(f"{name}, off topic and refused ({len(off_topic)} from {other})", refused, least=0.95)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--sets", nargs="+", default=[*TARGETS, *ALSO_OFF_TOPIC])
    arguments.add_argument("--limit", type=int, default=1_000, help="questions for each set")
    given = arguments.parse_args()
    with work_folder(given.work) as work:
        for name in given.sets:
            measure(given.data, name, work, given.limit)
