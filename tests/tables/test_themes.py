import csv
from pathlib import Path

import pytest

from benchmarks.themes import agreement, tickets
from research_agent.settings import Settings
from research_agent.tables.themes import group_by_theme

pytestmark = pytest.mark.slow

DEMO = Path(__file__).parents[2] / "corpora" / "demo"


def theme_table(report):
    assert report["rejected"] == []
    claims = {claim["id"]: claim for claim in report["claims"]}
    [table] = [section for section in report["sections"] if section["kind"] == "table"]
    return [(row["subject"], *(claims[cell["claim"]] for cell in row["cells"])) for row in table["rows"]]


def test_planted_themes_in_a_cp949_file(ask, korean_tickets):
    rows = theme_table(ask("고객들이 주로 제기하는 불만은 무엇인가요?", korean_tickets))
    assert [count["text"] for _, count, _ in rows] == [
        "80건 중 40건(50.0%)",
        "80건 중 25건(31.3%)",
        "80건 중 12건(15.0%)",
        "80건 중 3건(3.8%)",
    ]
    assert all(word in label for word, (label, _, _) in zip(["배송", "배터리", "결제", "기타"], rows, strict=True))
    lines = (korean_tickets / "고객문의.csv").read_text("cp949").splitlines()
    for citation in (citation for _, _, examples in rows for citation in examples["citations"]):
        assert citation["quote"] in lines[int(citation["locator"].removeprefix("row ")) - 1]


def test_themes_among_the_rows_that_the_question_chooses(ask):
    with (DEMO / "support" / "tickets.csv").open(encoding="utf-8") as file:
        total = sum(row["product"] == "RX-200" for row in csv.DictReader(file))
    rows = theme_table(ask("What are the main complaints about the RX-200?", DEMO / "support"))
    counts = [count["text"].split()[:3] for _, count, _ in rows]
    assert {of for _, _, of in counts} == {str(total)}
    assert sum(int(count) for count, _, _ in counts) == total


def test_the_notes_of_a_price_list_beside_the_tickets_have_no_themes(ask):
    assert len(theme_table(ask("What do customers keep complaining about?", DEMO))) == 6


def test_rows_beyond_the_time_allowed_are_still_all_placed():
    rows = tickets("en", 600)
    found = group_by_theme([text for _, text in rows], Settings(tool_seconds=2))
    assert found.by_wording > 100
    assert sorted([*found.other, *(index for theme in found.themes for index in theme.members)]) == list(range(600))
    assert agreement([topic for topic, _ in rows], [theme.members for theme in found.themes]) > 0.85


def test_empty_and_identical_texts():
    assert group_by_theme(["", ""], Settings()).other == [0, 1]
    [theme] = group_by_theme(["It is late."] * 5, Settings()).themes
    assert (theme.label, theme.members) == ("It is late", [0, 1, 2, 3, 4])
