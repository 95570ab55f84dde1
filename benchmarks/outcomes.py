"""Whether what a report shows holds a labelled question's answer."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

Question = dict[str, Any]

_SHOWN_CLAIMS, _SHOWN_CHARS, _LIST_CHARS, _NEAREST_CHARS = 3, 1_200, 4_000, 900
_RUN, _ENOUGH_RUNS = 10, 200  # a clause is compared in runs of ten letters


def asked(question: Question) -> str:
    return " ".join(filter(None, [question.get("scenario"), question["question"]]))


def is_answerable(question: Question) -> bool:
    return bool(question["relevant"]) and question.get("answers") != []


def outcome(question: Question, claims: Sequence[str], nearest: Sequence[str], yes_no: str | None = None) -> str:
    """One of right, nearest, missed and wrong; or refused, which is right for a question that has no answer."""
    if not is_answerable(question):
        return "wrong" if claims else "refused"
    if not claims:
        excerpts = [[*nearest]] if question.get("all") else [[text[:_NEAREST_CHARS]] for text in nearest]
        return "nearest" if any(holds(question, each) for each in excerpts) else "missed"
    verdicts = [question.get("verdict"), *(answer.lower() for answer in question.get("answers", []))]
    expected = next((verdict for verdict in verdicts if verdict in ("yes", "no")), yes_no)
    return "right" if holds(question, claims) and yes_no in (None, expected) else "wrong"


def holds(question: Question, claims: Sequence[str]) -> bool:
    if items := question.get("all"):
        return all(_says(" ".join(claims)[:_LIST_CHARS], item) for item in items)
    text = " ".join(claims[:_SHOWN_CLAIMS])[:_SHOWN_CHARS]
    answers = [a for a in (*question.get("answers", []), *question.get("also", [])) if a.lower() not in ("yes", "no")]
    return (
        any(_says(text, answer) for answer in answers)
        or any(_quotes(text, clause) for clause in question.get("clauses", []))
        or ("value" in question and _states(text, abs(question["value"])))
    )


def _plain(text: str) -> str:
    return re.sub(r"</?\w+>|(?<=\d),(?=\d\d\d)", "", unicodedata.normalize("NFKC", text)).casefold()


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", _plain(text))


def _says(text: str, answer: str) -> bool:
    if len(letters(answer)) > 8:
        return letters(answer) in letters(text)
    # "5" is not in "15" or "5.5".
    words = " *".join(re.escape(word) for word in _plain(answer).split())
    return re.search(rf"(?<![a-z\d])(?<!\d\.){words}(?![a-z\d])(?!\.0*[1-9])", _plain(text)) is not None


def _quotes(text: str, clause: str) -> bool:
    text, clause = letters(text), letters(clause)
    found = [clause[at : at + _RUN] in text for at in range(max(len(clause) - _RUN, 0) + 1)]
    return sum(found) >= min(len(found) / 2, _ENOUGH_RUNS)


def _states(text: str, value: float) -> bool:
    return any(abs(float(number) - value) <= value / 2_000 for number in re.findall(r"\d+(?:\.\d+)?", _plain(text)))
