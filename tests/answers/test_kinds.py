"""Each kind of question, in several wordings."""

from pathlib import Path

import pytest
from scripts import texts

from research_agent.report.model import Report
from research_agent.report.terminal import terminal_lines

pytestmark = pytest.mark.slow

LEASE = {
    "lease.md": "# Lease\n\n## 1. Rent\n\nThe rent is $900 a month.\n\n"
    "## 2. Repairs\n\n2.1 The landlord mends the roof.\n\n2.2 The tenant replaces light bulbs.\n"
}
NOTES = {
    "2025-03-04 board.md": "# Board meeting, 4 March 2025\n\nThe office move is planned for the autumn.",
    "2025-09-02 board.md": "# Board meeting, 2 September 2025\n\nThe office move is postponed by a year.",
}
CARRIERS = {
    f"{name.lower()}/terms.md": f"# {name} terms\n\nThe price is ${price} a box.\n\nThe notice period is {days} days."
    for name, price, days in [("Albion", 4, 30), ("Brisk", 6, 45), ("Corvo", 5, 60)]
}


@pytest.mark.parametrize(
    ("question", "has", "lacks"),
    [
        ("What does clause 2.2 say?", ["light bulbs"], "roof"),
        ("Show me section 2 of the lease", ["roof", "light bulbs"], "$900"),
        ("Can you give me a summary of lease.md?", ["$900", "roof"], "office"),
    ],
)
def test_a_part_or_a_file_by_name(research, question, has, lacks):
    said = " ".join(texts(research(LEASE | NOTES, question)))
    assert all(words in said for words in has)
    assert lacks not in said


def test_a_summary_passes_over_front_matter_and_the_terminal_says_what_it_cuts(research):
    rules = [f"Room {name} opens at {hour} am." for hour, name in enumerate("ABCDEFG", 4)]
    report = research({"rooms.md": "---\nlayout: wide page\n---\n\n" + " ".join(rules)}, "Summarise rooms.md")
    assert texts(report) == rules
    assert "and 2 more in the report" in terminal_lines(Report.load(Path(report["report"]).with_suffix(".json")))


def test_a_section_that_does_not_exist(research):
    assert research(LEASE, "What does section 7 say?")["claims"] == []


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the latest on the office move?", "postponed"),
        ("Summarise the most recent board meeting", "postponed"),
        ("What was decided at the March 2025 board meeting?", "autumn"),
        ("Summarise the Q1 2025 meeting", "autumn"),
    ],
)
def test_dated_notes(research, question, answer):
    [said] = texts(research(NOTES, question))
    assert answer in said


@pytest.mark.parametrize(
    "question",
    [
        "Give me a comparison of Albion, Brisk and Corvo on price and notice period",
        "Can you compare Albion, Brisk and Corvo by price and notice period, please?",
        "Compare the three carriers (Albion, Brisk, Corvo) on price and notice period",
    ],
)
def test_a_comparison_however_it_is_asked(research, question):
    report = research(CARRIERS, question)
    [table] = report["sections"]
    assert [row["subject"] for row in table["rows"]] == ["Albion", "Brisk", "Corvo"]
    assert texts(report)[2:4] == ["The price is $6 a box.", "The notice period is 45 days."]


def test_a_list_names_every_one(research):
    names = ["Alder", "Basil", "Clove", "Dill", "Elder", "Fennel", "Ginger", "Hyssop", "Iris", "Jasmine"]
    files = {
        f"{name}.md": f"# {name} room\n\nThe {name} room "
        + ("has a video projector." if at < 7 else "overlooks the garden.")
        for at, name in enumerate(names)
    }
    report = research(files, "List all rooms that have a projector")
    assert sorted(text.split()[1] for text in texts(report)) == names[:7]


def test_which_one_applies_builds_on_the_last_question(research):
    rule = "Books may be borrowed for {} days."
    files = {"rules.md": rule.format(21), "archive/rules.md": rule.format(14)}
    research(files, "How long can I borrow a book for?", session="s")
    assert texts(research(files, "Which one applies?", session="s")) == [rule.format(21)]


@pytest.mark.parametrize("name", ["주차관리규정", "전문인력규정", "사외이사내용규정"])
def test_a_documents_name_is_not_mistaken_for_the_words_that_ask(research, name):
    files = {f"{name}.md": "제2조(요금) 요금은 월 3만 원이다.", "복무규정.md": "제2조(근무) 근무는 9시에 시작한다."}
    assert texts(research(files, f"{name} 제2조 내용을 보여 주세요")) == ["요금은 월 3만 원이다."]


def test_a_clauses_caption_is_never_the_whole_answer(research):
    clause = "9.2 Limitation of Liability. Neither party owes the other more than the fees of one year."
    report = research(
        {"terms.txt": f"9.1 Notices. Notices go by post.\n\n{clause}"}, "What is the limitation of liability?"
    )
    assert "more than the fees of one year" in report["claims"][0]["text"]


def test_the_folder_can_be_asked_for_its_files(research):
    assert texts(research(LEASE | NOTES, "Which files are in this folder?")) == [
        "Documents read in this folder: 3.",
        *sorted(LEASE | NOTES),
    ]


def test_more_reads_on_from_the_last_answer(research):
    research(LEASE, "How much is the rent?", session="s")
    more = " ".join(texts(research(LEASE, "Tell me more", session="s")))
    assert "mends the roof" in more and "$900" not in more


def test_the_last_answer_is_not_given_as_its_own_reason(research):
    research(LEASE, "How much is the rent?", session="s")
    assert research(LEASE, "Why?", session="s")["claims"] == []


def test_choosing_among_parties_is_said_to_need_a_model(research):
    report = research(CARRIERS, "Which carrier is the cheapest?")
    assert report["claims"] == [] and "needs a language model" in report["gaps"][0]


def test_a_question_of_each_party_reaches_them_all(research):
    names = ["Alder", "Basil", "Clove", "Dill", "Elder", "Fennel", "Ginger", "Hyssop"]
    terms = "# {} terms\n\nThe notice period is {} days."
    files = {f"vendors/{name.lower()}/terms.md": terms.format(name, days) for days, name in enumerate(names, 21)}
    rows = research(files, "What is the notice period of each vendor?")["grid"]["rows"]
    assert {row["subject"]: row["cells"][0]["value"] for row in rows} == {
        name: f"{days} days" for days, name in enumerate(names, 21)
    }


@pytest.mark.parametrize(("question", "results"), [("What is 840/12?", ["70"]), ("What is 12/03?", [])])
def test_a_division_with_no_spaces_is_worked_out_unless_it_may_be_a_date(research, question, results):
    assert [each["result"] for each in research(LEASE, question)["calculations"]] == results


def test_a_list_shows_the_matches_that_the_judge_is_less_sure_of(research):
    names = ["Alder", "Basil", "Clove", "Dill", "Elder", "Fennel"]
    rules = ["can be sublet to another firm."] * 4 + ["has a loading dock."] * 2
    files = {
        f"{name}.md": f"# {name} lease\n\nThe unit at {name} Road {rule}"
        for name, rule in zip(names, rules, strict=True)
    }
    assert (
        sorted(text.split()[3] for text in texts(research(files, "List all leases that allow subletting"))) == names[:4]
    )
