import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import yaml
from filelock import FileLock
from lxml import html
from provider import Provider, calls
from scripts import claim, finish

from research_agent.language.text import one_line
from research_agent.templating import BUILT_IN

pytestmark = pytest.mark.slow

POLICY = "# Refunds\n\nThe refund period is 30 days.\n"
CITIES = ["Oslo", "Lima", "Cairo", "Perth", "Quito", "Dakar", "Hanoi", "Porto", "Tunis", "Sofia"]


def text(page, path):
    return one_line(" ".join(element.text_content() for element in html.fromstring(page).xpath(path)))


def test_ten_questions_at_once_during_an_ingest_all_finish(serve, folder):
    docs = folder({f"{city}.txt": f"The {city} office has {40 + n} desks." for n, city in enumerate(CITIES)})
    site = serve(docs)
    folder({f"notes/{n}.txt": f"Parcel {n} left the warehouse on time." for n in range(40)})
    # With this lock held, the ingest reads beside the first questions and embeds beside the last.
    with FileLock(site.ws.library("docs").corpus.directory / "embed.lock"):
        site.post("/sync", data={"corpus": "docs"})
        with ThreadPoolExecutor(10) as pool:
            runs = list(pool.map(site.ask, [f"How many desks does the {city} office have?" for city in CITIES]))
        site.settled(runs[0])
        assert 'data-poll="/sync' in site.get("/documents").text
    answers = [text(site.settled(run), "//*[@class='answer']") for run in runs]
    for n, (city, answer) in enumerate(zip(CITIES, answers, strict=True)):
        assert f"The {city} office has {40 + n} desks." in answer
    assert "Documents: 50" in site.settled("/documents")
    assert text(site.get("/runs").text, "//*[contains(@class, 'tag')]").split() == ["Complete"] * 10


def test_a_source_says_what_has_happened_to_it_since_it_was_cited(serve, folder):
    docs = folder({"policy.md": POLICY, "other.md": "Parking is free."})
    site = serve(docs)
    run = site.ask("What is the refund period?")
    site.settled(run)

    def source(sync=True):
        if sync:
            site.post("/sync", data={"corpus": "docs"})
            assert "Synced" in site.settled("/documents")
        page = site.get(f"{run}/sources/1").text
        return text(page, "//*[@class='notice']"), text(page, "//mark")

    assert source() == ("", "The refund period is 30 days.")
    (docs / "policy.md").rename(docs / "renamed.md")
    assert source() == ("", "The refund period is 30 days.")
    (docs / "renamed.md").unlink()
    assert source(sync=False)[0].startswith("This file has changed or gone since it was last read.")
    assert source() == ("This file is no longer in the corpus.", "")
    folder({"policy.md": f"{POLICY}\nGifts are exempt."})
    notice, marked = source()
    assert "has changed since it was cited. The quote is still in it" in notice
    assert marked == "The refund period is 30 days."
    folder({"policy.md": POLICY.replace("30", "14")})
    notice, marked = source()
    assert ("the quote is no longer in it" in notice, marked) == (True, "")
    site.ws.remove("docs")
    assert source(sync=False)[0].startswith("This report's corpus was removed.")


def test_a_chart_is_shown_and_its_query_says_when_the_table_has_changed(serve, folder):
    docs = folder({"sales.csv": "region,units\nNorth,10\nNorth,15\nSouth,7\n"})
    sql = 'SELECT region, sum(units) AS units FROM "sales.csv" GROUP BY region ORDER BY region'
    script = [
        calls(("query_table", {"sql": sql})),
        calls(("chart", {"title": "Units by region", "evidence": "E1"})),
        finish(claim("North | 25"), "![](units-by-region.png)"),
    ]
    with Provider(script) as provider:
        site = serve(docs, base_url=provider.url)
        page = site.settled(run := site.ask("How many units did each region sell?"))
    (image,) = html.fromstring(page).xpath("//figure/img[@alt='Units by region']/@src")
    assert image.startswith("data:image/png;base64,")
    source = site.get(f"{run}/sources/1").text
    assert (text(source, "//h2/small"), text(source, "//*[@class='notice']")) == (sql, "")
    site.ws.ingest(folder({"sales.csv": "region,units\nNorth,1\n"}))
    assert "since this result was worked out" in site.get(f"{run}/sources/1").text


def test_bad_input_and_failures_are_explained(serve, folder):
    site = serve(folder({"policy.md": POLICY}))

    def alert(response):
        return response.status_code, text(response.text, "//main//*[@role='alert']")

    assert site.post("/runs", data={"question": " "}).headers["location"] == "/"
    assert alert(site.get("/?corpus=nope"))[1].startswith("There is no corpus named 'nope'. Choose from: docs")
    assert alert(site.get("/runs/nope")) == (404, "There is no run 'nope'. See `research runs`.")
    assert alert(site.get("/runs?start=x")) == (400, "There is nothing at this address.")
    failed = site.settled(site.ask("What is the refund period?", sources="polcy.md"))
    assert "Did you mean: policy.md?" in text(failed, "//main//*[@role='alert']")
    run = site.ask("What is the refund period?")
    site.settled(run)
    assert site.get(f"{run}/sources/0").status_code == 404
    assert alert(site.get(f"{run}/export/pdf")) == (400, "Cannot export to 'pdf'. Choose from: html, docx, xlsx, csv.")


def test_runs_made_elsewhere_are_listed_and_an_interrupted_one_says_how_to_resume(serve, folder, out):
    site = serve(folder({"policy.md": POLICY}))

    def interrupt(update):
        if update.kind == "plan":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        site.ws.research("What is the refund period?", out=out, on_update=interrupt)
    run = site.ws.runs()[0]["run"]
    assert text(site.get("/runs").text, f"//a[@href='/runs/{run}']/span[2]") == "Interrupted"
    assert text(site.get(f"/runs/{run}").text, "//code") == f"research resume {run}"
    site.ws.resume(run)
    assert "The refund period is 30 days." in text(site.get(f"/runs/{run}").text, "//*[@class='answer']")


def test_both_languages_have_the_same_words():
    def keys(words):
        return {key: keys(value) for key, value in words.items()} if isinstance(words, dict) else type(words)

    for name in (*BUILT_IN.glob("web/*words.yaml"), "export/labels.yaml"):
        words = yaml.safe_load((BUILT_IN / name).read_bytes())
        assert keys(words["en"]) == keys(words["ko"])


def test_two_requests_for_one_question_make_one_run(serve, folder):
    site = serve(folder({"policy.md": POLICY}))
    with FileLock(site.ws.library("docs").corpus.directory / "sync.lock"):
        first, second = (site.ask("What is the refund period?") for _ in range(2))
    assert first == second
    site.settled(first)
    after = first.rpartition("/")[2]
    follow_ups = [site.ask(f"How {much} is the refund period?", after=after) for much in ("long", "many days")]
    assert all("30 days" in text(site.settled(run), "//*[@class='answer']") for run in follow_ups)


def test_editions_are_compared_side_by_side_and_their_conflict_is_found(serve, folder):
    site = serve(folder({"archive/policy.md": POLICY.replace("30", "60"), "policy.md": POLICY}))
    document = site.get("/document?source=archive/policy.md").text
    assert "Standing Archived" in text(document, "//dl/*")
    page = site.get("/compare?corpus=docs&old=archive/policy.md&new=policy.md").text
    assert text(page, "//*[@class='side']") == "The refund period is 60 days. The refund period is 30 days."
    assert (text(page, "//del"), text(page, "//ins")) == ("60", "30")
    report = site.settled(site.post("/conflicts", data={"corpus": "docs"}).headers["location"])
    assert text(report, "//*[@class='value']/strong") == "30 days 60 days"


def test_compare_reads_a_file_that_was_edited_since_the_last_sync(serve, folder):
    docs = folder({"a.md": POLICY, "b.md": POLICY})
    site, address = serve(docs), "/compare?corpus=docs&old=a.md&new=b.md"
    assert text(site.get(address).text, "//ins") == ""
    (docs / "b.md").write_text(POLICY.replace("30", "120"), "utf-8")
    assert text(site.get(address).text, "//ins") == "120"


def test_files_that_were_not_read_are_grouped_after_those_that_were(serve, folder):
    site = serve(folder({"policy.md": POLICY, "empty.txt": "", **{f"shots/{n}.raw": "x" for n in range(9)}}))
    page = site.get("/documents").text
    assert page.index('id="files"') < page.index('id="unread"')
    assert text(page, "//*[@id='unread']/li/span | //*[@id='unread']//summary").startswith(
        "empty.txthas no text 9 files"
    )


def test_a_damaged_run_is_listed_as_such_and_its_page_says_what_to_do(serve, folder, home):
    site = serve(folder({"refunds.md": "The refund period is 30 days."}))
    site.settled(address := site.ask("What is the refund period?"))
    with closing(sqlite3.connect(home / "journal.db")) as db, db:
        db.execute("UPDATE events SET event = substr(event, 2)")
    restarted = serve()
    assert "Damaged" in restarted.get("/runs").text and "Damaged" in restarted.get("/").text
    assert "research prune" in restarted.get(address).text
