from pathlib import Path

import pytest
from scripts import first_shown, texts

from research_agent import Workspace

pytestmark = pytest.mark.slow

DEMO = Path(__file__).parents[2] / "corpora" / "demo"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("home"), engine="extractive") as ws:
        assert ws.ingest(DEMO).unread == []
        yield lambda question, **options: ws.research(question, out=tmp_path_factory.mktemp("out"), **options).to_dict()


@pytest.mark.parametrize(
    ("question", "answer", "source"),
    [
        ("How long is the warranty?", "24 months", "policies/support-faq.md"),
        ("Where does Helpwick store our data?", "Virginia", "vendors/helpwick/contract.docx"),
        ("what is ticketfold's set-up fee", "Price: $0", "vendors/ticketfold/pricing.csv"),
        ("Can I get my money back after three weeks?", "30 days", "policies/refund-policy.docx"),
        ("What is the support email?", "support@larkfield.example.com", "facts.yaml"),
        ("팀장의 숙박비 한도는 얼마인가요?", "숙박비 한도(1박): 130,000 (단위: 원)", "korea/출장비_규정.docx"),
    ],
)
def test_the_answer_comes_first(demo, question, answer, source):
    report = demo(question)
    assert answer in report["claims"][0]["text"]
    assert (report["claims"][0]["citations"][0]["source"], report["rejected"]) == (source, [])


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("출장 가면 숙박비는 얼마까지 되나요?", "숙박비 한도"),
        ("Helpwick의 해지 통지 기간은?", "60 days"),
        ("연차 휴가는 며칠인가요?", "15일의 연차"),
        ("How many days of annual leave do Korean staff get?", "15일"),
    ],
)
def test_the_passage_comes_first_where_the_judge_is_less_sure(demo, question, answer):
    assert answer in first_shown(demo(question))


@pytest.mark.parametrize(
    "question",
    [
        "What is the capital of France?",
        "What is the parental leave policy?",
        "What is Ticketfold's uptime guarantee?",
        "What is Zendesk's price per seat?",
        "What is the price of the RX-900?",
        "Who is the CEO of Larkfield?",
        "Who is the CEO of Helpwick?",
        "육아휴직은 몇 개월인가요?",
    ],
)
def test_what_is_absent_gives_no_evidence_and_no_filler(demo, question):
    report = demo(question)
    assert (report["status"], report["claims"], report["conflicts"]) == ("no_evidence", [], [])
    assert Path(report["report"]).read_text("utf-8").count("\n## ") == 2 + 2 * bool(report["nearest"])


def test_a_korean_question_gets_korean_headings_and_name(demo):
    path = Path(demo("급여일은 언제인가요?")["report"])
    assert path.name == "급여일은-언제인가요.md"
    assert "## 답변" in path.read_text("utf-8")


def test_each_part_of_a_compound_question_is_answered_or_admitted(demo):
    report = demo("How long is the warranty, and is there a dress code?")
    assert "24 months" in texts(report)[0]
    assert report["gaps"] == ["Is there a dress code?"]


def test_a_question_about_each_vendor_is_asked_of_each(demo):
    report = demo("What is the notice period of each vendor?")
    clauses = {row["subject"]: row["cells"][0]["citations"][0]["quote"] for row in report["grid"]["rows"]}
    days = {"Deskmere": "90 days", "Helpwick": "60 days", "Ticketfold": "30 days"}
    assert {name: days[name] in clause for name, clause in clauses.items()} == dict.fromkeys(days, True)
    assert report["conflicts"] == []


def test_a_brief_covers_each_part_within_its_cap(demo):
    report = demo("Write a brief covering refunds, warranty, annual leave and parking", max_claims=8)
    assert [section["heading"] for section in report["sections"]] == ["Refunds", "Warranty", "Annual leave"]
    assert report["gaps"] == ["parking"]
    assert len(set(texts(report))) == len(texts(report)) <= 8


def test_a_summary_keeps_to_its_subject(demo):
    report = demo("Summarise what we have on Helpwick")
    assert all(figure in " ".join(texts(report)) for figure in ("36 months", "99.95%", "$100,000", "Price: $39"))
    assert all("helpwick" in f"{c['text']} {c['citations'][0]['source']}".lower() for c in report["claims"])


def test_a_typed_sum_is_calculated(demo):
    assert demo("What is 15% of 1,200?")["calculations"][0]["result"] == "180"


def test_a_name_is_followed_to_a_second_document(ws, folder, out):
    docs = folder(
        {
            "a.md": "# Project Heron\n\nProject Heron is audited by Marlow Assurance.",
            "b.md": "# Marlow Assurance\n\nMarlow Assurance is an accounting firm. It has its headquarters in Leeds.",
            "c.md": "# Tern Partners\n\nTern Partners is an accounting firm. It has its headquarters in Bristol.",
        }
    )
    report = ws.research("Where are the headquarters of the firm that audits Project Heron?", docs=docs, out=out)
    assert "Marlow Assurance is an accounting firm. It has its headquarters in Leeds." in first_shown(report.to_dict())


def test_a_rule_keeps_its_exception(ws, folder, out):
    docs = folder({"a.md": "Staff may work from home two days a week. However, trainees may not. Lunch is at noon."})
    report = ws.research("How many days can staff work from home?", docs=docs, out=out)
    assert texts(report.to_dict())[0] == "Staff may work from home two days a week. However, trainees may not."


def test_a_search_that_runs_out_of_time_is_not_a_lack_of_evidence(demo):
    report = demo("How long is the warranty?", tool_seconds=1e-9)
    assert (report["status"], report["stop_reason"]) == ("partial", "search_failed")
