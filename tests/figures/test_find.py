from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_agent.language.figures import find_figures


def only(text):
    [figure] = find_figures(text)
    return figure


@pytest.mark.parametrize(
    ("text", "written", "value", "unit"),
    [
        ("Revenue was $1.2M.", "$1.2M", "1200000", "USD"),
        ("It costs 1,200,000 dollars.", "1,200,000 dollars", "1200000", "USD"),
        ("a fee of EUR 3.5 billion", "EUR 3.5 billion", "3500000000", "EUR"),
        ("USD500 up front", "USD500", "500", "USD"),
        ("A$40 a month", "A$40", "40", "AUD"),
        ("the Pro plan ($40) is", "$40", "40", "USD"),
        ("up 12.5 per cent", "12.5 per cent", "12.5", "%"),
        ("fell 3 percentage points", "3 percentage points", "3", "%p"),
        ("a margin of -4.2%", "-4.2%", "-4.2", "%"),
        ("a change of −$5", "−$5", "-5", "USD"),
        ("Net loss | (1,200) |", "(1,200)", "-1200", ""),
        ("a result of $(5.2) million", "$(5.2) million", "-5200000", "USD"),
        ("within thirty (30) days", "thirty (30) days", "30", "day"),
        ("a 30-day trial", "30-day", "30", "day"),
        ("five business days", "five business days", "5", "business_day"),
        ("two hundred and fifty thousand dollars", "two hundred and fifty thousand dollars", "250000", "USD"),
        ("half a million users", "half a million", "500000", ""),
        ("1.2M users", "1.2M", "1200000", ""),
        ("100GB of storage", "100GB", "100", "GB"),
        ("예산은 3억 5천만 원이다", "3억 5천만 원", "350000000", "KRW"),
        ("3만5000원입니다", "3만5000원", "35000", "KRW"),
        ("1조 2,000억 원", "1조 2,000억 원", "1200000000000", "KRW"),
        ("일금 오백만원정", "오백만원", "5000000", "KRW"),
        ("월30,000원을", "30,000원", "30000", "KRW"),
        ("두 달 안에", "두 달", "2", "month"),
        ("3년간 보관", "3년", "3", "year"),
        ("직원 120명이", "120명", "120", ""),
        ("△3.1% 감소", "△3.1%", "-3.1", "%"),
        ("３０일", "３０일", "30", "day"),
        ("founded in 1998.", "1998", "1998", "calendar_year"),
        ("2024년에는", "2024년", "2024", "calendar_year"),
        ("in FY23", "FY23", "2023", "calendar_year"),
        ("and in 2018 won the cup", "2018", "2018", "calendar_year"),
        ("’24년 예산", "’24년", "2024", "calendar_year"),
        ("2000 employees", "2000", "2000", ""),
        ("since March 2024", "March 2024", "20240300", "date"),
        ("opens at 9:30 pm", "9:30 pm", "1290", "time"),
    ],
)
def test_reads_a_figure(text, written, value, unit):
    figure = only(text)
    assert (figure.text, figure.value, figure.unit) == (written, Decimal(value), unit)


@pytest.mark.parametrize(
    "text",
    [
        "RX-200",
        "Q4 results",
        "the 10-K",
        "제5조에 따라",
        "제12조 제3항",
        "4분기",
        "v2.1",
        "3M and 5G",
        "ISO 27001",
        "Section 5.2",
        "24/7 support",
        "02-555-0134",
        "agent 007",
        "COVID-19",
        "https://example.com/2024/5",
        "one of the plans",
        "two-factor login",
        "1. Introduction",
        "as shown [E2]",
        "천천히 만들어 원하는 일",
    ],
)
def test_a_name_is_no_figure(text):
    assert find_figures(text) == []


@pytest.mark.parametrize(
    "spellings",
    [
        ("$1.2M", "1,200,000 dollars", "USD 1.2 million", "120만 달러"),
        ("3만 원", "30,000원", "₩30,000", "삼만 원", "KRW 30k"),
        ("thirty (30) days", "30일", "30 calendar days", "thirty days"),
        ("12 months", "1 year", "one year", "1년", "12개월"),
        ("48 hours", "2 days", "이틀"),
        ("March 5, 2024", "5 March 2024", "2024-03-05", "2024년 3월 5일", "2024. 3. 5.", "03/05/2024", "5th Mar. 2024"),
        ("6 pm", "18:00", "오후 6시"),
    ],
)
def test_spellings_of_one_value_are_the_same(spellings):
    figures = [only(text) for text in spellings]
    assert all(first.same_as(second) for first in figures for second in figures)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("$30", "30원"),
        ("30%", "30"),
        ("30 days", "1 month"),
        ("5 days", "5 business days"),
        ("-5%", "5%"),
        ("$1.2M", "$1.2B"),
        ("March 5, 2024", "May 3, 2024"),
        ("March 2024", "March 5, 2024"),
    ],
)
def test_different_values_are_not(first, second):
    assert not only(first).same_as(only(second))


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("$1-2 million", [(10**6, "USD"), (2 * 10**6, "USD")]),
        ("from 5 to 10%", [(5, "%"), (10, "%")]),
        ("3~5만 원", [(30_000, "KRW"), (50_000, "KRW")]),
        ("from $900 to $1.2 million", [(900, "USD"), (1_200_000, "USD")]),
        ("March 1-15, 2026", [(20260301, "date"), (20260315, "date")]),
        ("from 1 to 15 March 2026", [(20260301, "date"), (20260315, "date")]),
        ("3월 1일부터 15일까지", [(301, "date"), (315, "date")]),
        ("the 2019-20 season", [(2019, "calendar_year"), (2020, "calendar_year")]),
    ],
)
def test_the_ends_of_a_range_share_unit_and_scale(text, ends):
    assert [(figure.value, figure.unit) for figure in find_figures(text)] == ends


@given(st.integers(1, 10**16 - 1))
def test_korean_groups_add_up(number):
    groups = [(number // 10**power % 10**4, name) for power, name in ((12, "조"), (8, "억"), (4, "만"), (0, ""))]
    text = " ".join(f"{group}{name}" for group, name in groups if group) + " 원"
    assert only(text).value == number


PIECES = [*"0159,.-()$%|: \n만억천원월일년", "million", "one", "hundred", " and ", "May", "FY", "M", "days", "a "]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_figures_lie_in_order_where_they_say(text):
    figures = find_figures(text)
    assert all(figure.text == text[figure.start : figure.end] != "" for figure in figures)
    assert [figure.start for figure in figures] == sorted(figure.start for figure in figures)
