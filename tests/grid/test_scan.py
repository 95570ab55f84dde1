import pytest

pytestmark = pytest.mark.slow

HANDBOOK = {
    "travel.md": "# Travel\n\nStaff may claim up to $60 a day for meals.\n\nTrain tickets are booked by the office.\n",
    "expenses.md": "Receipts are due within 30 days.\n\nThe most that staff may claim for meals is $45 a day.\n",
    "parking.md": "# Parking\n\nA parking permit costs $15 a month.\n\nReceipts are due within 30 days.\n",
}


def test_a_reworded_contradiction_is_found_and_other_figures_are_none(ws, folder, out):
    (conflict,) = ws.conflicts(docs=folder(HANDBOOK), out=out).conflicts
    sides = {(side.value, side.citations[0].source) for side in conflict.positions}
    assert sides == {("$60", "travel.md"), ("$45", "expenses.md")}


def test_a_scan_that_finds_nothing_says_what_it_covered(ws, folder, out):
    report = ws.conflicts(docs=folder(HANDBOOK), sources=["travel.md", "parking.md"], out=out)
    assert report.conflicts == []
    assert "4 of 4 sentences" in report.gaps[-1]


def test_asking_where_documents_contradict_runs_the_scan(ws, folder, out):
    report = ws.research("Where do our documents contradict each other?", docs=folder(HANDBOOK), out=out)
    assert len(report.conflicts) == 1


def test_a_denial_in_other_words_is_found_and_another_perk_is_no_conflict(ws, folder, out):
    files = {
        "perks.md": "New hires get a laptop.\n\nThe company pays for gym memberships for all staff.",
        "faq.md": "New hires get a phone.\n\nGym fees are never covered by the company.",
    }
    (conflict,) = ws.conflicts(docs=folder(files), out=out).conflicts
    assert all("gym" in side.citations[0].quote.lower() for side in conflict.positions)


def test_page_footers_and_revision_dates_are_no_conflict(ws, folder, out):
    def rules(first, revised):
        footers = "".join(f"\n\nHarbour Authority records office {page}" for page in range(first, first + 3))
        return f"Boats must be moored before dusk. <Amended {revised}>{footers}"

    files = {"north.txt": rules(1, "3 May 2019"), "south.txt": rules(7, "9 June 2021")}
    assert ws.conflicts(docs=folder(files), out=out).conflicts == []
