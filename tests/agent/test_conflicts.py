from pathlib import Path

import pytest
from scripts import texts

pytestmark = pytest.mark.slow


def answer(report):
    return Path(report["report"]).read_text("utf-8").split("## Answer")[1].split("\n## ")[0]


def values(report):
    return [[position["value"] for position in conflict["positions"]] for conflict in report["conflicts"]]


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
    [conflict] = research(files, "출장 식비는 하루 얼마인가요?")["conflicts"]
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


def test_the_answer_says_which_applies_and_why(research):
    files = {"policy.md": refunds(45, "Effective 1 May 2024"), "faq.md": refunds(10), "archive/old.md": refunds(90)}
    said = answer(research(files, "What is the refund period?"))
    assert "The one that applies is policy.md, in force since 2024-05-01." in said
    assert "The undated faq.md says: “Customers may request a refund within 10 days of delivery.”" in said
    assert "The version in archive/old.md is archived." in said
    assert (said.count("45 days"), said.count("90 days")) == (1, 0)
    assert said.index("45 days") < said.index("The sources disagree.")


def test_a_value_is_never_parted_from_its_condition(research):
    rule = "Members who are not residents pay a mooring fee of ${} a night."
    said = answer(
        research({"fees.md": rule.format(22), "archive/fees.md": rule.format(17)}, "What is the mooring fee?")
    )
    assert "$22" in said and "$" not in said.replace(rule.format(22), "")


def test_sources_that_agree_are_cited_and_not_counted(research):
    report = research({"a.md": refunds(30), "b.md": refunds(30, "# Help")}, "What is the refund period?")
    assert report["claims"][0]["independent_sources"] == 2
    assert "[1, 2]" in answer(report) and "independent" not in answer(report)


def test_the_answer_says_when_nothing_decides(research):
    report = research({"policy.md": refunds(45), "faq.md": refunds(10)}, "What is the refund period?")
    assert "nothing in them says which applies" in answer(report)


def test_the_newest_of_many_editions_applies(research):
    files = {
        f"parking-{year}.md": f"# Parking policy\n\nEffective 1 April {year}\n\nA permit costs ${year - 1900} a year."
        for year in range(2003, 2025)
    }
    report = research(files, "What does a parking permit cost?")
    [costs] = values(report)
    assert (costs[0], len(costs), texts(report)) == ("$124", 22, ["A permit costs $124 a year."])


def test_an_amendment_by_reference_changes_only_its_clause(research):
    files = {
        "lease.md": "# Office lease\n\n4. The tenant must give 60 days' notice to leave.\n\n"
        "7. The landlord returns the deposit within 60 days.",
        "lease-amendment.md": '# Amendment to the office lease\n\nIn clause 4, "60 days" is replaced by "75 days".',
    }
    assert values(research(files, "How much notice must the tenant give to leave?")) == [["75 days", "60 days"]]
    assert values(research(files, "When is the deposit returned?")) == []


def test_the_same_lead_in_to_another_list_is_no_second_source(research):
    lead = "These items are banned from the warehouse:"
    files = {"a.md": f"{lead}\n\n- candles\n- heaters", "b.md": f"{lead}\n\n- bicycles\n- pets"}
    first = research(files, "What is banned from the warehouse?")["claims"][0]
    assert len({each["source"] for each in first["citations"]}) == 1


def test_a_clause_number_is_no_value(research):
    rule = "Disputes are settled by arbitration in Geneva."
    report = research({"a.md": f"19.2 {rule}", "b.md": f"8.6 {rule} Costs are shared."}, "How are disputes settled?")
    assert (values(report), report["claims"][0]["independent_sources"]) == ([], 2)


@pytest.mark.parametrize(
    ("one", "other", "question"),
    [
        ("Tea costs $2 and coffee costs $3.", "Tea costs $3 and coffee costs $2.", "What does tea cost?"),
        ("The safety course is mandatory.", "The safety course is optional.", "Is the safety course mandatory?"),
    ],
)
def test_the_same_words_with_another_meaning_are_no_second_source(research, one, other, question):
    report = research({"a.md": one, "b.md": other}, question)
    assert (len(report["conflicts"]), {claim["independent_sources"] for claim in report["claims"]}) == (1, {1})


GYM = {
    "a.md": "The gym opens at 6 am. A locker costs $5 a month.",
    "b.md": "The gym opens at 6 am. A locker costs $8 a month.",
}


def test_a_conflict_about_what_nobody_asked_is_left_out(research):
    assert values(research(GYM, "When does the gym open?")) == []


def test_a_folder_is_asked_for_its_contradictions(research):
    [costs] = values(research(GYM, "Where do these documents contradict each other?"))
    assert set(costs) == {"$5", "$8"}


def test_the_same_years_in_another_order_are_no_conflict(research):
    table = "# Accounts\n\n| Item | {} | {} |\n| --- | --- | --- |\n| Stock held | {} | {} |\n| Wages | 70 | 70 |\n"
    files = {"summary.md": table.format(2030, 2031, 410, 455), "full.md": table.format(2031, 2030, 455, 410)}
    report = research(files, "How much stock was held?")
    assert "455" in " ".join(texts(report))
    assert report["conflicts"] == []
