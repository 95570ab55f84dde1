"""What templates see: the report's JSON, with references numbered and claims put in their places."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, is_dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from research_agent.messages import in_language
from research_agent.report import changes, grids, rulings
from research_agent.report.model import CheckedClaim, CheckedPosition, Part, Report
from research_agent.templating import labels
from research_agent.types import Citation

Json = dict[str, Any]

_MESSAGES = ("locator", "reason", "error")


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
    claims = {claim.id: _claim(claim, references) for claim in report.claims}
    # The claims that code makes of differences are for programs: a reader gets the marked list alone.
    is_listed = report.differences and report.method.written_by == "extractive"
    sections = [] if is_listed else [_section(section, claims) for section in report.sections]
    sections += [grids.section(report.grid, references.of, t)] if report.grid else []
    return report.to_dict() | {
        "t": t,
        "notices": list(_notices(report, t)),
        "claims": [] if is_listed else list(claims.values()),
        "answer": [claim for section in sections if section["kind"] == "answer" for claim in section["claims"]],
        "rulings": [
            [
                {"text": text} | references.of(position.citations[:1] if position else [])
                for text, position in rulings.sentences_of(conflict, t["rulings"])
            ]
            for conflict in rulings.touching_the_answer(report)
        ],
        "sections": [section for section in sections if section["kind"] != "answer"],
        "conflicts": [
            asdict(conflict) | {"positions": [_position(each, references, t) for each in conflict.positions]}
            for conflict in report.conflicts
        ],
        "calculations": [
            asdict(work) | {"inputs": [asdict(item) | references.of([item.citation]) for item in work.inputs]}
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
        "nearest": [asdict(citation) | references.of([citation]) for citation in report.nearest],
        "references": references.listed(),
        "notes": list(_notes(report, t)),
    }


def _notices(report: Report, t: Json) -> Iterator[Json]:
    """What a reader must know before the answer."""
    if report.status == "partial":
        yield {"label": t["partial"], "text": f"{t['stops'][report.stop_reason]}."}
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
            "cells": [asdict(cell) | {"claim": claims.get(cell.claim or "")} for cell in row.cells],
        }
        for row in section.rows
    ]
    return asdict(section) | {"claims": [claims[label] for label in section.claims], "rows": rows}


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
    if claims:
        yield t["written_by"][method.written_by].format(report.model)
        if report.engine == "extractive" and usage.output_tokens:
            yield t["chosen_by"].format(report.model)
        yield t["checked"]
        if method.written_by == "llm":
            doubtful = sum(claim.verdict == "doubtful" for claim in claims)
            local, again = (sum(check in claim.checks for claim in claims) for check in ("support", "second_reading"))
            judged = [claim for claim in claims if {"support", "second_reading"}.intersection(claim.checks)]
            borne_out = sum(claim.verdict == "supported" for claim in judged)
            yield t["wording"].format(borne_out, doubtful, len(claims) - borne_out - doubtful)
            if unchecked := doubtful - (len(judged) - borne_out):
                yield t["unchecked"].format(unchecked)
            yield t["judged_by"].format(local, again)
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


class References:
    """A report's distinct citations, numbered in the order of their first use. Calculations have their own numbers."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._numbers: dict[tuple[object, ...], int] = {}
        self.citations: list[Citation] = []
        self._worked = [f"{work.formula} = {work.result}" for work in report.calculations]
        for _, citation in report.citations():
            if citation.kind != "calculation" and _key(citation) not in self._numbers:
                self.citations.append(citation)
                self._numbers[_key(citation)] = len(self.citations)

    def of(self, citations: Iterable[Citation | None]) -> Json:
        """`refs`, these citations' numbers, and `worked`, those of the calculations among them."""
        cited = [citation for citation in citations if citation]
        return {
            "refs": sorted({self._numbers[_key(each)] for each in cited if each.kind != "calculation"}),
            "worked": sorted({self._worked.index(each.quote) + 1 for each in cited if each.quote in self._worked}),
        }

    def listed(self) -> list[Json]:
        return [
            asdict(citation)
            | {"number": number, "link": link_to(citation, self._report), "header": citation.columns or ""}
            for number, citation in enumerate(self.citations, 1)
        ]


def link_to(citation: Citation, report: Report) -> str | None:
    source = citation.source or ""
    if citation.kind == "web":
        return quote(source, safe=":/?&=#%+") if source.startswith(("http://", "https://")) else None
    if not citation.hash:
        return None
    target = Path(report.corpus.folder, report.paths.get(source, source))
    page = f"#page={citation.page}" if citation.page and target.suffix.lower() == ".pdf" else ""
    try:
        return quote(Path(os.path.relpath(target, report.path.parent)).as_posix()) + page
    except ValueError:  # on another Windows drive
        return target.as_uri() + page


def _key(citation: Citation) -> tuple[object, ...]:
    return citation.kind, citation.source, citation.locator, citation.quote
