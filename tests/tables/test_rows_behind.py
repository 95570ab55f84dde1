"""From a figure in a query's result to its rows."""

import pytest

from research_agent.tables.behind import behind
from research_agent.tables.catalog import Catalog
from research_agent.tools.query_table import query_table

FILES = {
    "sales.csv": """rowid,region,item,status,amount
a,East,pen,paid,10
b,east,ink,open,20
c,West,pen,paid,30
d,West,pen,Paid,
e,North East,ink,void,50
f,,cap,open,0
Total,,,,110
""",
    "prices.csv": "item,kind,price\npen,tool,2\nink,refill,5\nnib,refill,7\n",
}
ALL = [2, 3, 4, 5, 6, 7]


@pytest.fixture
def rows_of(call, ws, folder):
    def find(sql, line=0, column=-1):
        result = call(query_table, FILES, sql=sql).evidence[0]
        library = ws.library(docs=folder({}))
        with behind(Catalog(library, library.files()), result, 60) as found:
            rows = found.rows(line, None if column is None else column % len(result.column_names))
        return rows if rows is None else sorted(n if name == "sales.csv" else -n for name, n in rows)

    return find


@pytest.mark.parametrize(
    ("sql", "cell", "expected"),  # rows of prices.csv are negative
    [
        ("SELECT count(*) FROM sales", (), ALL),
        ("SELECT count(*) FROM sales.csv WHERE status = 'paid'", (), [2, 4, 5]),
        ("SELECT count(*) -- all of them\nFROM sales WHERE status = 'void'", (), [6]),
        ("SELECT count(*) FROM sales WHERE status = 'lost'", (), []),
        ("SELECT sum(amount) FROM sales WHERE status = 'paid'", (), [2, 4]),
        ("SELECT count(DISTINCT region) FROM sales", (), [2, 3, 4, 5, 6]),
        ("SELECT count(*) FILTER (status = 'open'), count(*) FROM sales", (0, 0), [3, 7]),
        ("SELECT count(*) FILTER (status = 'open'), count(*) FROM sales", (0, 1), ALL),
        ("SELECT count(*) FILTER (status = 'open') n, n * 100 FROM sales", (), [3, 7]),
        ("SELECT sum(CASE WHEN item = 'ink' THEN 1 ELSE 0 END) FROM sales", (), [3, 6]),
        ("SELECT sum((item IN ('ink', 'cap'))::INT) FROM sales", (), [3, 6, 7]),
        ("SELECT count_if(amount > 15) FROM sales", (), [3, 4, 6]),
        ("SELECT sum(flag) FROM (SELECT starts_with(item, 'i')::INT flag FROM sales)", (), [3, 6]),
        ("SELECT sum(amount) FROM sales WHERE status = 'open'", (), [3, 7]),
        ("SELECT avg(CASE WHEN item = 'ink' THEN 1 ELSE 0 END) FROM sales", (), ALL),
        ("SELECT region, sum(amount) FROM sales GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 2", (1,), [2, 3]),
        ("SELECT region, count(*) FROM sales GROUP BY ALL ORDER BY 1 NULLS FIRST", (), [7]),
        ("SELECT item, count_if(amount > 15) FROM sales GROUP BY item HAVING count(*) > 2", (), [4]),
        ("SELECT item, count(*) FROM sales GROUP BY ROLLUP (item) ORDER BY 2 DESC", (), ALL),
        ("SELECT item FROM sales GROUP BY 1 ORDER BY count(*) DESC LIMIT 1", (), [2, 4, 5]),
        ("SELECT item, 100 * count(*) / sum(count(*)) OVER () FROM sales GROUP BY 1 LIMIT 1", (), ALL),
        ("SELECT DISTINCT item FROM sales ORDER BY 1", (1,), [3, 6]),
        ("SELECT * FROM sales WHERE amount > 15 ORDER BY amount DESC", (1, None), [4]),
        ("SELECT item, count(*) OVER () FROM sales WHERE amount > 15 LIMIT 1", (), [3, 4, 6]),
        ("SELECT count(*) FROM sales WHERE amount > (SELECT avg(amount) FROM sales)", (), [4, 6]),
        ("SELECT (SELECT count(*) FROM sales WHERE item = 'ink'), (SELECT count(*) FROM prices)", (0, 0), [3, 6]),
        ("SELECT item, (SELECT count(*) FROM sales s WHERE s.item = p.item) FROM prices p ORDER BY 1", (), [3, 6]),
        ("SELECT count(*) FROM (SELECT item FROM sales GROUP BY 1 HAVING count(*) > 1)", (), [2, 3, 4, 5, 6]),
        ("WITH t AS (SELECT item, sum(amount) s FROM sales GROUP BY 1) FROM t ORDER BY s DESC", (), [3, 6]),
        ("WITH sales AS (FROM \"sales.csv\" WHERE item = 'ink') SELECT sum(amount) FROM sales", (), [3, 6]),
        ("SELECT 'a', count(*) FROM prices UNION ALL SELECT 'b', count(amount) FROM sales", (1,), [2, 3, 4, 6, 7]),
        ("SELECT kind, sum(amount * price) FROM sales JOIN prices USING (item) GROUP BY 1 ORDER BY 1", (), [-3, 3, 6]),
        ("SELECT count(*) FROM sales s, prices p WHERE s.item = p.item AND price < 3", (), [-2, 2, 4, 5]),
        ("SELECT count(*) FROM prices p LEFT JOIN sales s ON s.item = p.item WHERE s.item IS NULL", (), [-4]),
        ("SELECT count(*) FROM sales ANTI JOIN prices USING (item)", (), [7]),
    ],
)
def test_the_rows_behind_a_cell(rows_of, sql, cell, expected):
    assert rows_of(sql, *cell) == expected


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FROM sales WHERE region IN ('East', 'West') GROUP BY region",  # two lines that are alike
        "SELECT n FROM (SELECT count(*) FILTER (status = 'open') n, count(*) whole FROM sales)",
        "WITH m AS (SELECT avg(amount) mean FROM sales) SELECT count(*) FROM sales, m WHERE amount > mean",
        "SELECT a.n FROM (SELECT count(*) n FROM sales) a JOIN (SELECT count(*) n FROM prices) b ON 1 = 1",
        "SELECT count(*) FROM sales a JOIN sales b ON a.amount < b.amount",
        "SELECT item, sum(amount) OVER (PARTITION BY item) FROM sales",
        "SELECT * FROM (SELECT item, count(*) OVER () FROM sales) LIMIT 1",
        "SELECT count(*) FROM (SELECT item FROM prices EXCEPT SELECT item FROM sales)",
        "SELECT sum(amount * random()) FROM sales",
    ],
)
def test_rows_that_cannot_be_told_are_not_guessed(rows_of, sql):
    assert rows_of(sql) is None
