"""Labelled claims, each ready to be checked, and which half is held out.

`short_claims.jsonl` is model-labelled: a true and a subtly false claim for each of 120 places in the cuad and office
documents. Its quotes give only the first and last words of the place.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from research_agent import Workspace
from research_agent.types import Claim, Evidence, Quote, Verdict
from research_agent.verify.claim import ClaimChecker, Facts, facts_of_text
from research_agent.verify.quotes import locate

SHORT = "short_claims"


@dataclass(frozen=True)
class Labelled:
    text: str
    is_true: bool
    kind: str
    held_out: bool
    facts: Facts
    checker: ClaimChecker

    def verdict(self) -> Verdict:
        return self.checker.judged(self.facts)


def labelled(data: Path, name: str, ws: Workspace) -> list[Labelled]:
    if name == SHORT:
        return _short(data, ws)
    rows, checker = map(json.loads, (data / name / "claims.jsonl").read_bytes().splitlines()), ClaimChecker(ws.settings)
    # In fours, since each four rows of fever_symmetric share their sentences.
    return [
        Labelled(
            r["claim"], r["supported"], r["kind"], at // 4 % 2 == 1, facts_of_text(r["claim"], r["evidence"]), checker
        )
        for at, r in enumerate(rows)
    ]


def _short(data: Path, ws: Workspace) -> list[Labelled]:
    rows = list(map(json.loads, Path(__file__).with_name(f"{SHORT}.jsonl").read_bytes().splitlines()))
    found = []
    for name in sorted({row["set"] for row in rows}):
        library = ws.library(name, docs=data / name / "docs")
        library.refresh(embed=False)
        checker = ClaimChecker(ws.settings, library.profiles)
        for at, row in ((at, row) for at, row in enumerate(rows) if row["set"] == name):
            passages = map(Evidence.of, library.store.passages_of(row["source"]))
            evidence = {"E1": next(each for each in passages if locate(each, row["quote"]))}
            for label, kind in (("true", "true"), ("false", row["kind"])):
                claim = Claim(row[label], [Quote("E1", row["quote"])])
                facts = checker.facts(claim, evidence, question="", extracted=False)
                found.append(Labelled(claim.text, label == "true", kind, at % 2 == 1, facts, checker))
    return found
