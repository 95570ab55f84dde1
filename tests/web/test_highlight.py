import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image, ImageDraw
from pypdf import PdfWriter

from research_agent.types import Evidence, Passage
from research_agent.verify.located import LocatedQuote
from research_agent.web.excerpt import blocks
from research_agent.web.pdf_page import render_page


def tops(page):
    """Each box's baseline, to the nearest 20 points."""
    return [20 * round((top + height) * 842 / page.height / 20) for _, top, _, height in page.boxes]


def test_a_quote_that_wraps_at_a_hyphen_is_marked_on_both_lines(pdf):
    data = pdf({100: "Intro. Either party may termi-", 120: "nate with notice. More.", 140: "Other text."})
    assert tops(render_page(data, 1, "Either party may terminate with notice.", "")) == [100, 120]


def test_of_two_equal_sentences_the_cited_one_is_marked(pdf):
    data = pdf({100: "Basic plan", 120: "Support is included.", 400: "Premium plan", 420: "Support is included."})
    assert tops(render_page(data, 1, "Support is included.", "Premium plan\n")) == [420]
    assert tops(render_page(data, 1, "Support is included.", "Basic plan\n")) == [120]


def test_a_quote_that_is_not_on_the_page_marks_nothing(pdf):
    data = pdf({100: "Orders ship in two days."})
    assert render_page(data, 1, "Refunds are paid within a week.", "").boxes == []
    assert render_page(data, 2, "Orders ship", "") is None


@pytest.mark.parametrize("turn", [0, 90, 180])
def test_the_boxes_cover_the_ink_on_a_turned_and_cropped_page(pdf, turn):
    writer, file = PdfWriter(clone_from=io.BytesIO(pdf({200: "Refunds take 30 days."}))), io.BytesIO()
    writer.pages[0].rotate(turn).cropbox.lower_left = (40, 300)
    writer.write(file)
    page = render_page(file.getvalue(), 1, "Refunds take 30 days.", "")
    image = Image.open(io.BytesIO(page.png)).convert("L")
    assert image.getextrema()[0] < 50
    for left, top, width, height in page.boxes:
        ImageDraw.Draw(image).rectangle((left, top, left + width, top + height), 255)
    assert image.getextrema() == (255, 255)


def test_pages_can_be_rendered_from_many_threads(pdf):
    data = pdf({100: "Refunds take 30 days."})
    with ThreadPoolExecutor(6) as pool:
        assert [tops(page) for page in pool.map(lambda _: render_page(data, 1, "30 days", ""), range(6))] == [[100]] * 6


def test_a_table_cut_into_passages_is_one_table_with_only_the_quoted_cells_marked():
    def part(row, number):
        columns = "Plan | Price | Note"
        return Passage(source="a", text=f"{columns}\n{row}", lead=1, is_table=True, columns=columns, rows=(number,))

    passages = [part("Starter | $12 | none", 2), part("A \\| B | $39 | yearly", 3)]
    at = passages[1].text.index("$39")
    (table,) = blocks(passages, LocatedQuote(Evidence.of(passages[1]), at, at + 3))
    assert [(row.number, row.is_marked) for row in table.rows] == [(2, False), (3, True)]
    assert table.rows[1].cells == [("A | B", False), ("$39", True), ("yearly", False)]
