"""TAT-QA answers as claims: their own figures, scales and derivations, cited as an agent would cite them."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any

from benchmarks import datasets
from research_agent.errors import ToolError
from research_agent.language.figures import calculate, trace
from research_agent.types import Claim, Evidence, Quote, TableRow, join_cells

_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}

# The kind of restatement, the claim, and its evidence or why the calculator refused.
Case = tuple[str, Claim, dict[str, Evidence] | str]


def cases(data: Path) -> Iterator[Case]:
    texts = {document["id"]: document["text"] for document in datasets.documents(data, "tatqa")}
    for question in datasets.questions(data, "tatqa"):
        evidence = _passages(texts[question["given"][0]])
        yield from (_calculated if question["kind"] == "arithmetic" else _quoted)(question, evidence)


def _passages(text: str) -> dict[str, Evidence]:
    """Each paragraph, and the table. The set has lost which paragraph stood above it, so all are its caption."""
    lines = [line for line in text.splitlines() if line.strip()]
    prose = [line for line in lines if not line.startswith("|")]
    rows = [join_cells(TableRow(line).cells[1:-1]) for line in lines if line.startswith("|") and "---" not in line]
    table = Evidence(
        id="E0", source="report", text="\n".join(rows), is_table=True, columns=rows[0], lead=1, caption=" ".join(prose)
    )
    return {"E0": table} | {f"E{n}": Evidence(id=f"E{n}", source="report", text=p) for n, p in enumerate(prose, 1)}


def _spellings(answer: str, scale: str) -> Iterator[tuple[str, str]]:
    if scale == "percent":
        yield "as answered", answer if "%" in answer else f"{answer}%"
        return
    yield "as answered", answer if scale in answer else f"{answer} {scale}"
    if scale and re.fullmatch(r"-?[\d,]+(?:\.\d+)?", answer):
        value = Decimal(answer.replace(",", "")) * _SCALES[scale]
        for name, size in reversed(_SCALES.items()):
            if abs(value) >= size > _SCALES[scale]:
                yield "rescaled and rounded", f"about {(value / size).quantize(Decimal('0.1'), ROUND_HALF_UP)} {name}"
                break
        if value % 10**4 == 0:
            yield "in Korean numerals", f"{value / 10**4:,.0f}만"


def _calculated(question: dict[str, Any], evidence: dict[str, Evidence]) -> Iterator[Case]:
    derivation = question["derivation"]
    try:
        calculation = calculate(derivation)
        operands = trace(calculation, evidence.values(), question["question"], [])
    except ToolError as error:
        yield "calculation as answered", Claim(derivation), str(error)
        return
    result = Evidence.of_calculation(calculation.formula, calculation.result, id="C", operands=operands)
    for kind, figure in _spellings(question["answers"][0], question["scale"]):
        yield f"calculation {kind}", Claim(f"It is {figure}.", [Quote("C", result.text)]), evidence | {"C": result}


def _quoted(question: dict[str, Any], evidence: dict[str, Evidence]) -> Iterator[Case]:
    answer = question["answers"][0]
    holds = re.compile(rf"(?<![\d.,]){re.escape(answer)}(?![.,]?\d)")
    quotes = [
        Quote(name, line) for name, item in evidence.items() for line in item.text.splitlines() if holds.search(line)
    ]
    if quotes and re.search(r"\d", answer):
        for kind, figure in _spellings(answer, question["scale"]):
            yield f"quote {kind}", Claim(f"It is {figure}.", quotes[:1]), evidence
