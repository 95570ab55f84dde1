"""Numbers as a sheet shows them. Calamine gives only their values, so formats are looked up here."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

import xlrd
from lxml import etree

Place = tuple[int, int]

_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]')
_BUILT_IN = {"9": "0%", "10": "0.00%"}
_XLSX_CELL = re.compile(rb"<(?:\w+:)?c ([^>]*)(?<!/)>(.*?)</(?:\w+:)?c>", re.DOTALL)
_XLSX_PLACE = re.compile(rb'\br="([A-Z]+)(\d+)"')
_XLSX_STYLE = re.compile(rb'\bs="(\d+)"')
_XLSX_VALUE = re.compile(rb"<(?:\w+:)?v>([^<]+)<")
_UNCOMPUTED = re.compile(rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f\b[^>]*/>)(?:<(?:\w+:)?v ?/>|<v></v>)?</(?:\w+:)?c>")
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_TYPED_DECIMALS = 4
_XML = etree.XMLParser(resolve_entities=False, huge_tree=True)


@dataclass
class SheetFormats:
    codes: dict[Place, str] = field(default_factory=dict)  # only those that change a number's meaning
    errors: dict[Place, str] = field(default_factory=dict)
    uncomputed: int = 0


def plain_number(value: float) -> str:
    """Spreadsheets keep 15 digits; any beyond are noise, as in 0.30000000000000004."""
    return str(int(value)) if value == int(value) and abs(value) < 1e16 else f"{Decimal(f'{value:.15g}'):f}"


def shown_number(value: float, code: str) -> str:
    bare = _bare(code)
    if "%" in bare:
        percent = Decimal(f"{value * 100:.15g}")
        places = len(decimals.group(1)) if (decimals := re.search(r"\.(0+)", bare)) else 0
        # Digits that someone typed are kept even if hidden. Only an endless quotient is cut to what is shown.
        if places < (typed := -int(percent.as_tuple().exponent)) <= _TYPED_DECIMALS:
            places = typed
        return f"{percent.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP):f}%"
    if any(units := _units(code)):
        return f"{'-' * (value < 0)}{units[0]}{plain_number(abs(value))}{units[1]}".strip()
    return plain_number(value).zfill(len(bare) if re.fullmatch("00+", bare) else 0)


@cache
def _units(code: str) -> tuple[str, str]:
    """The currency or unit that a format shows before and after its number."""
    positive = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r'"\1"', code)
    digits = r"[#0?][#0?,.]*|General"
    # A trailing comma shows thousands, so a "K" after it is not the stored number's unit.
    if not re.search(digits, _bare(code)) or re.search(r"[#0],+(?![#0,])|[ymdhs]", _bare(code)):
        return "", ""
    shown, side = ["", ""], 0
    for piece in re.findall(rf"{_LITERAL.pattern}|{digits}|.", positive):
        if piece == ";":
            break
        if re.fullmatch(digits, piece):
            side, shown[1] = 1, ""
        elif piece[0] not in "_*[":
            shown[side] += piece.strip('"').removeprefix("\\")
    before, after = (text if re.search(r"[^\W\d]|[$€£¥₩₹°]", text) else "" for text in shown)
    return before.lstrip("+ "), after.rstrip()


@cache
def _bare(code: str) -> str:
    """The format for positive numbers, without its literal text."""
    return _LITERAL.sub("", code).split(";")[0]


@cache
def _matters(code: str) -> bool:
    return "%" in _bare(code) or re.fullmatch("00+", _bare(code)) is not None or any(_units(code))


def workbook_formats(data: bytes) -> dict[str, SheetFormats]:
    if not data.startswith(b"PK"):
        return dict(_xls_formats(data))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return dict(_ods_formats(archive) if "content.xml" in archive.namelist() else _xlsx_formats(archive))


def _xls_formats(data: bytes) -> Iterator[tuple[str, SheetFormats]]:
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    codes = [getattr(book.format_map.get(style.format_key), "format_str", "") or "" for style in book.xf_list]
    for sheet in book.sheets():
        formats = SheetFormats()
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    formats.errors[row, column] = xlrd.error_text_from_code.get(int(cell.value), "#N/A")
                elif cell.ctype == xlrd.XL_CELL_NUMBER and _matters(code := codes[cell.xf_index or 0]):
                    formats.codes[row, column] = code
        yield sheet.name, formats


def _xlsx_formats(archive: zipfile.ZipFile) -> Iterator[tuple[str, SheetFormats]]:
    def part(name: str) -> etree._Element:
        return etree.fromstring(archive.read(name) if name in archive.namelist() else b"<missing/>", _XML)

    styles = part("xl/styles.xml")
    codes = _BUILT_IN | {item.get("numFmtId"): item.get("formatCode", "") for item in styles.iterfind("{*}numFmts/*")}
    by_style = {
        str(index).encode(): code
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if _matters(code := codes.get(style.get("numFmtId"), ""))
    }
    targets = {relation.get("Id"): relation.get("Target") for relation in part("xl/_rels/workbook.xml.rels")}
    for sheet in part("xl/workbook.xml").iter("{*}sheet"):
        relation = next(value for name, value in sheet.items() if name.endswith("}id"))
        if target := targets.get(relation):
            xml = archive.read(posixpath.normpath(posixpath.join("xl", target)).lstrip("/"))
            yield sheet.get("name"), _xlsx_sheet(xml, by_style)


def _xlsx_sheet(xml: bytes, by_style: dict[bytes, str]) -> SheetFormats:
    """Scans the bytes, which is many times quicker than building a tree of a million cells."""
    formats = SheetFormats()
    has_formulas = b"f>" in xml
    if not (by_style or b't="e"' in xml or (has_formulas and _UNCOMPUTED.search(xml))):
        return formats
    for cell in _XLSX_CELL.finditer(xml):
        attributes, content = cell.groups()
        if has_formulas and b't="str"' not in attributes and _UNCOMPUTED.search(cell.group()):
            formats.uncomputed += 1
        elif b't="e"' in attributes and (value := _XLSX_VALUE.search(content)):
            formats.errors[_place(attributes)] = value.group(1).decode()
        elif (style := _XLSX_STYLE.search(attributes)) and style.group(1) in by_style:
            formats.codes[_place(attributes)] = by_style[style.group(1)]
    return formats


def _place(attributes: bytes) -> Place:
    if not (reference := _XLSX_PLACE.search(attributes)):
        return -1, -1
    column = 0
    for letter in reference.group(1):
        column = column * 26 + letter - ord("A") + 1
    return int(reference.group(2)) - 1, column - 1


def _ods_formats(archive: zipfile.ZipFile) -> Iterator[tuple[str, SheetFormats]]:
    xml = archive.read("content.xml")
    if b'"percentage"' not in xml:
        return
    for table in etree.fromstring(xml, _XML).iter(f"{_ODS_TABLE}table"):
        formats, top = SheetFormats(), 0
        for row in table.iter(f"{_ODS_TABLE}table-row"):
            height, left = int(row.get(f"{_ODS_TABLE}number-rows-repeated", 1)), 0
            for cell in row:
                width = int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
                if cell.get(_ODS_TYPE) == "percentage":
                    decimals = re.search(r"[.,](\d+)\s?%", "".join(cell.itertext()))
                    code = f"0.{'0' * len(decimals.group(1))}%" if decimals else "0%"
                    formats.codes.update({(top + y, left + x): code for y in range(height) for x in range(width)})
                left += width
            top += height
        yield table.get(f"{_ODS_TABLE}name"), formats
