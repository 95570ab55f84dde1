from pathlib import Path

import pytest
from scripts import texts

pytestmark = pytest.mark.slow

WELCOME = "Welcome to the team, and we hope that you enjoy reading this page."
DECISIONS = {
    "2024-10-08": "The trustees agreed to replace the boiler for £9,000.",
    "2025-01-14": "The trustees voted to close the library on Mondays.",
    "2025-05-20": "The trustees approved a pay rise of 3% for all wardens.",
}
MINUTES = {
    f"{day}.md": f"# Trustees' meeting, {day}\n\nThe meeting opened at 7 pm.\n\n{decision}"
    for day, decision in DECISIONS.items()
}


def test_a_digest_has_a_title_says_what_it_is_and_leaves_out_filler_and_retired_rules(research):
    rule = "Wardens must lock the hall by {} pm every night."
    files = {"hall.md": f"# Hall\n\n{WELCOME}\n\n{rule.format(10)}", "archive/keys.md": "A lost key costs £15."}
    report = research(files, "Summarise this folder")
    markdown = Path(report["report"]).read_text("utf-8")
    assert texts(report) == [rule.format(10)]
    assert markdown.startswith("# Notes on these documents\n\n> **Extracts:**") and "--base-url" in markdown


def test_a_digest_draws_on_the_whole_folder_within_its_length(research):
    files = {f"{n:02}.md": f"# Shed {n}\n\n{WELCOME}" for n in range(20)}
    files["zoo.md"] = "# Zoo\n\n" + " ".join(f"Pen {n} must be cleaned within {n + 2} hours of use." for n in range(80))
    report = research(files, "Give me an overview of these files")
    above_the_references = Path(report["report"]).read_text("utf-8").partition("## References")[0]
    assert {claim["citations"][0]["source"] for claim in report["claims"]} == {"zoo.md"}
    assert len(above_the_references.split()) < 650


@pytest.mark.parametrize(
    ("question", "days"),
    [
        ("Give me a timeline of the trustees' decisions", list(DECISIONS)),
        ("Give me a timeline of the decisions in 2025", list(DECISIONS)[1:]),
    ],
)
def test_a_timeline_has_each_meetings_decision_in_order(research, question, days):
    report = research(MINUTES, question)
    assert [section["heading"][-10:] for section in report["sections"]] == days
    assert texts(report) == [DECISIONS[day] for day in days]


def test_a_note_can_be_asked_for_by_its_date(research):
    assert texts(research(MINUTES, "What did we decide on 14 January 2025?")) == [DECISIONS["2025-01-14"]]


def test_a_digest_has_no_sentence_twice_and_no_bare_link(research):
    rule = "Wardens must lock the hall by 10 pm. However, they may keep it open until 11 pm on Fridays."
    report = research(
        {"hall.md": f"# Hall\n\n{rule}\n\nRota for 12 weeks: https://example.com/rota"}, "Summarise hall.md"
    )
    assert texts(report) == [rule]
