"""Tables long enough to be kept typed, and to go without vectors."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.growth import orders
from research_agent.errors import ToolError
from research_agent.library import table_cache, vectors
from research_agent.tables.questions import mentions
from research_agent.tools.query_table import query_table

ORDERS = orders(6_000)
APPROVED = "SELECT count(*) FROM orders WHERE status = 'approved'"


def test_a_kept_table_gives_the_same_result_and_notes_without_being_unpacked(call, monkeypatch):
    files = {"orders.csv": ORDERS + "ORD-X,2024-01-01,C1,North,Pending,2,TBD\nTotal,,,,,,1\n"}
    sql = "SELECT count(*), sum(amount), max(date) FROM orders"
    first = call(query_table, files, sql=sql).evidence
    assert first[0].body.startswith("6001 | ")
    assert "row 6002 (“TBD”)" in first[1].text
    monkeypatch.delattr(table_cache, "unpack")
    assert call(query_table, files, sql=sql).evidence == first


def test_a_kept_table_follows_its_file_and_outlives_damage(call, ws, home, tmp_path):
    def approved(text):
        return int(call(query_table, {"orders.csv": text, "note.md": "Hello."}, sql=APPROVED).evidence[0].body)

    count = ORDERS.count("Approved")
    assert approved(ORDERS) == count
    before = set(home.glob("corpora/*/cache/*"))
    for at, path in enumerate(sorted(before)):
        data = path.read_bytes()
        path.write_bytes(data[:-9] if at else data[:99] + bytes([data[99] ^ 1]) + data[100:])
    assert approved(ORDERS) == count
    assert approved(ORDERS.replace("Approved", "Rejected", 1)) == count - 1
    assert before
    assert before.isdisjoint(home.glob("corpora/*/cache/*"))
    (tmp_path / "docs" / "orders.csv").unlink()
    ws.library().refresh(embed=False)
    assert not list(home.glob("corpora/*/cache/*"))


@pytest.mark.parametrize(
    ("sql", "result"),
    [
        ("SELECT count(*) FROM a NATURAL JOIN b", "1"),
        ("SELECT count(id) FROM a WHERE #2 = 'y'", "1"),
        ("SELECT max(id) FROM a AS t(other, id)", "y"),
        ("SELECT count(DISTINCT a) FROM a", "2"),
        ("SELECT count(*) FROM (SELECT DISTINCT * FROM a)", "2"),
    ],
)
def test_a_column_counts_though_the_query_does_not_name_it(call, sql, result):
    files = {"a.csv": "id,name\np,x\np,y\n", "b.csv": "id,name\np,x\nq,z\n"}
    assert call(query_table, files, sql=sql).evidence[0].body == result


@pytest.mark.parametrize(
    "sql",
    [
        f"SELECT {' + '.join(['n'] * 600)} FROM t",
        f"SELECT {' + '.join(['n'] * 5_000)} FROM t",
        f"SELECT {'abs(' * 400}n{')' * 400} FROM t",
        f"SELECT n FROM {'(SELECT n FROM ' * 200}t{')' * 200}",
        f"SELECT n FROM t WHERE {'NOT ' * 600}n > 1",
    ],
    ids=range(5),
)
def test_a_query_too_deep_is_refused_in_a_line(call, sql):
    with pytest.raises(ToolError, match=r"^.*(nested too deeply|depth).*$"):
        call(query_table, {"t.csv": "name,n\na,1\nb,2\n"}, sql=sql)


def test_long_queries_that_are_not_deep_run(call):
    sql = f"SELECT sum({' + '.join(['n'] * 80)}) FROM t WHERE {' OR '.join(f'n = {at}' for at in range(2, 602))}"
    assert call(query_table, {"t.csv": "name,n\na,1\nb,2\n"}, sql=sql).evidence[0].body == "160"


PIECES = [
    "Acme",
    "and",
    " and ",
    "&",
    " ",
    ", ",
    "/",
    "-",
    "+",
    "_",
    "s",
    "es",
    "7",
    "영업",
    "팀",
    "Susan",
    "d",
    "ß",
    "a",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join))
def test_no_value_that_fits_is_passed_over_among_many(value):
    values = ["Z"] * 1_000 + [value]
    for form, _ in mentions._forms(value, is_prose=False):
        if form.strip("+-"):
            assert value in mentions._worth_trying(values, [form]), form


@pytest.mark.slow
def test_rows_of_ids_need_no_vectors_and_are_not_pending(ws, folder, out):
    docs = folder({"orders.csv": ORDERS})
    ws.ingest(docs)
    with ws.library().store.read() as db:
        assert vectors.keyword_only_count(db) > 250
    done, total = ws.library().vector_progress()
    assert done == total
    assert "ORD-0005432" in ws.search("ORD-0005432")[0].text
    customer = ORDERS.splitlines()[-1].split(",")[2]
    report = ws.research(f"How many orders does {customer} have?", out=out).to_dict()
    assert f", {ORDERS.count(customer)} ha" in report["claims"][0]["text"]


@pytest.mark.slow
def test_prose_far_down_a_long_table_is_found_by_meaning(ws, folder):
    rng = random.Random(0)
    rows = [f"T{at},{rng.randrange(10**6)},{rng.choice(['', 'Sent the usual reply'])}" for at in range(6_000)]
    rows[5_500] += "The parcel was soaked by rain and its contents were ruined"
    ws.ingest(folder({"tickets.csv": "\n".join(["ticket,account,note", *rows])}))
    assert "soaked" in ws.search("water damage to a package")[0].text
