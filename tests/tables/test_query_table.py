import pytest

from research_agent.errors import ToolError
from research_agent.tools.query_table import query_table

SALES = {
    "q1/sales.csv": "id,team,paid,day\n001,Red,$0.10,2025-01-05\n002,red,$0.20,2025-02-05\n003,Blue,TBD,2025-02-06\n"
    "004,Blue,$7.00,2025-03-01\nTotal,,$7.30,\n",
    "teams.csv": "team,lead\nRed,Ann\nBlue,Bo\n",
}


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT sum(paid) FROM \"q1/sales.csv\" WHERE team = 'RED'", "0.30"),
        ("SELECT count(*) FROM 'q1/sales.csv';", "4"),
        ("SELECT min(id) FROM sales", "001"),
        ("SELECT count(*) FROM teams.csv", "2"),
        (
            "SELECT lead, sum(paid) FROM sales JOIN teams USING (team) GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
            "Bo | 7.00\nAnn | 0.30",
        ),
        ("WITH m AS (SELECT month(day) AS n FROM sales) SELECT count(DISTINCT n) FROM m", "3"),
        ("SELECT round(100.0 * sum(CASE WHEN paid > 5 THEN 1 ELSE 0 END) / count(*), 2) FROM sales", "25"),
        (
            "SELECT 'late', strftime(max(day), '%Y-%m'), coalesce(sum(paid), 0) FROM sales WHERE team LIKE 'bl%'",
            "late | 2025-03 | 7.00",
        ),
        (
            "SELECT id, rank() OVER (ORDER BY paid DESC) FROM sales WHERE id IN ('001', '004') ORDER BY 1",
            "001 | 2\n004 | 1",
        ),
    ],
)
def test_queries_give_exact_rows(call, sql, rows):
    assert call(query_table, SALES, sql=sql).evidence[0].body == rows


def test_a_result_is_evidence_and_says_what_was_left_out(call):
    result, notes = call(query_table, SALES, sql="SELECT sum(paid) AS total FROM sales").evidence
    assert (result.kind, result.source, result.text, result.caption) == (
        "query",
        "q1/sales.csv",
        "total\n7.30",
        "paid (USD)",
    )
    assert result.hash
    assert result.reference.startswith("SELECT sum(paid) AS total FROM sales -- Left out")
    assert notes.text.splitlines() == [
        "Left out of q1/sales.csv as a total of other rows: row 6.",
        "In q1/sales.csv, paid could not be read in row 4 (“TBD”) and counts as empty there.",
    ]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 999",
        "SELECT 999 FROM sales",
        "SELECT 100 FROM sales",
        "SELECT '$999' FROM sales",
        "SELECT sum(paid) + 999 FROM sales",
        "SELECT count(*) * 0 + 1 FROM sales",
        "SELECT max(x) FROM sales, (VALUES (999)) v(x)",
        "SELECT count(*) FROM sales, range(999)",
        "WITH c AS (SELECT 999 AS x) SELECT x FROM c, sales",
        "SELECT CASE WHEN paid > 0 THEN 999 END FROM sales",
        "SELECT paid FROM sales UNION SELECT 999",
        "SELECT * REPLACE (999 AS paid) FROM sales",
    ],
)
def test_a_typed_figure_cannot_become_evidence(call, sql):
    with pytest.raises(ToolError, match=r"would enter the result|documents' tables only"):
        call(query_table, SALES, sql=sql)


def test_nor_can_one_in_an_alias_or_a_condition(call):
    result = call(query_table, SALES, sql='SELECT count(*) AS "is 999" FROM sales WHERE paid <> 999').evidence[0]
    assert "999" not in result.text + result.context


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE sales",
        "SELECT * FROM sales; SELECT * FROM teams",
        "COPY sales TO '{}'",
        "SELECT * FROM '{}'",
        "SELECT * FROM read_csv('{}')",
        "SET enable_external_access = true",
    ],
)
def test_only_one_select_over_the_corpus_runs(call, tmp_path, sql):
    (outside := tmp_path / "outside.csv").write_text("a\n1\n")
    with pytest.raises(ToolError):
        call(query_table, SALES, sql=sql.format(outside))
    assert outside.read_text() == "a\n1\n"


def test_the_users_limit_on_sources_holds(call):
    with pytest.raises(ToolError, match=r"no table 'sales'\. Tables: \"teams.csv\" \(team \| lead\)\.$"):
        call(query_table, SALES, sources=["teams.csv"], sql="SELECT * FROM sales")


def test_the_model_can_learn_the_columns(call):
    assert "\"team\" VARCHAR ('Red', 'red', 'Blue'); \"paid\" DECIMAL(38,2) USD" in call(query_table, SALES).text
    with pytest.raises(ToolError, match='"day" DATE'):
        call(query_table, SALES, sql="SELECT amount FROM sales")


def test_rows_and_time_are_limited(call):
    files = {"n.csv": "name,n\n" + "".join(f"x{n},{n}\n" for n in range(1, 400))}
    result = call(query_table, files, sql="SELECT * FROM n")
    assert len(result.evidence[0].body.splitlines()) == 200
    assert "first 200 rows" in result.text
    with pytest.raises(ToolError, match="was stopped"):
        call(
            query_table,
            files,
            settings={"tool_seconds": 0.4},
            sql="SELECT sum(a.n * b.n + c.n * d.n * e.n) FROM n a, n b, n c, n d, n e",
        )


def test_an_ambiguous_number_column_is_named(call):
    files = {"w.csv": "item;weight\na;1.250\nb;2.500\n"}
    assert "weight was left as text" in call(query_table, files, sql="SELECT weight FROM w").evidence[1].text


@pytest.mark.parametrize(
    ("ending", "extremes"),
    [
        ("", ("most", "least")),
        ("ORDER BY 2 DESC LIMIT 2", ("most",)),
        ("ORDER BY total LIMIT 2", ("least",)),
        ("ORDER BY sum(amount) DESC LIMIT 2", ("most",)),
        ("ORDER BY town DESC LIMIT 2", ()),
        ("ORDER BY 2 DESC LIMIT 1 OFFSET 1", ()),
        ("HAVING sum(amount) > 5", ()),
    ],
)
def test_a_result_knows_which_extremes_it_includes(call, ending, extremes):
    sql = f"SELECT town, sum(amount) AS total FROM sales GROUP BY town {ending}"
    result = call(query_table, {"sales.csv": "town,amount\nAyr,4\nBath,9\nCork,7\n"}, sql=sql)
    assert result.evidence[0].query.extremes == extremes
