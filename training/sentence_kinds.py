"""Fits the classifier that tells a fact from the writer's own words, and scores it on the held-out sentences.

`sentence_kinds.jsonl` is model-written and model-labelled. Its held-out part was written separately from the rest.
"""

import json
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from benchmarks.reporting import parser, show
from research_agent.encoders.classifier import form_of
from research_agent.language.text import language_of
from research_agent.settings import Settings
from research_agent.verify.sentence_kinds import CLASSIFIER, kinds_of
from training.classifiers import fit

_FEWEST_USES = 5
_FACT_WEIGHT = 1.5  # a fact that passes unchecked costs more than an opinion that is sent back


def score(rows: list[dict[str, str]]) -> None:
    found = kinds_of([row["text"] for row in rows], Settings())
    as_fact: dict[tuple[str, str], list[bool]] = {}
    for row, kind in zip(rows, found, strict=True):
        as_fact.setdefault((language_of(row["text"]), row["kind"]), []).append(kind == "fact")
    for (language, kind), taken in sorted(as_fact.items()):
        show(f"{language} {kind}: taken for a fact", sum(taken) / len(taken), note=f"{sum(taken)} of {len(taken)}")


if __name__ == "__main__":
    parser(__doc__, data=False).parse_args()
    labelled = list(map(json.loads, Path(__file__).with_name("sentence_kinds.jsonl").read_bytes().splitlines()))
    known = [(row["text"], row["kind"]) for row in labelled if not row.get("held_out")]
    merged = [(text, kind if kind in ("fact", "advice", "gap") else "other") for text, kind in known]
    model = LogisticRegression(C=10, max_iter=3_000, class_weight={"fact": _FACT_WEIGHT})
    fit(CLASSIFIER, merged, form_of, model, fewest_uses=_FEWEST_USES)
    score([row for row in labelled if row.get("held_out")])
