import pytest
from scripts import texts

from research_agent.report.terminal import terminal_lines

pytestmark = pytest.mark.slow

OLD = {"archive/canteen-2021.md": "# Canteen\n\nThe staff canteen opens at 7 am."}
OPENS = "When does the staff canteen open?"


@pytest.mark.parametrize("status", ["", "Status: draft"])
def test_a_retired_document_does_not_lead_while_another_speaks(research, status):
    report = research(OLD | {"site.md": f"# Staff canteen\n\n{status}\n\nDoors are unlocked from 8 am."}, OPENS)
    first = report["claims"][0]["citations"][0] if report["claims"] else report["nearest"][0]
    assert first["source"] == "site.md"


def test_an_answer_that_only_a_retired_document_has_is_shown_with_a_warning(research):
    report = research(OLD | {"parking.md": "A parking permit costs $15 a month."}, OPENS)
    assert "7 am" in " ".join([*texts(report), *(each["quote"] for each in report["nearest"])])
    assert "archive/canteen-2021.md is archived" in report["gaps"][-1]


def test_a_retired_document_answers_for_its_own_year(research):
    report = research(OLD, "At what time did the staff canteen open in 2021?")
    assert (texts(report), report["gaps"]) == (["The staff canteen opens at 7 am."], [])


RULE = "# Handbook\n\n{}\n\n## Parental leave\n\nEmployees receive 12 weeks of paid parental leave after a birth."
LEAVE = "How many weeks of paid parental leave do employees receive?"
RAISED = "Time off for new parents is extended from 12 weeks to 16 weeks."


def memo(sentence):
    return f"# Memo\n\nDate: 3 March 2025\n\n{sentence}"


@pytest.mark.parametrize(
    ("files", "question", "figure"),
    [
        ({"handbook.md": RULE.format(""), "memo.md": memo(RAISED)}, LEAVE, "16 weeks"),
        ({"handbook.md": RULE.format(""), "memo.md": memo("Parental leave is now 18 weeks.")}, LEAVE, "18 weeks"),
        (
            {
                "규정.md": "출장 식비는 하루 3만 원으로 한다.",
                "공지.md": "작성일: 2025년 7월 1일\n\n출장 중 식사 비용 한도를 3만 원에서 4만 원으로 올립니다.",
            },
            "출장 식비는 하루 얼마인가요?",
            "4만 원",
        ),
    ],
)
def test_a_newer_word_on_the_subject_is_shown(ws, folder, out, files, question, figure):
    report = ws.research(question, docs=folder(files), out=out)
    assert figure in report.path.read_text("utf-8")
    assert figure in "\n".join(terminal_lines(report))


@pytest.mark.parametrize(
    ("opening", "sentence"),
    [
        ("Effective 1 January 2026", RAISED),
        ("", "The roof repairs are extended from 12 weeks to 16 weeks."),
        ("", "New employees serve a probation of 16 weeks."),
    ],
)
def test_an_older_memo_or_one_on_another_subject_is_not_shown_as_newer(research, opening, sentence):
    report = research({"handbook.md": RULE.format(opening), "memo.md": memo(sentence)}, LEAVE)
    assert "12 weeks of paid" in texts(report)[0]
    assert not any("newer" in section["heading"] for section in report["sections"])


def test_a_newer_korean_sentence_on_another_matter_is_not_shown(ws, folder, out):
    notice = "작성일: 2025년 7월 1일\n\n불편을 겪으신 고객께는 적립금 1만 원을 더 드립니다."
    docs = folder({"배송.md": "선물 포장은 2,500원입니다.", "공지.md": notice})
    assert [claim.text for claim in ws.research("선물 포장은 얼마인가요?", docs=docs, out=out).claims] == [
        "선물 포장은 2,500원입니다."
    ]
