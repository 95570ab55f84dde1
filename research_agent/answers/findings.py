"""Judges which statements are worth a line in a digest. `python -m training.findings` fits the classifier."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from research_agent.answers.statements import SETTING, Statement, statements_of
from research_agent.encoders.classifier import classifier, form_of, name_for
from research_agent.formats.wrapping import ends_statement
from research_agent.language.sentences import leads_in, refers_back
from research_agent.language.text import squeeze
from research_agent.settings import Settings
from research_agent.types import Evidence

TASK = "findings"

_EMBEDDED = 240  # statements; the rest are passed over on their form alone
_MOST_WORDS = 70
_FILLER = -0.6  # less worth than this is not shown, however much room there is
_A_ROW, _A_FIGURE = 0.6, 0.5
_NO_FULL_STOP = 0.7  # such a line is often a heading or an agenda item
_BOILERPLATE = 3  # documents that have the very same sentence


@dataclass(frozen=True)
class Finding:
    statement: Statement
    worth: float
    is_a_decision: bool


def findings_in(documents: Sequence[Sequence[Evidence]], settings: Settings) -> list[Finding]:
    """Returns the documents' findings, the worthiest first. A long document does not crowd out the rest."""
    by_document = [[each for passage in passages for each in _whole_thoughts(passage)] for passages in documents]
    uses = Counter(text for own in by_document for text in {squeeze(each.text) for each in own})
    by_form = [
        sorted((each for each in own if uses[squeeze(each.text)] < _BOILERPLATE), key=_by_form, reverse=True)
        for own in by_document
    ]
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_form)))
    findings = _weighed(list(islice(in_turn, max(_EMBEDDED, len(documents)))), settings)
    # Where nothing stands out, what the documents do say is still better than no summary.
    return [each for each in findings if each.worth > _FILLER] or findings


def without_filler(statements: Sequence[Statement], settings: Settings) -> list[Statement]:
    worthy = {each.statement for each in _weighed(statements, settings) if each.worth > _FILLER}
    return [each for each in statements if each in worthy]


def _weighed(statements: Sequence[Statement], settings: Settings) -> list[Finding]:
    """Returns each with its worth, the worthiest first. Raises `MissingModelError` without the embedder."""
    findings = []
    for name in dict.fromkeys(name_for(TASK, each.text) for each in statements):
        own, fitted = [each for each in statements if name_for(TASK, each.text) == name], classifier(name)
        for statement, vector in zip(own, fitted.vectors([each.text for each in own], settings), strict=True):
            findings.append(_finding(statement, fitted.scores(form_of(statement.text), vector)))
    return sorted(findings, key=lambda each: -each.worth)


def stands_alone(statement: Statement) -> bool:
    """Whether it is short enough for a bullet, is no link, and has all that it refers to or introduces."""
    if statement.evidence.is_table:
        return len(statement.text.split()) <= _MOST_WORDS
    text = statement.text
    is_cut = "…" in text or refers_back(text) or leads_in(text) or (text.split()[0].islower() and text[0].isascii())
    return len(text.split()) <= _MOST_WORDS and not (is_cut or "://" in text or SETTING.match(statement.core))


def _whole_thoughts(passage: Evidence) -> list[Statement]:
    """Returns a short list as one statement, and a long one item by item."""
    statements = list(filter(stands_alone, statements_of(passage)))
    whole_lists = {each.core for each in statements if each.items}
    return [each for each in statements if each.lead_in not in whole_lists]


def _by_form(statement: Statement) -> float:
    return _finding(statement, classifier(name_for(TASK, statement.text)).scores(form_of(statement.text))).worth


def _finding(statement: Statement, scores: dict[str, float]) -> Finding:
    if statement.evidence.is_table:  # the classifier knows only sentences
        return Finding(statement, _A_ROW if statement.figures else _FILLER / 2, False)
    worth = max(scores["decision"], scores["finding"]) - scores["filler"]
    if any(figure.unit for figure in statement.figures):
        worth += _A_FIGURE
    if not (statement.items or ends_statement(statement.core)):
        worth -= _NO_FULL_STOP
    return Finding(statement, worth, max(scores.values()) == scores["decision"] > 0)
