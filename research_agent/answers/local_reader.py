"""The reader that needs no key: the trained judge reads the likeliest windows, and thresholds decide what is said.

`python -m training.calibrate` shows what each threshold gains and loses. See docs/judge.md.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from research_agent.answers.candidates import by_shared_words, likeliest_windows
from research_agent.answers.judge import Judgement, judge_for, judged
from research_agent.answers.reading import NEAREST, Reading
from research_agent.answers.short_values import short_value
from research_agent.answers.statements import Statement
from research_agent.encoders.adapters import ENGLISH_JUDGE, MULTILINGUAL_JUDGE
from research_agent.errors import MissingModelError
from research_agent.library.library import Library
from research_agent.settings import Settings
from research_agent.types import Evidence

_JUDGED, _JUDGED_FOR_A_CELL, _JUDGED_FOR_EVERY, _AT_ONCE = 12, 8, 48, 2  # windows
_LEADING_PASSAGES = 3  # a language is read only if search puts it among these
_MAY_ALSO_MATCH = -1.5  # log odds. A list that left such items out would pass for the whole
_CITED_IN_A_CELL = 3
_BESIDE_THE_BEST = 0.25  # of the best statement's share of an answer, for another in its window to be listed too
_STATES, _NOTHING = ("answered", "unsure", "not_found"), Reading("not_found")


@dataclass(frozen=True)
class Thresholds:
    """The least log odds for each outcome."""

    near: float
    answered: float
    answered_in_a_cell: float  # where no excerpt shows the reader what the clause is about
    sure: float  # no more is read


THRESHOLDS = {ENGLISH_JUDGE: Thresholds(-3.5, 0.75, 2, 2.5), MULTILINGUAL_JUDGE: Thresholds(-2.5, 1.25, 1.5, 2.5)}


class LocalReader:
    """Chooses the statements that answer, with the judge. `for_cells` reads less, and looks for a short value too."""

    def __init__(self, library: Library, settings: Settings, *, for_cells: bool = False) -> None:
        self._library, self._settings, self._for_cells = library, settings, for_cells

    def read(self, question: str, passages: Sequence[Evidence], *, every: bool = False) -> Reading:
        readings = []
        for judge, group in by_judge(question, passages).items():
            try:
                readings.append(self._decided(judge, question, self.judgements(judge, question, group, every), every))
            except MissingModelError:
                if self._for_cells:
                    raise  # cells are stored
                # Shared words never make an answer, only a closest passage.
                ranked = by_shared_words(question, group, self._library)
                readings.append(Reading("unsure", best_of_each_passage(ranked), ranked=ranked) if ranked else _NOTHING)
        return min(readings, key=lambda each: _STATES.index(each.state), default=_NOTHING)

    def judgements(
        self, judge: str, question: str, passages: Sequence[Evidence], every: bool = False
    ) -> list[Judgement]:
        """Returns the judge's opinion of the likeliest windows, best first."""
        most = _JUDGED_FOR_EVERY if every else _JUDGED_FOR_A_CELL if self._for_cells else _JUDGED
        windows = list(islice(likeliest_windows(question, passages, self._library, row_by_row=every), most))
        found: list[Judgement] = []
        for start in range(0, len(windows), _AT_ONCE):
            found += judged(judge, question, windows[start : start + _AT_ONCE], self._settings)
            if not every and any(each.log_odds >= THRESHOLDS[judge].sure for each in found):
                break
        return sorted(found, key=lambda each: -each.log_odds)

    def _decided(self, judge: str, question: str, judgements: list[Judgement], every: bool) -> Reading:
        ranked = [each.key for each in judgements]
        least = THRESHOLDS[judge].answered_in_a_cell if self._for_cells else THRESHOLDS[judge].answered
        answering = [each for each in judgements if each.log_odds >= least]
        if answering and every:
            listed = [statement for each in answering for statement in _all_that_answer(each)]
            possible = [each.key for each in judgements if _MAY_ALSO_MATCH <= each.log_odds < least]
            is_cut = len(judgements) == _JUDGED_FOR_EVERY
            return Reading("answered", listed, ranked=ranked, possible=possible, is_cut=is_cut)
        if answering and self._for_cells:
            return Reading("answered", clauses_of(answering), short_value(answering[0], question), ranked=ranked)
        if answering:
            return Reading("answered", best_of_each_passage([each.key for each in answering]), ranked=ranked)
        if judgements and judgements[0].log_odds >= THRESHOLDS[judge].near:
            return Reading("unsure", best_of_each_passage(ranked), ranked=ranked)
        return _NOTHING


def by_judge(question: str, passages: Sequence[Evidence]) -> dict[str, list[Evidence]]:
    """Groups passages by the judge that can read them, the question's own first. Two judges' scores do not compare."""
    groups: dict[str, list[Evidence]] = {}
    for place, passage in enumerate(passages):
        judge = judge_for(question, passage.text)
        if place < _LEADING_PASSAGES or judge in groups:
            groups.setdefault(judge, []).append(passage)
    return dict(sorted(groups.items(), key=lambda group: group[0] != judge_for(question, "")))


def best_of_each_passage(statements: list[Statement]) -> list[Statement]:
    """Returns the best statement of each of the best few passages."""
    best: dict[Evidence, Statement] = {}
    for statement in statements:
        best.setdefault(statement.evidence, statement)
    return list(best.values())[:NEAREST]


def clauses_of(answering: Sequence[Judgement]) -> list[Statement]:
    """Returns what a cell cites. It has no excerpt, so the sentences that share the best one's answer come too."""
    best, *others = answering
    return list(dict.fromkeys([best.key, *_all_that_answer(best), *(each.key for each in others)]))[:_CITED_IN_A_CELL]


def _all_that_answer(judgement: Judgement) -> list[Statement]:
    most = max(judgement.shares.values())
    others = [each for each, share in judgement.shares.items() if share >= _BESIDE_THE_BEST * most]
    return [judgement.key] if judgement.key.items else others
