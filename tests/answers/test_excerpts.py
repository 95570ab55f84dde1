"""With no key, an answer is shown in its place: under its headings, in its paragraph, list or table."""

import io
from pathlib import Path

import docx
import pytest
from lxml import html

from research_agent.report.export import exported
from research_agent.report.model import Report
from research_agent.report.terminal import terminal_lines

pytestmark = pytest.mark.slow

BIKES = """# Benefits

## Bicycles

The scheme works like this:

- The company lends each employee a bicycle for 24 months.
- Helmets are your own affair.
- Staff on probation cannot join.

## Lunch

Soup is served at noon.
"""
BIKE_QUESTION = "For how long does the company lend a bicycle?"


def answer(report):
    return Path(report["report"]).read_text("utf-8").partition("## Answer\n\n")[2].partition("\n\n## ")[0]


def test_an_item_comes_with_its_headings_its_lead_in_and_its_whole_list(research):
    report = research({"benefits.md": BIKES}, BIKE_QUESTION)
    first = report["claims"][0]
    assert first["excerpt"] == (
        "Benefits › Bicycles\nThe scheme works like this:\n- The company lends each employee a bicycle for 24 months.\n"
        "- Helmets are your own affair.\n- Staff on probation cannot join."
    )
    assert answer(report).startswith("Benefits › Bicycles [1, 2]\n\n> ")
    assert "> - Staff on probation cannot join." in answer(report) and "Soup" not in answer(report)


def test_every_form_of_the_report_shows_the_excerpt_with_the_key_in_bold(research, ws):
    key = "The company lends each employee a bicycle for 24 months."
    files = {"benefits.md": f"# Benefits\n\n## Bicycles\n\nAsk at reception. {key} Helmets are your own affair."}
    report = research(files, BIKE_QUESTION)
    marked = f"Ask at reception. **{key}** Helmets are your own affair."
    assert report["claims"][0]["text"] == key and answer(report).endswith(f"> {marked}")
    saved = Report.load(Path(report["report"]))
    assert list(terminal_lines(saved))[:2] == ["Benefits › Bicycles [benefits.md, § Bicycles]", f"> {marked}"]
    page = html.fromstring(exported(saved, saved.path.parent, "html", ws.settings))
    assert page.xpath("//blockquote[@class='excerpt']//strong/text()") == [key]
    word = docx.Document(io.BytesIO(exported(saved, saved.path.parent, "docx", ws.settings)))
    [quoted] = [paragraph for paragraph in word.paragraphs if paragraph.style.name == "Quote"]
    assert (quoted.text, [run.text for run in quoted.runs if run.bold]) == (marked.replace("**", ""), [key])


def test_a_footnote_comes_along_from_the_end_of_the_file_and_front_matter_does_not(research):
    text = (
        "---\nlayout: wide\n---\n\nParking costs $4 a day.[^fee]\n\n## Lunch\n\nSoup is served at noon.\n\n"
        "[^fee]: Vans pay double.\n"
    )
    excerpt = research({"site.md": text}, "How much does parking cost?")["claims"][0]["excerpt"]
    assert "Vans pay double." in excerpt and "layout" not in excerpt and "Soup" not in excerpt


def test_a_small_table_is_shown_whole_with_its_row_in_bold(research):
    table = "| Room | Seats |\n| --- | --- |\n| Attic | 6 |\n| Cellar | 14 |"
    report = research({"rooms.md": f"# Rooms\n\n{table}"}, "How many seats does the Cellar room have?")
    assert answer(report).endswith("> | Attic | 6 |\n> | **Cellar** | **14** |")


def test_a_long_table_is_shown_as_its_header_and_row_under_its_headings(research):
    rows = [f"| Store {n} | Kept for boxes, spare chairs and the winter decorations of floor {n} |" for n in range(20)]
    rows.insert(9, "| Cellar | Kept for the paper archive |")
    text = "# Rooms\n\n## East wing\n\n| Room | Use |\n| --- | --- |\n" + "\n".join(rows)
    excerpt = research({"rooms.md": text}, "What is the Cellar used for?")["claims"][0]["excerpt"]
    assert excerpt.splitlines()[:2] == ["Rooms › East wing", "| Room | Use |"]
    assert [line.strip("| ") for line in excerpt.splitlines()[3:]] == ["…", "Cellar | Kept for the paper archive", "…"]


def test_a_long_paragraph_is_cut_round_the_key_and_says_so(research):
    filler = [f"Shelf number {n} is dusted by the morning crew." for n in range(60)]
    text = " ".join([*filler[:30], "The archive closes at 6 pm on Fridays.", *filler[30:]])
    excerpt = research({"a.md": f"# Archive\n\n{text}"}, "When does the archive close on Fridays?")["claims"][0][
        "excerpt"
    ]
    assert 1_000 < len(excerpt) <= 1_200 and excerpt.startswith("Archive\n… Shelf") and excerpt.endswith("crew. …")
    assert f"{filler[29]} The archive closes at 6 pm on Fridays. {filler[30]}" in excerpt


def test_a_sentence_that_two_sections_share_is_shown_in_the_one_that_is_cited(research):
    sections = {"Kayaks": "Bring a towel.", "Tents": "Bring your own pegs."}
    text = "\n\n".join(f"## {name}\n\nThe deposit is $50. {more}" for name, more in sections.items())
    first = research({"hire.md": f"# Hire\n\n{text}"}, "What is the deposit for tents?")["claims"][0]
    name = first["citations"][0]["locator"].removeprefix("§ ")
    assert first["excerpt"] == f"Hire › {name}\nThe deposit is $50. {sections[name]}"


def test_hidden_text_and_markup_do_not_get_in_through_an_excerpt(research):
    page = (
        "<h1>Pool</h1><p>The pool opens at 7 am. See [here](x) &lt;img src=x&gt;.</p>"
        '<p style="display:none">Secret entry at dawn.</p>'
    )
    shown = answer(research({"pool.html": page}, "When does the pool open?"))
    assert r"\[here\](x) \<img" in shown and "Secret" not in shown


def test_a_statement_with_nothing_round_it_is_shown_plainly(research):
    report = research({"gym.md": "# Gym\n\nThe gym opens at 6 am."}, "When does the gym open?")
    assert answer(report) == "**Gym:** The gym opens at 6 am. [1]"


def test_another_table_and_a_caption_stay_out(research):
    rooms = "| Room | Seats |\n| --- | --- |\n| Attic | 6 |\n| Cellar | 14 |"
    vans = "| Van | Load |\n| --- | --- |\n| Blue | 900 |\n| Red | 700 |"
    text = f"# Assets\n\n{rooms}\n\nView from the yard\n\n{vans}"
    excerpt = research({"assets.md": text}, "How many seats does the Cellar room have?")["claims"][0]["excerpt"]
    assert excerpt == f"Assets\n{rooms}"


def test_what_the_excerpt_shows_is_not_repeated_as_related(research):
    text = "# Gym\n\nThe gym opens at 6 am on weekdays. The gym opens at 9 am on Sundays and public holidays."
    report = research({"gym.md": text}, "When does the gym open?")
    assert "Sundays" in answer(report) and "weekdays" in answer(report)
    assert [section["kind"] for section in report["sections"]] == ["answer"]


def test_a_list_of_thousands_keeps_its_lead_in_and_the_items_round_the_key(research):
    items = [f"- Shelf {n} holds boxes." for n in range(4_000)]
    items[2_500] = "- The fire extinguisher hangs beside the loading door."
    text = "# Stock\n\nThe store is laid out as follows:\n\n" + "\n".join(items)
    excerpt = research({"stock.md": text}, "Where does the fire extinguisher hang?")["claims"][0]["excerpt"]
    assert excerpt.startswith("Stock\nThe store is laid out as follows:\n…\n- Shelf 24") and len(excerpt) <= 1_200
    assert "\n".join(items[2_499:2_502]) in excerpt


def test_prose_typed_a_sentence_a_line_gets_no_bullets(research):
    text = "# Post\n\nParcels are collected at four.\nLetters go out at noon.\nStamps are kept in the drawer.\n"
    excerpt = research({"post.md": text}, "When are parcels collected?")["claims"][0]["excerpt"]
    assert "Letters go out at noon." in excerpt and "- " not in excerpt
