from pathlib import Path

import pytest
from provider import Provider, calls
from scripts import claim, finish, search, texts

pytestmark = pytest.mark.slow

VENDORS = {
    "acme/contract.md": "# Agreement\n\n## Term\n\nThe initial term is 24 months.\n\n"
    "## Termination\n\nEither party may terminate with 90 days' notice.",
    "acme/amendment.md": "# Amendment 1\n\n## Term\n\nThe initial term is changed to 18 months.",
    "acme/prices.csv": "Plan,Price per month\nTeam,$40\n",
    "birch/contract.md": "# Agreement\n\n## Term\n\nThe initial term is 36 months.\n\n"
    "## Termination\n\nEither party may terminate with 60 days' notice.",
    "birch/prices.csv": "Plan,Price per month\nTeam,$35\n",
    "cedar/contract.md": "# Agreement\n\n## Term\n\nThe initial term is 12 months.",
    "cedar/prices.csv": "Plan,Price per month\nTeam,$52\n",
}


def cells(report):
    claims = {each["id"]: each for each in report["claims"]}
    table = next(section for section in report["sections"] if section["kind"] == "table")
    return {
        row["subject"]: [cell["missing"] or claims[cell["claim"]]["text"] for cell in row["cells"]]
        for row in table["rows"]
    }


@pytest.fixture
def research(ws, folder, out):
    return lambda files, question, **options: ws.research(question, docs=folder(files), out=out, **options).to_dict()


def test_three_vendors_with_an_amendment_and_a_missing_clause(research):
    report = research(VENDORS, "Compare Acme, Birch and Cedar on price, term and exit")
    assert cells(report) == {
        "Acme": [
            "Team — Price per month: $40",
            "The initial term is changed to 18 months.",
            "Either party may terminate with 90 days' notice.",
        ],
        "Birch": [
            "Team — Price per month: $35",
            "The initial term is 36 months.",
            "Either party may terminate with 60 days' notice.",
        ],
        "Cedar": ["Team — Price per month: $52", "The initial term is 12 months.", "not_found"],
    }
    [conflict] = report["conflicts"]
    assert [(p["value"], p["leads"]) for p in conflict["positions"]] == [("18 months", True), ("24 months", False)]
    assert "an amendment replaces the other" in Path(report["report"]).read_text("utf-8")


def test_with_no_criteria_each_subject_gets_its_facts(research):
    report = research(VENDORS, "Compare Birch and Cedar")
    assert [section["heading"] for section in report["sections"]] == ["Birch", "Cedar"]
    assert {"The initial term is 36 months.", "The initial term is 12 months."} <= set(texts(report))


def test_an_unreadable_file_is_not_a_missing_clause(research):
    report = research(VENDORS | {"dale/contract.pdf": b"%PDF broken"}, "Compare Birch and Dale on term")
    assert cells(report) == {"Birch": ["The initial term is 36 months."], "Dale": ["unreadable"]}


def test_subjects_named_only_in_the_text(research):
    notes = "Oakline charges $30 a month. Oakline offers a warranty of 2 years.\n\nPinecrest charges $45 a month."
    assert cells(research({"notes.md": notes}, "Compare Oakline and Pinecrest on price and warranty")) == {
        "Oakline": ["Oakline charges $30 a month.", "Oakline offers a warranty of 2 years."],
        "Pinecrest": ["Pinecrest charges $45 a month.", "not_found"],
    }


def test_a_model_cannot_fill_a_cell_from_another_subject(research):
    cell = claim("The initial term is 36 months.")
    table = {
        "heading": "Terms",
        "columns": ["Term"],
        "rows": [{"subject": s, "cells": [cell]} for s in ("Birch", "Cedar")],
    }
    draft = calls(("finish", {"answer": [], "tables": [table]}))
    with Provider([search("Birch initial term"), draft, draft]) as server:
        report = research(VENDORS, "Compare Birch and Cedar on term", base_url=server.url)
    assert cells(report) == {"Birch": ["The initial term is 36 months."], "Cedar": ["rejected"]}


def refunds(days, opening=""):
    return f"{opening}\n\nCustomers may request a refund within {days} days of delivery."


@pytest.mark.parametrize(
    ("files", "resolution", "answers"),
    [
        ({"policy.md": refunds(30), "faq.md": refunds(14)}, "undecided", {30, 14}),
        ({"policy.md": refunds(30), "archive/policy.md": refunds(14)}, "others_not_in_force", {30}),
        ({"a.md": refunds(30), "b.md": refunds(14, "Status: draft")}, "others_not_in_force", {30}),
        ({"a.md": refunds(30), "b.md": refunds(14, "Effective date: 1 March 2099")}, "others_not_in_force", {30}),
        (
            {
                "policy-2024.md": refunds(30, "Effective 1 May 2024"),
                "policy-2025.md": refunds(14, "Effective 2025-02-01"),
            },
            "later_effective_date",
            {14},
        ),
        (
            {"policy.md": refunds(30), "faq.md": "You can ask for a refund up to 14 days after delivery."},
            "undecided",
            {30, 14},
        ),
    ],
)
def test_what_decides_a_conflict(research, files, resolution, answers):
    report = research(files, "What is the refund period?")
    [conflict] = report["conflicts"]
    assert ({p["value"] for p in conflict["positions"]}, conflict["resolution"]) == ({"30 days", "14 days"}, resolution)
    assert {days for days in (30, 14) if f"{days} days" in " ".join(texts(report))} == answers


@pytest.mark.parametrize(
    ("one", "other", "question"),
    [
        ("The external auditor is Marlow Assurance.", "The external auditor is Tern Partners.", "Who is the auditor?"),
        ("Dogs are allowed in the office.", "Dogs are not allowed in the office.", "Are dogs allowed in the office?"),
        ("행사 담당 부서는 재무팀이다.", "행사 담당 부서는 인사팀이다.", "행사 담당 부서는 어디인가요?"),
        (
            "The Leeds depot opened in 1998.",
            "It was not until 2001 that the Leeds depot opened its gates to lorries.",
            "When did the Leeds depot open?",
        ),
        (
            "You get 25 vacation days a year.",
            "Full-time employees receive 20 days of paid vacation per year.",
            "How many vacation days do I get?",
        ),
        ("The launch date is 3 May 2026.", "The launch date is 2026-06-01.", "When is the launch date?"),
    ],
)
def test_names_denials_and_dates_can_conflict(research, one, other, question):
    [conflict] = research({"a.md": one, "b.md": other}, question)["conflicts"]
    assert {position["citations"][0]["quote"] for position in conflict["positions"]} == {one, other}


def test_a_conflict_in_korean(research):
    files = {
        "규정.md": "시행일: 2024년 1월 1일\n\n출장 식비는 하루 3만 원으로 한다.",
        "개정.md": "시행일: 2025년 7월 1일\n\n출장 식비는 하루 40,000원으로 한다.",
    }
    [conflict] = research(files, "출장 식비는 얼마인가요?")["conflicts"]
    assert [(p["value"], p["leads"]) for p in conflict["positions"]] == [("40,000원", True), ("3만 원", False)]


@pytest.mark.parametrize(
    ("files", "question", "sources"),
    [
        (
            {
                "a.md": "The project budget is $1.2M.",
                "b.md": "The budget of the project is 1,200,000 dollars.",
                "copy.md": "The project budget is $1.2M.",
            },
            "What is the project budget?",
            2,
        ),
        ({"a.md": "출장 식비는 3만 원이다.", "b.md": "출장 식비는 30,000원이다."}, "출장 식비는 얼마인가요?", 2),
        (
            {"a.md": "The RX-200 has a warranty of 12 months.", "b.md": "The RX-300 has a warranty of 24 months."},
            "How long is the warranty?",
            1,
        ),
        (
            {"a.md": "Revenue in 2023 was $5 million.", "b.md": "Revenue in 2024 was $6 million."},
            "What was the revenue?",
            1,
        ),
        (
            {"report-2023.md": "Revenue was $5 million.", "report-2024.md": "Revenue was $6 million."},
            "What was the revenue?",
            1,
        ),
        (
            {"a.md": "Domestic delivery takes 3 days.", "b.md": "International delivery takes 9 days."},
            "How long does delivery take?",
            1,
        ),
        (
            {
                "oakline.md": "# Oakline\n\nThe set-up fee is $300.",
                "pinecrest.md": "# Pinecrest\n\nThe set-up fee is $500.",
            },
            "What is the set-up fee?",
            1,
        ),
        (
            {"a.md": "Oakline charges a set-up fee of $300.", "b.md": "Pinecrest charges a set-up fee of $500."},
            "What is the set-up fee?",
            1,
        ),
        (
            {"a.md": "가나상사의 설치비는 30만 원이다.", "b.md": "다라물산의 설치비는 50만 원이다."},
            "설치비는 얼마인가요?",
            1,
        ),
        ({"a.md": refunds(30), "b.md": "Approved refunds are paid within 5 days."}, "What is the refund period?", 1),
    ],
)
def test_what_is_no_conflict(research, files, question, sources):
    report = research(files, question)
    assert (report["conflicts"], report["claims"][0]["independent_sources"]) == ([], sources)


def test_code_finds_a_conflict_that_the_model_leaves_out(research):
    stated = claim("Customers may request a refund within 30 days of delivery.")
    script = [calls(("read_file", {"path": "policy.md"}), ("read_file", {"path": "faq.md"})), finish(stated)]
    with Provider(script) as server:
        report = research({"policy.md": refunds(30), "faq.md": refunds(14)}, "Refund period?", base_url=server.url)
    assert [position["value"] for position in report["conflicts"][0]["positions"]] == ["30 days", "14 days"]
