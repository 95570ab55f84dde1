"""A report's answer in a few plain lines, for a terminal or a message."""

from __future__ import annotations

from collections.abc import Iterator

from research_agent.language.text import shorten
from research_agent.report.model import Report
from research_agent.report.references import Json
from research_agent.report.view import view

_FINDINGS = 5
_NEAR_CHARS = 400
_GRID_CELLS, _DIFFERENCES = 24, 40
_MARKS = {"same": "{}", "gone": "[-{}-]", "new": "[+{}+]"}


def terminal_lines(report: Report) -> Iterator[str]:
    data = view(report)
    t = data["t"]
    yield from (f"{notice['label']}: {notice['text']}" for notice in data["notices"])
    yield from _document(report, data) if report.body else _extracts(report, data)
    for conflict in data["rest"]["conflicts"]:
        positions = [f"{position['value']} [{_place(position['citations'][0])}]" for position in conflict["positions"]]
        yield f"{t['conflicts']}: {' / '.join(positions)}"
    if data["rest"]["gaps"]:
        yield f"{t['gaps']}: {'; '.join(data['rest']['gaps'])}"
    if data["unread"]:
        yield f"{t['unread']}: {len(data['unread'])}"
    yield ""
    yield f"{t['saved']}: {report.report}"
    if report.grid:
        yield f"{t['grid']['heading']}: {report.path.with_suffix('.xlsx')}"


def _document(report: Report, data: Json) -> Iterator[str]:
    t = data["t"]
    yield from [report.title, "", *data["document"].plain.split("\n"), ""]
    for reference in data["references"]:
        yield f"[{reference['number']}] {', '.join(filter(None, [reference['source'], reference['place_in_source']]))}"
    for number, work in enumerate(data["calculations"], 1):
        yield f"[{t['calculation']} {number}] {work['formula']} = {work['shown']}"
    if report.rejected:
        yield f"{t['rejected']}: {len(report.rejected)}"


def _extracts(report: Report, data: Json) -> Iterator[str]:
    t = data["t"]
    tables = [section for section in data["sections"] if section["kind"] == "table"]
    others = [] if tables else data["claims"][:_FINDINGS]
    if report.yes_no:
        yield t["yes_no"][report.yes_no]
    for claim in data["answer"] or others:
        places = "; ".join(dict.fromkeys(map(_place, claim["citations"])))
        yield from _excerpt(claim, places) if claim["in_place"] else [f"{_statement(claim, t)} [{places}]"]
    yield from (" ".join(sentence["text"] for sentence in ruling) for ruling in data["rulings"])
    for section in data["sections"]:
        if section["heading"] in (t["steps"]["newer"], t["steps"]["possible"]):
            yield from (
                f"{section['heading']}: {claim['text']} [{_place(claim['citations'][0])}]"
                for claim in section["claims"]
            )
    if others and not data["answer"]:
        yield from _rest(data["claims"], _FINDINGS, t)
    for table in tables:
        shown = len(table["rows"]) if table["claims"] else max(1, _GRID_CELLS // len(table["columns"]))
        for row in table["rows"][:shown]:
            for column, cell in zip(table["columns"], row["cells"], strict=True):
                found = _cell(cell["claim"], t) if cell["claim"] else t["missing"][cell["missing"]]
                yield f"{row['subject']}, {column}: {found}"
        yield from _rest(table["rows"], shown, t)
    if not data["claims"] and not data["conflicts"]:
        yield data["no_answer"]
        for passage in data["nearest"]:
            quoted = f"- [{_place(passage)}] {shorten(passage['quote'], _NEAR_CHARS)}"
            yield from _excerpt(passage, _place(passage)) if passage["in_place"] else [quoted]
    for change in data["differences"][:_DIFFERENCES]:
        marked = " ".join(_MARKS[mark].format(words) for mark, words in change["words"])
        yield f"{change['label']} [{change['place']}]: {marked}"
    yield from _rest(data["differences"], _DIFFERENCES, t)


def _excerpt(item: Json, places: str) -> list[str]:
    return [f"{item['in_place']['place']} [{places}]", *(f"> {line}" for line in item["in_place"]["lines"])]


def _rest(items: list[Json], shown: int, t: Json) -> list[str]:
    return [t["more_in_report"].format(len(items) - shown)] if len(items) > shown else []


def _cell(claim: Json, t: Json) -> str:
    return ": ".join(filter(None, [claim["about"], _statement(claim, t)]))


def _statement(claim: Json, t: Json) -> str:
    advice = f"{t['advice']}: " if claim["kind"] == "advice" else ""
    return advice + str(claim["text"]) + (f" ({t['doubtful']})" if claim["verdict"] == "doubtful" else "")


def _place(citation: Json) -> str:
    return ", ".join(filter(None, [citation["source"], citation["locator"]])) or str(citation["quote"])
