"""Questions in people's own words, through `Workspace.research`, with the settings of the environment."""

from collections import Counter
from pathlib import Path

from benchmarks import datasets, outcomes
from benchmarks.outcomes import Question
from benchmarks.reporting import parser, show, work_folder
from research_agent import Workspace

# The least right, the least right or nearest, and the most wrong.
TARGETS = {
    "office_en": (0.60, 0.90, 0.10),
    "office_ko": (0.50, 0.80, 0.12),
    "conditionalqa": (0.50, 0.80, 0.18),
    "klue_mrc": (0.75, 0.90, None),
    "office_tables": (0.55, None, 0.08),
    "wtq": (None, None, None),
}


def measure(data: Path, name: str, work: Path, parts: list[str]) -> None:
    folder = datasets.folder(data, name, work)
    with Workspace(work / "home") as ws:
        ws.ingest(folder, name)

        def outcome(question: Question) -> str:
            sources = datasets.given(question, folder)
            report = ws.research(outcomes.asked(question), name, sources=sources, out=work / "reports").to_dict()
            claims, nearest = [each["text"] for each in report["claims"]], [each["quote"] for each in report["nearest"]]
            return outcomes.outcome(question, claims, nearest, report["yes_no"])

        split = datasets.split(datasets.questions(data, name))
        scored = {part: [(question, outcome(question)) for question in split[part]] for part in parts}
    for part, results in (scored | {"all": [pair for each in scored.values() for pair in each]}).items():
        counts, (right, shown, wrong) = Counter(found for _, found in results), TARGETS[name]
        answerable = sum(outcomes.is_answerable(question) for question, _ in results)
        show(f"{name}, {part}: right, of {answerable}", counts["right"] / answerable, least=right)
        show(f"{name}, {part}: right or nearest", (counts["right"] + counts["nearest"]) / answerable, least=shown)
        show(f"{name}, {part}: wrong, of all {len(results)}", counts["wrong"] / len(results), most=wrong)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--sets", nargs="+", default=list(TARGETS))
    arguments.add_argument("--parts", nargs="+", default=["development", "held out"])
    given = arguments.parse_args()
    with work_folder(given.work) as work:
        for name in given.sets:
            measure(given.data, name, work, given.parts)
