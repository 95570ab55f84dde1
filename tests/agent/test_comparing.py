from pathlib import Path

import pytest
from provider import Provider
from scripts import claim, finish, search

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


def test_a_price_list_is_not_reduced_to_its_one_off_fee(research):
    prices = "| Item | Price |\n| --- | --- |\n| Crew plan | $18 |\n| Joining fee | $700 |\n\n"
    prices += "## Delivery fee\n\nElm charges a delivery fee of $60."
    report = research(VENDORS | {"elm/prices.md": prices}, "Compare Birch and Elm on price")
    assert cells(report)["Elm"] == ["Crew plan — Price: $18 • Joining fee — Price: $700"]


def test_with_no_criteria_the_columns_are_the_headings_that_the_subjects_share(research):
    assert cells(research(VENDORS, "Compare Birch and Cedar")) == {
        "Birch": ["The initial term is 36 months."],
        "Cedar": ["The initial term is 12 months."],
    }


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
    draft = finish(f"| Vendor | Term |\n| --- | --- |\n| Birch | {cell} |\n| Cedar | {cell} |")
    with Provider([search("Birch initial term"), draft, draft]) as server:
        report = research(VENDORS, "Compare Birch and Cedar on term", base_url=server.url)
    assert [each["verdict"] for each in report["claims"]] == ["supported", "doubtful"]
    assert "about Cedar" in report["claims"][1]["reason"]
