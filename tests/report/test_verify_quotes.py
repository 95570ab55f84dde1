import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_agent.types import Citation, Evidence
from research_agent.verify.quotes import cite

POLICY = Evidence(
    source="policy.pdf",
    hash="abc",
    page=3,
    locator="p. 3",
    title="Policy",
    heading="Refunds",
    text="The “Buyer” is unable to ask for a refund\nafter 130 days — the ﬁnal fee is $1,250.50, or -4% of 3만 원.",
)
PRICES = Evidence(
    source="prices.xlsx",
    text="Plan | Price\nBasic | 9\nPro | 40",
    locator="Prices, rows 7-8",
    is_table=True,
    columns="Plan | Price",
    sheet="Prices",
    lead=1,
    rows=(7, 8),
)


def test_a_citation_has_the_sources_own_wording_and_its_context():
    assert cite(POLICY, 'the "buyer" is  unable') == Citation(
        "document", "policy.pdf", "abc", 3, "p. 3", "The “Buyer” is unable", "Policy\nRefunds"
    )


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("refund after 130 days - the final fee", "refund\nafter 130 days — the ﬁnal fee"),
        ('"after 130 days."', "after 130 days"),
        ("is unable ... a refund", "is unable to ask for a refund"),
        (unicodedata.normalize("NFD", "of 3만원"), "of 3만 원"),
    ],
)
def test_form_does_not_matter(quote, found):
    assert cite(POLICY, quote).quote == found


@pytest.mark.parametrize(
    "quote",
    ["", " ", "...", "a", "The", "30 days", "after 13", "fee is $1,250", "250.50", "4% of", "-4% of 3", "able to ask",
     "a refund ... is unable", "refunds are welcome"],
)  # fmt: skip
def test_a_quote_that_is_absent_trivial_or_cut_does_not_count(quote):
    assert cite(POLICY, quote) is None


@pytest.mark.parametrize(
    ("quote", "locator"),
    [
        ("| Pro | 40 |", "Prices, row 8"),
        ("9", "Prices, row 7"),
        ("Basic | 9 Pro | 40", "Prices, rows 7-8"),
        ("Plan | Price\nBasic | 9", "Prices, row 7"),
        ("Plan | Price", "Prices, rows 7-8"),
    ],
)
def test_the_locator_narrows_to_the_quoted_rows(quote, locator):
    assert cite(PRICES, quote).locator == locator


def test_keys_that_do_not_apply_are_none():
    result = Evidence(kind="calculation", source="", text="2 × 4 = 8")
    assert cite(result, "8") == Citation("calculation", None, None, None, None, "8", None)


def test_a_calculation_may_be_quoted_as_it_was_typed():
    result = Evidence(kind="calculation", source="", text="40 × 12 ÷ 2 = 240")
    assert cite(result, "40 * 12 / 2 = 240").quote == result.text


@given(st.lists(st.sampled_from(["환불은", "30일", "café", "refund", "“Pro”", "$1,200"]), min_size=2), st.data())
def test_any_run_of_words_is_found_in_any_spacing_and_form(words, data):
    form = data.draw(st.sampled_from(["NFC", "NFD"]))
    evidence = Evidence(source="a", text=unicodedata.normalize(form, " ".join(["Start", *words, "end"])))
    quote = data.draw(st.sampled_from([" ", "\n", "\u00a0 "])).join(words)
    assert unicodedata.normalize("NFC", cite(evidence, quote).quote) == " ".join(words)


def test_a_row_may_start_with_a_figure_under_a_word():
    assert cite(Evidence(source="", text="refunded | all\n41 | 120"), "41 | 120").quote == "41 | 120"
