"""What templates see: the report's JSON, with references numbered and claims put in their places."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, is_dataclass, replace
from typing import Any

from research_agent.messages import in_language
from research_agent.report import changes, grids, rulings
from research_agent.report.body import Body
from research_agent.report.document import sentences_in
from research_agent.report.model import Cell, CheckedClaim, CheckedPosition, Part, Report
from research_agent.report.references import Json, References
from research_agent.templating import labels

_MESSAGES = ("locator", "within", "reason", "error")


def in_its_language(report: Report) -> Report:
    """A copy to show, never to save: the JSON's locators, reasons and error are English."""

    def worded(value: Any, name: str = "") -> Any:
        if isinstance(value, list):
            return [worded(each) for each in value]
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{field: worded(each, field) for field, each in vars(value).items()})
        return in_language(value, report.language) if name in _MESSAGES else value

    return report if report.language == "en" else worded(report)


def view(report: Report) -> Json:
    report = in_its_language(report)
    references, t = References(report), labels(report.language)
    body = Body(report, references, t)
    in_place = _excerpts(report, body)
    claims = {claim.id: _claim(claim, references) | {"in_place": in_place.get(claim.id)} for claim in report.claims}
    # The claims that code makes of differences are for programs: a reader gets the marked list alone.
    is_listed = report.differences and report.method.written_by == "extractive"
    sections = [] if is_listed else [_section(section, claims) for section in report.sections]
    sections += [grids.section(report.grid, references.of, t)] if report.grid else []
    data = report.to_dict() | {
        "t": t,
        "body": body.markdown,
        "document": body,
        "notices": list(_notices(report, t)),
        "claims": [] if is_listed else list(claims.values()),
        "answer": [claim for section in sections if section["kind"] == "answer" for claim in section["claims"]],
        "rulings": [
            [{"text": text} | references.of(position.citations[:1] if position else []) for text, position in ruling]
            for ruling in rulings.rulings_of(report, t["rulings"])
            if not report.body
        ],
        "sections": [section for section in sections if section["kind"] != "answer"],
        "conflicts": [
            asdict(conflict) | {"positions": [_position(each, references, t) for each in conflict.positions]}
            for conflict in report.conflicts
        ],
        "calculations": [
            asdict(work)
            | {"shown": work.shown or work.result}
            | {"inputs": [asdict(item) | references.of([item.citation]) for item in work.inputs]}
            for work in report.calculations
        ],
        "exhibits": [
            asdict(each) | references.of(each.citations) for each in report.exhibits if each.kind != "web_query"
        ],
        "rejected": [asdict(item) | {"reason": t["failures"][item.check]} for item in report.rejected],
        "gaps": [gap for gap in report.gaps if gap != report.question],
        "no_answer": _in_place_of_an_answer(report, t),
        "differences": [
            changes.described(each, t) | references.of([each.before, each.after]) for each in report.differences
        ],
        "nearest": [
            asdict(citation) | references.of([citation]) | {"in_place": in_place.get(f"N{number}")}
            for number, citation in enumerate(report.nearest, 1)
        ],
        "references": references.listed(),
        "notes": list(_notes(report, t)),
    }
    return data | {"rest": _besides_the_body(data, report, body)}


def _excerpts(report: Report, body: Body) -> dict[str, Json]:
    """Returns the excerpts to show, by claim or closest passage.

    The same text is shown only once, and one that adds nothing to its claim is not shown.
    """
    claims = {claim.id for claim in report.claims}
    first_with: dict[str, str] = {}
    for label, excerpt in report.excerpts.items():
        if not (label in claims and excerpt.is_only_its_key):
            first_with.setdefault(excerpt.text, label)
    return {label: body.quoting(report.excerpts[label]) for label in first_with.values()}


def _besides_the_body(data: Json, report: Report, body: Body) -> Json:
    """Returns the parts of the view that a model's document does not already show; all of them if there is none."""
    exhibits = [
        exhibit | {"files": [file for file in exhibit["files"] if file not in body.pictures]}
        for exhibit in data["exhibits"]
    ]
    said = {each.sentence.text for each in sentences_in(report.body)}
    return {
        "sections": [section for section in data["sections"] if not (report.body and section["claims"])],
        "exhibits": [exhibit for exhibit in exhibits if exhibit["files"] or exhibit["code"] or exhibit["output"]],
        "conflicts": [conflict for conflict in data["conflicts"] if not conflict["is_addressed"]],
        "gaps": [gap for gap in data["gaps"] if gap not in said],
    }


def _notices(report: Report, t: Json) -> Iterator[Json]:
    """What a reader must know before the answer."""
    if report.status == "partial":
        yield {"label": t["partial"], "text": f"{t['stops'][report.stop_reason]}."}
    if report.is_a_digest:
        yield t["digest"]
    if missing := report.method.missing_models:
        causes = [
            f"{', '.join(name for name in missing if missing[name] == cause)} ({cause})"
            for cause in dict.fromkeys(missing.values())
        ]
        words = t["missing_models"]
        notice = words["some" if report.method.embedded else "keywords"]
        yield notice | {"text": f"{notice['text']} {words['cause'].format('; '.join(causes))}"}


def _in_place_of_an_answer(report: Report, t: Json) -> str:
    if report.grid:
        return grids.counts(report.grid, t)
    if report.differences or not report.corpus.name:
        return changes.counts(report.differences, t)
    why = "none_yet" if report.status == "partial" else "only_near" if report.nearest else "no_evidence"
    return str(t["none_accepted" if report.rejected else why])


def _claim(claim: CheckedClaim, references: References) -> Json:
    lines = [{"text": line} | references.of([cited]) for line, cited in zip(claim.lines, claim.citations, strict=False)]
    return asdict(claim) | references.of(claim.citations) | {"lines": lines}


def _section(section: Part, claims: dict[str, Json]) -> Json:
    rows = [
        {
            "subject": row.subject,
            "cells": [asdict(cell) | {"claim": _in_a_cell(cell, claims)} for cell in row.cells],
        }
        for row in section.rows
    ]
    return asdict(section) | {"claims": [claims[label] for label in section.claims], "rows": rows}


def _in_a_cell(cell: Cell, claims: dict[str, Json]) -> Json | None:
    """Returns the cell's claim. The writer's own words take a claim's shape, so that templates need no other case."""
    if cell.claim or cell.missing:
        return claims.get(cell.claim or "")
    own = CheckedClaim("", cell.text, "fact", "supported", [], [])
    return asdict(own) | {"refs": [], "worked": [], "quoted": []}


def _position(position: CheckedPosition, references: References, t: Json) -> Json:
    effective = t["effective"].format(position.effective) if position.effective else None
    standing = ", ".join(filter(None, [t["standings"].get(position.status), effective]))
    return asdict(position) | references.of(position.citations) | {"standing": standing}


def _notes(report: Report, t: Json) -> Iterator[str]:
    """The closing account of the run."""
    method, claims, usage = report.method, report.claims, report.usage
    searched = t["searched"].format(corpus=report.corpus.name, documents=method.documents, date=report.created[:10])
    if not report.corpus.name:
        yield t["changes"]["method"].format(documents=method.documents, date=report.created[:10])
        return
    yield searched + (f" {t['limited'].format(', '.join(method.sources))}" if method.sources else "")
    if method.takeover:
        yield t["takeover"][method.takeover].format(report.model)
    if report.grid:
        yield from [grids.counts(report.grid, t)] * bool(claims)
        yield t["grid"]["method"].format(report.model if usage.output_tokens else t["grid"]["local"])
    if report.body:
        yield from _notes_on_the_document(report, t)
    elif claims:
        yield t["written_by"][method.written_by].format(report.model)
        if report.engine == "extractive" and usage.output_tokens:
            yield t["chosen_by"].format(report.model)
        yield t["checked"]
    if queries := [exhibit.title for exhibit in report.exhibits if exhibit.kind == "web_query"]:
        yield t["web_queries"].format("; ".join(queries))
    if method.embedded < method.passages and not method.missing_models:
        yield t["vectors"].format(method.embedded, method.passages)
    spent = t["usage"].format(**asdict(usage))
    if report.engine == "llm" and method.plan:
        yield t["plan"].format(" → ".join(method.plan))
    if report.model:
        cost = t["unknown"] if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
        spent += f"; {t['tokens'].format(usage.input_tokens + usage.output_tokens, cost)}"
    yield spent


def _notes_on_the_document(report: Report, t: Json) -> Iterator[str]:
    method = report.method
    read = method.read_whole + method.read_in_part
    yield t["read"].format(read, method.documents, method.read_whole, method.read_in_part)
    yield t["written_by"]["llm"].format(report.model)
    yield t["own_words"]
    yield f"{t['checked_document']} {t['read_again' if method.second_reading else 'checked_locally']}"
