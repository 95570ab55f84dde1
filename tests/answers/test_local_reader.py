from pathlib import Path

import pytest
from scripts import first_shown, texts

pytestmark = pytest.mark.slow

CLUB = {
    "rules.md": "# Rowing club rules\n\n## Guests\n\nA member may bring up to two visitors on any weekend.\n\n"
    "## Fees\n\nThe annual subscription is £240, payable in January.\n\n"
    "## Damage\n\nA crew that damages a boat must report it to the captain within 24 hours.\n\n"
    "## Kit\n\nEvery rower must carry:\n\n- a whistle\n- a buoyancy aid\n- a dry bag\n- a phone\n- a spare layer\n"
}


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How much does it cost to be a member each year?", "£240"),
        ("How many friends can I bring on a Saturday?", "two visitors"),
        ("Who do I tell if I break a boat?", "the captain"),
        ("Our Treasurer wants to know when the subscription is due", "January"),
    ],
)
def test_a_question_in_other_words(research, question, answer):
    report = research(CLUB, question)
    assert answer in texts(report)[0]
    assert (report["nearest"], report["yes_no"]) == ([], None)


def test_a_list_comes_whole(research):
    answer = texts(research(CLUB, "What do rowers have to carry?"))[0]
    assert all(item in answer for item in ("whistle", "buoyancy aid", "dry bag", "phone", "spare layer"))


def test_a_near_question_gets_the_closest_passages_and_no_claim(research):
    report = research(CLUB, "How much is the annual subscription at Thames Tradesmen?")
    assert (report["status"], report["claims"]) == ("no_evidence", [])
    assert "£240" in report["nearest"][0]["quote"]
    markdown = Path(report["report"]).read_text("utf-8")
    assert "£240" in markdown
    assert "No direct answer" in markdown


def test_a_far_question_gets_nothing_and_no_word_that_the_documents_lack_it(research):
    report = research(CLUB, "What is the boiling point of ethanol?")
    assert (report["status"], report["claims"], report["nearest"]) == ("no_evidence", [], [])
    assert "hold no" not in Path(report["report"]).read_text("utf-8")


def test_a_big_table_does_not_crowd_out_the_policy(research):
    rows = "".join(f"{n},cancelled,Booking cancelled by the guest\n" for n in range(600))
    files = {"log.csv": f"id,state,note\n{rows}", "terms.md": "A booking can be cancelled up to 48 hours ahead."}
    assert "48 hours" in first_shown(research(files, "How late can a booking be cancelled?", embed_seconds=0))


def test_japanese_is_searched_and_read(research):
    files = {"a.md": "図書の貸出期間は十四日間です。", "b.md": "駐車場は建物の北側にあります。"}
    assert first_shown(research(files, "図書の貸出期間は何日ですか？")) == files["a.md"]


@pytest.mark.parametrize(("boat", "rate"), [("Kayak", "£9"), ("Dinghy", "£22"), ("Punt", "£15")])
def test_the_row_that_is_asked_for_is_told_from_its_neighbours(research, boat, rate):
    files = {"hire.csv": "Boat,Rate per hour,Seats\nKayak,£9,1\nDinghy,£22,3\nPunt,£15,6\n"}
    assert rate in texts(research(files, f"What is the rate per hour of the {boat}?"))[0]
