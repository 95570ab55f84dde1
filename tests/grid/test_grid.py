import csv
import json
import re
from datetime import datetime

import openpyxl
import pytest
from provider import Provider, calls, fails, messages, offered, says
from scripts import claim, finish, results, texts

from research_agent.report.export import export

pytestmark = pytest.mark.slow

LAW, END = "Which law governs the lease?", "When does the lease end?"


def lease(place, law, end):
    governed = f"## Governing law\n\nThis lease is governed by the laws of {law}.\n\n" if law else ""
    return (
        f"# {place} Lease\n\n## Term\n\nThis lease ends on {end}.\n\n{governed}## Parking\n\nBicycles go in the yard.\n"
    )


LEASES = {
    "dock.md": lease("Dock Street", "Ontario", "30 June 2029"),
    "mill.md": lease("Mill Road", "Scotland", "1 February 2028"),
    "yard.md": lease("Rope Yard", "", "15 August 2031"),
}


def reader(request):
    prompt = messages(request)[-1].text
    opening = "This lease is governed by the laws of" if LAW in prompt else "This lease ends on"
    found = re.search(rf"\[(\d+)\] {opening} (.+)\.", prompt)
    said = {"state": "answered", "sentences": [int(found[1])], "value": found[2]} if found else {"state": "not_found"}
    return says(json.dumps(said), usage=(500, 20))


def values(report):
    return {row.source: [cell.value or cell.state for cell in row.cells] for row in report.grid.rows}


@pytest.fixture
def read(ws, folder, out):
    """Gives the report, and how many requests it took."""

    def run(files, columns, script=reader, **options):
        with Provider(script) as server:
            report = ws.grid(columns, docs=folder(files), out=out, base_url=server.url, model="scripted", **options)
        return report, len(server.requests)

    return run


def test_every_file_has_a_row_and_a_silent_one_is_not_answered(ws, folder, out):
    report = ws.grid([LAW, END], docs=folder(LEASES | {"torn.pdf": b"%PDF-1.7 torn"}), out=out)
    found = values(report)
    assert found["yard.md"][0] in ("unsure", "not_found")
    assert found["torn.pdf"] == ["unreadable", "unreadable"]
    assert (found["dock.md"], found["mill.md"]) == (["Ontario", "30 June 2029"], ["Scotland", "1 February 2028"])
    assert "This lease is governed by the laws of Ontario." in report.path.read_text("utf-8")


def test_only_missing_cells_are_read(read, tmp_path):
    assert read(LEASES, [LAW])[1] == 3
    assert read(LEASES, [{"question": LAW, "heading": "Law", "type": "name"}])[1] == 0
    assert read(LEASES, [LAW, END])[1] == 3
    (tmp_path / "docs" / "dock.md").rename(tmp_path / "docs" / "quay.md")
    report, requests = read({"mill.md": lease("Mill Road", "Wales", "1 February 2028")}, [LAW, END])
    assert (requests, values(report)["mill.md"][0]) == (2, "Wales")
    assert report.grid.rows[1].cells[0].citations[0].source == "quay.md"


def test_a_changed_prompt_reads_the_cells_again(ws, folder, out):
    docs, templates = folder({"a.md": "The lease ends in May."}), folder({"prompts/reader.j2": "Terse."}, "templates")
    with Provider(lambda request: says('{"state": "not_found"}')) as server:
        for own in (None, None, templates):
            ws.grid(["When does it end?"], docs=docs, out=out, base_url=server.url, templates=own)
    assert ["Terse." in str(request) for request in server.requests] == [False, True]


def test_cells_past_the_cost_limit_are_not_reached_and_are_read_next_time(read):
    updates, prices = [], {"input_price": 1_000, "output_price": 1}
    report, requests = read(LEASES, [LAW, END], max_cost=1.5, on_update=updates.append, **prices)
    left = sum(row.count("not_reached") for row in values(report).values())
    assert (report.status, report.stop_reason, left + requests) == ("partial", "max_cost", 6)
    assert 0 < left < 6
    assert any("$8.40" in each.text for each in updates)
    assert read(LEASES, [LAW, END])[1] == left


def test_a_refusing_server_leaves_cells_unread_and_says_why(read):
    report, _ = read(LEASES, [LAW], lambda request: fails(401, "Bad key"))
    assert (report.status, report.stop_reason) == ("partial", "provider_error")
    assert set(map(tuple, values(report).values())) == {("not_reached",)}


def test_the_workbook_has_real_dates_and_no_formula(read, ws):
    report, _ = read(LEASES | {"=cmd.md": lease("Pier", "=SUM(A1)", "2 May 2030")}, [LAW, END])
    book = openpyxl.load_workbook(report.path.with_suffix(".xlsx"))
    sheet = book.worksheets[0]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", "A1:F5")
    assert (sheet["C2"].value, sheet["E3"].value) == ("=SUM(A1)", datetime(2029, 6, 30))
    assert "ends on 30 June 2029" in sheet["E3"].comment.text
    assert sheet["F3"].hyperlink.target.endswith("dock.md")
    assert not [cell for each in book for row in each.iter_rows() for cell in row if cell.data_type == "f"]
    lines = export(report.path.with_suffix(".json"), "csv", ws.settings).read_text("utf-8-sig").splitlines()
    assert next(csv.reader(lines[1:]))[:4] == ["'=cmd.md", LAW, "answered", "'=SUM(A1)"]


def test_an_amendment_shares_its_contracts_row_and_leads(ws, folder, out):
    files = {
        "supply.md": "# Kestrel Supply Agreement\n\nEffective 1 March 2024.\n\n4. Invoices are due in 30 days.\n",
        "change.md": "# Amendment No. 1 to the Kestrel Supply Agreement\n\nEffective 1 May 2025.\n\n"
        'In clause 4, "30 days" is replaced by "45 days".\n',
    }
    question = "Within how many days are invoices due?"
    (row,) = ws.grid([question], docs=folder(files), out=out, with_amendments=True).grid.rows
    assert (row.source, row.amendments) == ("supply.md", ["change.md"])
    assert [each.source for each in row.cells[0].citations] == ["change.md", "supply.md"]
    assert row.cells[0].value == "45 days"


@pytest.mark.parametrize(
    ("question", "columns"),
    [
        ("What is the governing law of each lease?", ["governing law"]),
        ("For each of these leases, the governing law and end date", ["governing law", "end date"]),
        ("When does each lease end?", [END]),
        ("Which leases have a governing law clause?", ["Does the lease have a governing law clause?"]),
    ],
)
def test_a_question_about_each_document_gives_a_grid(ws, folder, out, question, columns):
    report = ws.research(question, docs=folder(LEASES), out=out)
    assert (report.grid.columns, len(report.grid.rows), report.status) == (columns, 3, "complete")


def test_each_of_something_else_is_a_plain_question(ws, folder, out):
    assert ws.research("Where does each bicycle go?", docs=folder(LEASES), out=out).grid is None


def test_each_party_in_a_folder_of_its_own_has_a_row(ws, folder, out):
    terms = "# Agreement\n\nInvoices are due in {} days."
    files = {"carriers/heron/terms.md": terms.format(20), "carriers/otter/terms.md": terms.format(45)}
    report = ws.research("When are the invoices of each carrier due?", docs=folder(files), out=out).to_dict()
    assert [(row["subject"], row["cells"][0]["citations"][0]["quote"]) for row in report["grid"]["rows"]] == [
        ("Heron", "Invoices are due in 20 days."),
        ("Otter", "Invoices are due in 45 days."),
    ]
    assert sorted(texts(report)) == ["Invoices are due in 20 days.", "Invoices are due in 45 days."]


def test_which_ends_first_is_decided_by_date_and_admits_the_undated(ws, folder, out):
    files = LEASES | {"shed.md": lease("Shed", "Ontario", "the sale of the land")}
    report = ws.research("Which lease ends first?", docs=folder(files), out=out).to_dict()
    assert texts(report) == ["This lease ends on 1 February 2028."]
    assert "1 of 4" in report["gaps"][0]


def test_a_model_can_query_the_grid_that_it_asked_for(ws, folder, out):
    def model(request):
        if not offered(request):
            return reader(request)
        seen = results(request)
        if not seen:
            return calls(("ask_each", {"questions": [END]}))
        if len(seen) == 1:
            return calls(("query_table", {"sql": f'SELECT document, "{END}" AS ends FROM grid ORDER BY 2 LIMIT 1'}))
        label = re.search(r"\[(E\d+)\]", seen[-1])[1]
        return finish(claim("mill.md ends on 2028-02-01.", label))

    with Provider(model) as server:
        report = ws.research("Which ends first?", docs=folder(LEASES), out=out, base_url=server.url, model="scripted")
    assert (texts(report.to_dict()), len(report.grid.rows)) == (["mill.md ends on 2028-02-01."], 3)


@pytest.mark.parametrize(
    ("clause", "question", "value"),
    [
        (
            "Governing Law. This Order is governed by the laws of the Province of Alberta.",
            "Which law governs this order?",
            "Province of Alberta",
        ),
        ("The hire begins on 4 April 2027 and goes on until the Hirer ends it.", "When does the hire expire?", None),
        ("The Owner's liability is limited to the Charges paid by the Hirer.", "What is the cap on liability?", None),
        ("The deposit is $750, payable within 10 days.", "How much is the deposit?", "$750"),
    ],
)
def test_a_short_value_is_a_name_or_figure_that_answers(ws, folder, out, clause, question, value):
    (row,) = ws.grid([question], docs=folder({"hire.md": f"# Van hire\n\n{clause}\n"}), out=out).grid.rows
    assert row.cells[0].value == value
    assert row.cells[0].citations[0].quote in clause
