import unicodedata

import pytest

from research_agent.formats.document import Heading, Paragraph, Table
from research_agent.formats.wrapping import Joiner

POLICY = """환불 규정

제5조 (환불)
고객은 상품을 받은 날부터 14일 이내에 환불을 요청할 수 있다.
제6조(교환) 교환은 7일 이내에 한다.
"""


@pytest.mark.parametrize(
    "data",
    [
        POLICY.encode(),
        POLICY.encode("utf-8-sig"),
        POLICY.encode("utf-16"),
        POLICY.replace("\n", "\r\n").encode("cp949"),
        unicodedata.normalize("NFD", POLICY).encode(),
    ],
)
def test_articles_are_headings_however_the_file_was_saved(read, data):
    document = read("a.txt", data)
    assert document.title == "환불 규정"
    assert document.blocks[1:] == [
        Heading("제5조 (환불)", 4),
        Paragraph("고객은 상품을 받은 날부터 14일 이내에 환불을 요청할 수 있다."),
        Heading("제6조(교환)", 4),
        Paragraph("교환은 7일 이내에 한다."),
    ]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize(
    "wrapped",
    [
        "Customers may ask for a refund within thirty\ndays of delivery.",
        "The agreement was signed last spring by Northwind\nTraders and it runs for three years.",
        "Payment is due within\n30 days.",
        "Refunds: customers may return anything for a period of\n30 days.",
        "고객은 상품을 받은 날부터 십사일 이내에 환불 또는 교환\n신청을 할 수 있다.",
    ],
)
def test_wrapped_lines_are_joined(read, name, wrapped):
    assert read(name, wrapped).blocks == [Paragraph(wrapped.replace("\n", " "))]


@pytest.mark.parametrize(
    "text",
    [
        "Vendor: Northwind Traders International Limited\nprice: $30\nSupport hours: 9 to 5",
        "Bring these:\n- a passport that is valid for six more months\n- two photos",
        "Alice Kim\nBob Lee\nCarol Park",
        "2024-03-01 10:00 backup started on the main host\n2024-03-01 10:07 backup finished on the main host",
        "신규 가입자는 전년 대비 크게 증가한 것으로 확인됨\n해지 고객은 전년 대비 소폭 감소한 것으로 확인됨",
    ],
)
def test_breaks_that_were_meant_stay(read, text):
    assert read("a.txt", text).blocks == [Paragraph(text)]


def test_a_korean_word_broken_by_the_margin_is_mended(read):
    text = "보험금 청구는 서면으로 한다.\n\n회사는 서류를 접수한 날부터 사흘 안에 정해진 보\n험금을 지급합\n니다."
    assert read("a.txt", text).blocks[1].text == "회사는 서류를 접수한 날부터 사흘 안에 정해진 보험금을 지급합니다."


def test_markdown_leaves_no_markup(read):
    document = read(
        "a.md",
        "---\ntitle: Terms\n---\n## Fees\n\n"
        "A **fee** of \\$5 &amp; [tax](http://t.example) ~~$9~~ applies[^1]. **50%**를 낸다.\n\n"
        "1. one\n2. `two`\n\n(in millions)\n\n| Plan | Price |\n|---|---|\n| A \\| B | *5* |\n\n[^1]: Yearly.\n",
    )
    assert document.title == "Terms"
    assert document.blocks[1:] == [
        Heading("Fees", 2),
        Paragraph("A fee of $5 & tax applies [1]. 50%를 낸다."),
        Paragraph("$9", aside="struck out"),
        Paragraph("1. one\n2. two"),
        Paragraph("(in millions)"),
        Table(["Plan", "Price"], [["A | B", "5"]], caption="(in millions)"),
        Paragraph("[1] Yearly."),
        Paragraph("tax: http://t.example", place="links"),
    ]


def test_html_is_read_as_it_is_shown(read):
    document = read(
        "a.html",
        "<title>Shop</title><script>x()</script><nav>Home</nav><h2>Size</h2><p>About\n10<sup>6</sup> <b>u</b>nits."
        "<span hidden>secret</span></p><dl><dt>Colour</dt><dd>red</dd></dl>",
    )
    assert document.title == "Shop"
    assert document.blocks == [Heading("Size", 2), Paragraph("About 10^6 units."), Paragraph("Colour: red")]


def test_a_statement_in_html_gets_whole_names_and_figures(read):
    (table,) = read(
        "a.html",
        """<table><tr><td colspan=5>(in millions)
        <tr><td><td colspan=4>Year Ended June 30,
        <tr><td><td colspan=2>2023<td colspan=2>2022
        <tr><td>Sales<td>$<td>1,200<td>$<td>900
        <tr><td>Costs<td colspan=2>(700)<td><td>500</table>""",
    ).blocks
    assert table == Table(
        ["", "Year Ended June 30 2023", "Year Ended June 30 2022"],
        [["Sales", "$1,200", "$900"], ["Costs", "(700)", "500"]],
        caption="(in millions)",
    )


@pytest.mark.parametrize("text", ["Keep at 5°C.", "£5", "NF-κB and TNF-α rose by 3 μg."])
def test_utf8_with_few_signs_is_not_taken_for_korean(read, text):
    assert read("a.txt", text).blocks == [Paragraph(text)]


def test_row_headers_make_keys_and_values(read):
    (table,) = read("a.html", "<table><tr><th>Plan<td>Pro<tr><th>Fee<td>$5</table>").blocks
    assert table == Table([], [["Plan", "Pro"], ["Fee", "$5"]])


def test_header_rows_below_a_markdown_header_join_it(read):
    text = "| | 2019 | | 2018 | |\n|-|-|-|-|-|\n"
    text += "| | Men | Women | Men | Women |\n| | | (in thousands) | | |\n|Staff|1|2|3|4|"
    (table,) = read("a.md", text).blocks
    assert table.columns == ["", "2019 Men", "2019 Women", "2018 Men", "2018 Women"]
    assert table.caption == "(in thousands)"


@pytest.mark.parametrize(
    ("lines", "is_one_line"),
    [
        (["The hirer shall return the van, cleaned and fuelled, within fourteen", "(14) days of the notice."], True),
        (["Venue. The", "courts", "of Ontario alone shall hear any dispute that arises under this order."], True),
        (["The tenant must see to these things, of which there are only two", "(1) the bins"], False),
    ],
)
def test_a_clause_is_not_cut_at_a_bracketed_figure_or_a_stray_short_line(lines, is_one_line):
    assert Joiner().unwrap(lines) == (" " if is_one_line else "\n").join(lines)
