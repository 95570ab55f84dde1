"""Models judge each word that a table does not have: it may mean a column or a value, or set no condition."""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence

from research_agent import encoders
from research_agent.language import korean
from research_agent.language.synonyms import synonyms
from research_agent.language.text import has_hangul
from research_agent.settings import Settings
from research_agent.tables.columns import Column
from research_agent.tables.questions import phrases, roles
from research_agent.tables.questions.mentions import CATEGORIES, Mention, name_parts, own_name
from research_agent.tables.questions.words import Span
from research_agent.tables.typed import TypedTable

# Cosines, keyed by whether the word is Korean: the multilingual embedder puts any two words close together.
_SAME, _AKIN, _MARGIN = {False: 0.6, True: 0.88}, {False: 0.45, True: 0.78}, {False: 0.1, True: 0.03}
# A word has the sense of the nearest example. The examples mark out each sense and are not meant to be complete.
_SENSES = {
    "rows": "records entries transactions cases requests purchases payments orders 기록 거래 요청 주문 신청",
    "people": "people staff employees 사람 직원 인원",
    "thing": "customers products companies places days errors discounts women managers 고객 제품 회사 매출",
    "event": "created opened recorded added started joined received submitted issued assigned handled happened based "
    "located work bought ordered put sent 있었다 들어왔다 등록한 이용한 구매한 일하는 갔다",
    "outcome": "cancelled failed finished resolved returned late rejected approved won lost quit fired changed shipped "
    "damaged urgent new 취소된 실패한 끝난 반품된 늦은 거절된 승인된 그만둔 바뀐 고장난",
}
# Close in meaning and never the same figure.
_MEASURES = "profit revenue cost tax discount price salary bonus budget quantity".split()


class Meaning:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._vectors: dict[tuple[bool, str], encoders.Matrix] = {}

    def link(self, text: str, span: Span, table: TypedTable, *, leads_on: bool) -> Mention | None:
        """`leads_on` says that the word stands where a verb only introduces a condition, as in "based in Ohio"."""
        said = text[slice(*span)]
        is_korean, is_name = has_hangul(said), span[0] > 0 and said != said.lower()
        word = korean.without_particle(said) if len(said) > 2 else said
        word, columns = word.lower(), table.columns
        if phrases.UNSAYABLE.search(said) or is_name:
            return None
        own = [part for part in name_parts(own_name(table)) if part.isalpha()]
        known = [*own, *(part for c in columns for part in name_parts(c.name)), *_SENSES["rows"].split()]
        word = next(iter(difflib.get_close_matches(word, known, 1, 0.9)), word)  # a slip of the keys
        sense = self._sense(word, is_verb=is_korean and phrases.KOREAN_VERB.search(word) is not None)
        if leads_on and sense == "event":
            dated = self.nearest(word, [column for column in columns if roles.is_dated(column)])
            return Mention("column", span, columns=[dated]) if dated else Mention("event", span)
        among = [column for column in columns if not is_korean or roles.is_measure(column)]
        if column := _synonym(word, columns) or self.nearest(word, among):
            return Mention("column", span, columns=[column])
        if not is_korean and (near := self._values_near(word, table)):
            return self._value(word, near, span)
        if own and self._best(word, own) is not None:
            return Mention("table", span)
        if sense == "people" and (counted := roles.only(c for c in columns if "(명)" in c.name)):
            return Mention("column", span, columns=[counted])
        has_people = any(phrases.PERSON.fullmatch(roles.bare_name(c)) and roles.is_key(c) for c in columns)
        return Mention("rows", span) if sense == "rows" or (sense == "people" and has_people) else None

    def nearest(self, word: str, columns: Sequence[Column]) -> Column | None:
        at = self._best(word, [" ".join(name_parts(roles.bare_name(column))) for column in columns])
        return None if at is None else columns[at]

    def party(self, columns: Sequence[Column]) -> Column | None:
        """The column that "who" asks for."""
        if len(columns) < 2:
            return roles.only(columns)
        names = [roles.bare_name(column).lower() for column in columns]
        parties = (
            ["이름", "거래처", "회사"] if any(map(has_hangul, names)) else ["name", "supplier", "customer", "employee"]
        )
        scores = [max(each) for each in zip(*(self._cosines(word, names) for word in parties), strict=True)]
        return roles.only(c for c, score in zip(columns, scores, strict=True) if score >= _SAME[has_hangul(parties[0])])

    def _sense(self, word: str, *, is_verb: bool) -> str:
        senses = ("event", "outcome") if is_verb else _SENSES
        examples = {e: sense for sense in senses for e in _SENSES[sense].split() if has_hangul(e) == has_hangul(word)}
        score, example = max(zip(self._cosines(word, list(examples)), examples, strict=True))
        return examples[example] if score >= _AKIN[has_hangul(word)] else ""

    def _values_near(self, word: str, table: TypedTable) -> list[tuple[Column, str]]:
        listed = [(c, c.distinct) for c in table.columns if c.kind == "text" and not roles.is_prose(c)]
        pairs = [(column, value) for column, values in listed if len(values) <= CATEGORIES for value in values]
        scores = self._cosines(word, [value.lower() for _, value in pairs])
        return [pair for pair, score in zip(pairs, scores, strict=True) if score >= _SAME[False]]

    def _value(self, word: str, near: Sequence[tuple[Column, str]], span: Span) -> Mention | None:
        # Opposites are neighbours to an embedder, so "unpaid" would be Paid.
        judge = encoders.cross_encoder(encoders.ENGLISH_ENTAILMENT, self._settings)
        verdicts = judge.logits([(f"It is {value.lower()}.", f"It is {word}.") for _, value in near]).argmax(axis=1)
        same = [pair for pair, verdict in zip(near, verdicts, strict=True) if judge.labels[verdict] == "entailment"]
        if len({(column.name, value.lower()) for column, value in same}) != 1:
            return None
        return Mention("value", span, columns=[same[0][0]], values={same[0][0].name: [same[0][1]]})

    def _best(self, word: str, names: Sequence[str]) -> int | None:
        """The place of the one name that means what the word does."""
        ranked = sorted(zip(self._cosines(word, names), range(len(names)), strict=True), reverse=True)
        if not ranked or ranked[0][0] < _SAME[is_korean := has_hangul(word)]:
            return None
        (score, at), runner_up = ranked[0], [*ranked, (0, 0)][1][0]
        measures = [max(zip(self._cosines(each, _MEASURES), _MEASURES, strict=True)) for each in (word, names[at])]
        differ = not is_korean and measures[0][0] >= _SAME[False] and measures[0][1] != measures[1][1]
        return (
            None if differ or score - runner_up < _MARGIN[is_korean] or re.sub("^(?:un|non)", "", word) != word else at
        )

    def _cosines(self, word: str, others: Sequence[str]) -> list[float]:
        model = has_hangul(word)
        if new := [text for text in dict.fromkeys([word, *others]) if (model, text) not in self._vectors]:
            vectors = encoders.embedder(encoders.EMBEDDERS[model], self._settings).embed(new, "query")
            self._vectors.update(zip(((model, text) for text in new), vectors, strict=True))
        return [float(self._vectors[model, word] @ self._vectors[model, other]) for other in others]


def _synonym(word: str, columns: Sequence[Column]) -> Column | None:
    """Single Korean words are beyond the embedder, so the search's own synonyms help it."""
    others = synonyms(word).get(word, []) if has_hangul(word) else []
    return roles.only(column for column in columns if roles.bare_name(column).lower() in others)
