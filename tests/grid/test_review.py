from research_agent.grid.columns import Column
from research_agent.grid.review import reviewed
from research_agent.library.store import StoredFile
from research_agent.report.model import Grid, GridCell, GridRow
from research_agent.templating import labels
from research_agent.web.grid_table import Wanted, table

TERM = Column("How long is the term?")


def rows(cells, marks=(), hashes=None):
    grid = Grid([TERM.question], [GridRow(name, "", [cell]) for name, cell in cells.items()], [TERM.question])
    files = [StoredFile(name, name, (hashes or {}).get(name, name), "", "", None) for name in cells]
    return reviewed(grid, [TERM], marks, files)


def period(number, unit):
    return GridCell("answered", f"{number} {unit}s", number=number, unit=unit)


def test_a_mark_follows_a_renamed_file_and_is_flagged_when_the_file_or_the_reading_changes():
    term = period(2, "year")
    mark = rows({"a": term})[0].cells[0].marked("confirmed", "")

    def seen(cells, **hashes):
        cell = rows(cells, [mark], hashes)[-1].cells[0]
        return cell.mark and (cell.text, cell.doubt)

    assert seen({"b": term}, b="a") == ("2 years", "")
    assert seen({"a": term, "copy": term}, copy="a") is None
    assert seen({"a": term}, a="edited") == ("2 years", "source_changed")
    assert seen({"a": period(3, "year")}) == ("2 years", "read_otherwise")
    assert seen({"a": GridCell("not_reached")}) == ("2 years", "")
    assert rows({"a": term}, [mark])[0].cells[0].marked("confirmed", "") is None


def test_periods_and_corrections_sort_by_length_and_silent_cells_stay_last():
    cells = {"a": GridCell("not_found"), "b": period(2, "year"), "c": period(90, "day"), "d": period(1, "day")}
    marked = rows(cells, [rows(cells)[3].cells[0].marked("corrected", "18 months")])
    for down, order in [(False, "cdba"), (True, "bdca")]:
        assert "".join(row.read.source for row in table(marked, Wanted(sort=1, down=down))["rows"]) == order


def test_a_page_past_the_end_shows_the_last():
    shown = table(rows({str(number): period(1, "day") for number in range(120)}), Wanted(start=900))
    assert (shown["start"], len(shown["rows"])) == (100, 20)


def test_both_languages_have_the_same_words():
    def keys(words):
        return {name: keys(each) if isinstance(each, dict) else None for name, each in words.items()}

    assert keys(labels("en", "web/grid-words.yaml")) == keys(labels("ko", "web/grid-words.yaml"))
