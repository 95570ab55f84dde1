"""Shows, on labelled folders, what each threshold of the local reader would gain and lose."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import datasets, outcomes
from benchmarks.reporting import work_folder
from research_agent import Workspace
from research_agent.answers import scope
from research_agent.answers.excerpts import excerpt_of
from research_agent.answers.local_reader import THRESHOLDS, LocalReader, best_of_each_passage, by_judge, clauses_of
from research_agent.answers.statements import Statement
from research_agent.library.library import Library
from research_agent.types import Evidence

_ANSWER_CHARS, _CLOSEST_CHARS = 600, 900


@dataclass(frozen=True)
class Trial:
    """What the judge made of one question, before any threshold."""

    group: str
    question: str
    is_answerable: bool
    log_odds: float
    answer: str
    is_right: bool
    is_shown: bool


def trial_of(row: dict[str, Any], docs: Path, library: Library) -> Trial | None:
    """A question about one given document is read as a grid's cell."""
    question, given = row["question"], datasets.given(row, docs)
    found = scope.of_the_parties_named(
        question, scope.search_for(question, library, given, for_the_judge=True), library
    )
    groups = by_judge(question, [Evidence.of(each) for each in found])
    if not groups:
        return None
    judge, passages = next(iter(groups.items()))
    judgements = LocalReader(library, library.settings, for_cells=bool(given)).judgements(judge, question, passages)
    if not judgements:
        return None

    def shown(statement: Statement, chars: int) -> str:
        excerpt = None if given else excerpt_of(statement.evidence, statement.quote, library, chars)
        return excerpt.text if excerpt else statement.text

    best = best_of_each_passage([each.key for each in judgements])
    answering = [
        judgements[0],
        *(each for each in judgements[1:] if each.log_odds >= THRESHOLDS[judge].answered_in_a_cell),
    ]
    answer = " ".join(each.quote for each in clauses_of(answering)) if given else shown(best[0], _ANSWER_CHARS)
    return Trial(
        f"{judge}, {'cells' if given else 'questions'}",
        question,
        outcomes.is_answerable(row),
        judgements[0].log_odds,
        answer,
        outcomes.holds(row, [answer]),
        any(outcomes.holds(row, [shown(each, _CLOSEST_CHARS)]) for each in best),
    )


def trials_of(folder: Path, ws: Workspace, step: int) -> Iterator[Trial]:
    library = ws.library(ws.ingest(folder / "docs", folder.name).corpus)
    rows = datasets.questions(folder.parent, folder.name)
    return filter(None, (trial_of(row, folder / "docs", library) for row in rows[::step]))


def print_table(trials: list[Trial]) -> None:
    answerable = sum(each.is_answerable for each in trials)
    print(f"\n{trials[0].group}: {answerable} answerable, {len(trials) - answerable} not")
    print("log odds   right   wrong, of those given   shown   unanswerable, yet over it")
    for least in np.arange(-6, 6.5, 0.5):
        over = [each for each in trials if each.log_odds >= least]
        right, shown = sum(each.is_right for each in over), sum(each.is_shown for each in over)
        absent = sum(not each.is_answerable for each in over)
        wrong = (len(over) - right) / max(len(over), 1)
        print(f"{least:8.1f}{right / answerable:8.2f}{wrong:24.2f}{shown / answerable:8.2f}{absent:28}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="each with docs/ and questions.jsonl")
    parser.add_argument("--trials", type=Path, help="a file to write each question's result to, for reading")
    parser.add_argument("--step", type=int, default=1, help="take only every so many questions")
    given = parser.parse_args()
    with work_folder(None) as work, Workspace(work / "home") as ws:
        trials = [each for folder in given.folders for each in trials_of(folder, ws, given.step)]
    if given.trials:
        given.trials.write_text(
            "".join(json.dumps(asdict(each), ensure_ascii=False) + "\n" for each in trials), "utf-8"
        )
    for group in sorted({each.group for each in trials}):
        print_table([each for each in trials if each.group == group])
