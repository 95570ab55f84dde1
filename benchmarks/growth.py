"""CPU time for big and awkward inputs, at one size and at ten times it, under a memory cap.

Each input is read and indexed by a process of its own. Only the CSV of orders is embedded and asked too.
"""

import compileall
import io
import json
import random
import zipfile
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import docx
import openpyxl
import xlwt

import research_agent
from benchmarks.datasets import write_settled
from benchmarks.processes import Cost, python
from benchmarks.reporting import parser, show, work_folder
from research_agent import Workspace

_GIGABYTES = 3
_GROWTH = 12
_COUNT = "How many orders are approved?"
_ODS = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)

Cells = dict[tuple[int, int], str | int]  # by row and column, from 0


def orders(count: int) -> str:
    rng = random.Random(count)
    rows = (
        f"ORD-{at:07},{date(2024, 1, 1) + timedelta(rng.randrange(700))},C{rng.randrange(20_000):05},"
        f"{rng.choice(['North', 'South', 'East', 'West'])},{rng.choice(['Approved', 'Pending', 'Rejected'])},"
        f"{rng.randrange(1, 50)},{rng.randrange(100, 900_000) / 100:.2f}\n"
        for at in range(count)
    )
    return "order_id,date,customer,region,status,quantity,amount\n" + "".join(rows)


def stock(rows: int, strays: Iterable[tuple[int, int]]) -> Cells:
    lines = [("item", "bin", "count"), *((f"P{at}", f"B{at % 40}", at % 97) for at in range(rows))]
    cells = {(row, column): cell for row, line in enumerate(lines) for column, cell in enumerate(line)}
    return cells | {place: f"n{place[1]}" for place in strays}


def lines_of(cells: Cells) -> dict[int, dict[int, str | int]]:
    lines: dict[int, dict[int, str | int]] = {}
    for (row, column), cell in sorted(cells.items()):
        lines.setdefault(row, {})[column] = cell
    return lines


def as_csv(cells: Cells) -> str:
    return "".join(
        ",".join(str(line.get(at, "")) for at in range(max(line) + 1)) + "\n" for line in lines_of(cells).values()
    )


def as_html(cells: Cells) -> str:
    rows = ("<tr>" + "".join(f"<td>{cell}" for cell in line.values()) for line in lines_of(cells).values())
    return f"<table>{''.join(rows)}</table>"


def as_xlsx(cells: Cells) -> bytes:
    book = openpyxl.Workbook()
    for (row, column), cell in cells.items():
        book.active.cell(row + 1, column + 1, cell)
    return _saved(book.save)


def as_xls(cells: Cells) -> bytes:
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    for place, cell in cells.items():
        sheet.write(*place, cell)
    return _saved(book.save)


def as_ods(cells: Cells) -> bytes:
    parts, top = [], 0
    for row, line in lines_of(cells).items():
        gap = f'<table:table-row table:number-rows-repeated="{row - top}"><table:table-cell/></table:table-row>'
        parts += [gap * (row > top), "<table:table-row>"]
        top, left = row + 1, 0
        for column, cell in line.items():
            parts += [f'<table:table-cell table:number-columns-repeated="{column - left}"/>'] * (column > left)
            kind = '"string"' if isinstance(cell, str) else f'"float" office:value="{cell}"'
            parts.append(f"<table:table-cell office:value-type={kind}><text:p>{cell}</text:p></table:table-cell>")
            left = column + 1
        parts.append("</table:table-row>")
    body = f'<office:spreadsheet><table:table table:name="Sheet">{"".join(parts)}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet", zipfile.ZIP_STORED)
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        content = f"<office:document-content {_ODS}><office:body>{body}</office:body></office:document-content>"
        archive.writestr("content.xml", content)
    return file.getvalue()


def word_list(count: int) -> bytes:
    document = docx.Document()
    item = document.add_paragraph("Check valve", "List Number")._p
    for _ in range(count - 1):
        item.addnext(item.__copy__())
    return _saved(document.save)


def _saved(save: Callable[[io.BytesIO], object]) -> bytes:
    save(file := io.BytesIO())
    return file.getvalue()


def unspaced(letters: str, size: int) -> str:
    piece = "".join(random.Random(0).choices(letters, k=100_003))
    return (piece * (size // len(piece) + 1))[: size // len(letters[0].encode())]


def wide_row(count: int) -> Cells:
    return stock(count, ((count // 2, column) for column in range(3, count)))


def numbered(pattern: str, count: int) -> str:
    return "".join(map(pattern.format, range(count)))


INPUTS: dict[str, tuple[int, Callable[[int], str | bytes]]] = {
    "one-line.txt": (1, partial(numbered, "Line {}.\n")),  # what starting a process costs
    "stray-at-XFD1.xlsx": (1_500, lambda rows: as_xlsx(stock(rows, [(0, 16_383)]))),
    "stray-in-last-row.xlsx": (1_500, lambda rows: as_xlsx(stock(rows, [(1_048_575, 16_383)]))),
    "stray-in-last-row.ods": (1_500, lambda rows: as_ods(stock(rows, [(1_048_575, 16_383)]))),
    "stray-in-last-row.xls": (1_500, lambda rows: as_xls(stock(rows, [(65_535, 255)]))),
    "wide-row.csv": (3_000, lambda count: as_csv(wide_row(count))),
    "wide-header.csv": (3_000, lambda count: as_csv(stock(count, ((0, column) for column in range(3, count))))),
    "wide-row.xlsx": (1_500, lambda count: as_xlsx(wide_row(count))),
    "wide-row.html": (3_000, lambda count: as_html(wide_row(count))),
    "wide-record.json": (
        3_000,
        lambda count: json.dumps(
            [{f"k{at}": v for at, v in line.items()} for line in lines_of(wide_row(count)).values()]
        ),
    ),
    "no-spaces.txt": (20 * 2**20, partial(unspaced, "abcdefghijklmnopqrstuvwxyz0123456789")),
    "no-spaces-korean.txt": (2 * 2**20, partial(unspaced, "가나라마바사아자차카타파하고노도로모보소오조")),
    "one-sentence.txt": (40_000, lambda count: "The supplier ships each order within two days. " * count),
    "one-sentence-lower-case.txt": (40_000, lambda count: "the supplier ships each order within two days. " * count),
    "list.html": (30_000, lambda count: f"<ol>{numbered('<li>Check valve {}</li>', count)}</ol>"),
    "definitions.html": (30_000, lambda count: f"<dl>{numbered('<dt>Valve {}</dt><dd>Shut</dd>', count)}</dl>"),
    "list.md": (30_000, partial(numbered, "- Check valve {}\n")),
    "list.docx": (3_000, word_list),
}


def laid_out(work: Path, name: str, content: str | bytes) -> tuple[Path, Path]:
    """A new home, and a folder with this one file."""
    docs = Path(mkdtemp(dir=work)) / "docs"
    docs.mkdir()
    if isinstance(content, str):
        write_settled(docs / name, content)
    else:
        (docs / name).write_bytes(content)
    return docs.with_name("home"), docs


def refusal(home: Path) -> str:
    with Workspace(home) as ws:
        status = ws.status()[0]
    reason = "" if status["documents"] else status["unread"][0]["reason"]
    assert not reason or "raise RESEARCH_MAX" in reason, reason
    return reason


def indexed(work: Path, name: str, size: int) -> tuple[Cost, str]:
    home, docs = laid_out(work, name, INPUTS[name][1](size))
    return python("benchmarks.growth", "--index", docs, home=home, gigabytes=_GIGABYTES), refusal(home)


def show_growth(name: str, small: Cost, large: Cost, refused: str = "") -> None:
    note = f"{small.cpu_seconds:.1f} s to {large.cpu_seconds:.1f} s, {large.gigabytes:.2f} GB  {refused}"
    show(f"{name}: growth", large.cpu_seconds / small.cpu_seconds, most=_GROWTH, note=note)


def reading(work: Path, name: str) -> None:
    size = INPUTS[name][0]
    own = indexed(work, name, size)[0]
    large, refused = indexed(work, name, 10 * size)
    show_growth(f"{name} from {size:,}", own, large, refused)
    if refused:  # which says nothing of how the work grows
        show_growth(f"{name} from {size // 10:,}", indexed(work, name, size // 10)[0], own)


def counting(work: Path) -> None:
    costs = {}
    for rows in (20_000, 200_000, 2_000_000):
        home, docs = laid_out(work, "orders.csv", text := orders(rows))
        research = partial(python, "research_agent", home=home, gigabytes=_GIGABYTES)
        if rows == 2_000_000:
            cost = python("benchmarks.growth", "--index", docs, home=home, gigabytes=_GIGABYTES)
            show_growth("orders.csv from 200,000", costs[200_000][0], cost, refusal(home))
            break
        costs[rows] = [research("ingest", docs), *(research(_COUNT, "--out", home / "out") for _ in range(2))]
        assert all(f"{text.count('Approved'):,} have" in each.read_text("utf-8") for each in home.glob("out/*.md"))
    for stage, small, large in zip(("ingest", "first count", "repeated count"), *costs.values(), strict=True):
        show_growth(f"orders.csv from 20,000, {stage}", small, large)
    for stage, cost, most in (("Ingest of", costs[200_000][0], 120), ("Repeated count over", costs[200_000][2], 2)):
        show(f"{stage} 200,000 rows, CPU seconds", cost.cpu_seconds, most=most, note=f"{cost.seconds:.1f} s in all")


if __name__ == "__main__":
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--only", nargs="+", choices=["orders.csv", *INPUTS], default=["orders.csv", *INPUTS])
    arguments.add_argument("--index", type=Path, help="only read this folder, as each measured process does")
    given = arguments.parse_args()
    if given.index:
        with Workspace() as workspace:
            workspace.library(docs=given.index).refresh(embed=False)
    else:
        compileall.compile_dir(Path(research_agent.__file__).parent, quiet=1)  # as an install does
        with work_folder(given.work) as folder:
            folder.mkdir(parents=True, exist_ok=True)
            for each in given.only:
                counting(folder) if each == "orders.csv" else reading(folder, each)
