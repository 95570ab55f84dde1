import pytest

from research_agent.errors import UsageError
from research_agent.grid.columns import columns_of, read_columns
from research_agent.grid.reading import Found
from research_agent.grid.values import cell_of
from research_agent.types import Citation


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.txt", "# Review\r\n\r\nWho pays?\r\n  언제 끝나나요?  \r\n".encode("utf-8-sig")),
        ("q.txt", "Who pays?\n언제 끝나나요?".encode("utf-16")),
        ("q.YML", "- Who pays?\n- question: 언제 끝나나요?\n".encode()),
        ("q.yaml", "columns:\n  - Who pays?\n  - Who pays?\n  - question: 언제 끝나나요?\n".encode()),
    ],
)
def test_columns_are_read_however_the_file_was_saved(ws, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    columns = columns_of(read_columns(tmp_path / name, ws.settings))
    assert [(each.question, each.value_type) for each in columns] == [("Who pays?", "name"), ("언제 끝나나요?", "date")]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "1 to 50 columns"),
        ([" "], "needs a question"),
        ([{"heading": "Term"}], "question"),
        ([{"question": "When?", "type": "day"}], "type"),
        ([{"question": "When?", "hnit": "x"}], "hnit"),
    ],
)
def test_a_bad_column_is_refused_with_its_cause(given, cause):
    with pytest.raises(UsageError, match=cause):
        columns_of(given)


@pytest.mark.parametrize(
    ("said", "chosen", "kind", "expected"),
    [
        ("It ends on 3 March 2028.", "3 March 2028", "date", ("3 March 2028", "2028-03-03", None)),
        ("It ends on 03/04/2028.", "03/04/2028", "date", ("03/04/2028", None, None)),
        ("It begins on 1 May 2026 and runs until either side ends it.", None, "date", (None, None, None)),
        ("It runs from 1 May 2026 to 3 March 2028.", None, "date", (None, None, None)),
        ("It runs from 1 May 2026 to 3 March 2028.", "3 March 2028", "date", ("3 March 2028", "2028-03-03", None)),
        ("It ends on the Sunday nearest 31 May.", "31 May", "date", (None, None, None)),
        ("Liability is capped at $2 million.", "$2", "amount", ("$2 million", None, 2e6)),
        ("보증금은 3억 원으로 한다.", "3억 원", "amount", ("3억 원", None, 3e8)),
        ("The law of Ontario applies.", "Ontario", "text", ("Ontario", None, None)),
        ("7.3 This lease is subject to the law of Ontario.", "7.3", "text", (None, None, None)),
        ("14. Liability is capped at the fees paid.", "14.", "amount", (None, None, None)),
        ("Quote order 4471 on each invoice.", "4471", "text", ("4471", None, None)),
        ("Damages are limited to the rent paid in the 6 months before.", "6 months", "text", (None, None, None)),
        (
            "The cap is what was paid during the preceding twelve (12) months.",
            "twelve (12) months",
            "amount",
            (None, None, None),
        ),
        ("Repairs are free in the first 6 months.", "6 months", "period", ("6 months", None, 6)),
        ("The notice is 6 months.", "6 months", "text", ("6 months", None, 6)),
        ("Either party may audit.", "Either party", "yes_no", (None, None, None)),
    ],
)
def test_a_value_is_typed_only_where_the_clause_leaves_no_doubt(said, chosen, kind, expected):
    cited = Citation("document", "a.md", "h", None, None, said, None)
    cell = cell_of(Found("answered", [cited], said, chosen), kind)
    assert (cell.value, cell.date, cell.number) == expected


@pytest.mark.parametrize(
    ("second", "value"),
    [("If the buyer is elsewhere, Texas law applies.", None), ("Disputes go to the courts of Oslo.", "Norwegian")],
)
def test_one_case_of_several_is_not_the_cells_value(second, value):
    said = "If the buyer is in Europe, Norwegian law applies."
    cited = [Citation("document", "a.md", "h", None, None, quote, None) for quote in (said, second)]
    assert cell_of(Found("answered", cited, said, "Norwegian"), "name").value == value


def test_a_whole_sentence_is_no_name():
    said = "Our firm has insured the building since 1998."
    cited, (column,) = Citation("document", "a.md", "h", None, None, said, None), columns_of("Who is the insurer?")
    cell = cell_of(Found("answered", [cited], said, said), column.value_type)
    assert (cell.state, cell.value) == ("unsure", None)
