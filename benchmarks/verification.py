"""`python -m benchmarks.verification DATA_FOLDER`: what the verifier catches, and what it wrongly turns away."""

import argparse
import json
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks import mutations, restatements
from research_agent import Workspace
from research_agent.settings import Settings
from research_agent.verify.claim import ClaimChecker

SUPPORT_TARGETS = {"scifact_claims": 0.82, "wice": 0.77, "klue_nli": 0.72}
PARTS = ("mutations", "restatements", "support")


def report_mutations(data: Path, show: bool) -> None:
    verifier = ClaimChecker(Settings())
    tried, caught = Counter(), Counter()
    for kind, claim, evidence in mutations.cases(data):
        # Rejection never needs the entailment model, so it is left out here.
        rejected = verifier.check(claim, evidence, extracted=True).verdict == "rejected"
        tried[kind] += 1
        caught[kind] += rejected
        if show and rejected == kind.endswith("unchanged"):
            print(f"  {kind}: {claim.text} <- {claim.citations[0].quote}")
    for kind in sorted(tried):
        target = "none" if kind.endswith("unchanged") else "all"
        print(f"{kind}: {caught[kind]} of {tried[kind]} rejected (target: {target})")


def report_restatements(data: Path, show: bool) -> None:
    verifier = ClaimChecker(Settings())
    tried, failed = Counter(), Counter()
    for kind, claim, evidence in restatements.cases(data):
        if isinstance(evidence, str):
            reason = evidence
        else:
            verdict = verifier.check(claim, evidence, extracted=True)
            reason = verdict.reason if verdict.verdict == "rejected" else ""
        tried[kind] += 1
        failed[kind] += bool(reason)
        if show and reason:
            print(f"  {kind}: {claim.text} <- {[quote.quote for quote in claim.citations]}: {reason[:60]}")
    for kind in sorted(tried):
        print(f"tatqa {kind}: {failed[kind]} of {tried[kind]} wrongly rejected")
    print(f"tatqa restatements wrongly rejected: {failed.total() / tried.total():.1%} (target: at most 2%)")


def balanced_accuracy(outcomes: Sequence[tuple[bool, bool]]) -> float:
    recalls = [[said == truth for truth, said in outcomes if truth == label] for label in (True, False)]
    return sum(sum(hits) / len(hits) for hits in recalls) / 2


def report_support(data: Path, show: bool) -> None:
    with tempfile.TemporaryDirectory() as home, Workspace(Path(home)) as workspace:
        for name, target in SUPPORT_TARGETS.items():
            rows = [json.loads(line) for line in (data / name / "claims.jsonl").read_bytes().splitlines()]
            started = time.perf_counter()
            verdicts = [workspace.verify(row["claim"], row["evidence"]) for row in rows]
            seconds = (time.perf_counter() - started) / len(rows)
            outcomes = [(row["supported"], verdict.supported) for row, verdict in zip(rows, verdicts, strict=True)]
            true = Counter(verdict.verdict for row, verdict in zip(rows, verdicts, strict=True) if row["supported"])
            print(
                f"{name}: balanced accuracy {balanced_accuracy(outcomes):.3f} (target: {target}); "
                f"even rows {balanced_accuracy(outcomes[::2]):.3f}, odd rows {balanced_accuracy(outcomes[1::2]):.3f}; "
                f"of {true.total()} true claims {true['doubtful']} doubtful, {true['rejected']} rejected; "
                f"{seconds:.2f} s a claim"
            )
            for row, verdict in zip(rows, verdicts, strict=True):
                if show and row["supported"] != verdict.supported:
                    print(f"  {row['kind']}: {row['claim']} -> {verdict.verdict} {verdict.reason[:60]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=PARTS, action="append", help="run one part; repeatable")
    parser.add_argument("--show", action="store_true", help="print each miss")
    arguments = parser.parse_args()
    for part, report in zip(PARTS, (report_mutations, report_restatements, report_support), strict=True):
        if part in (arguments.only or PARTS):
            report(arguments.data, arguments.show)


if __name__ == "__main__":
    main()
