"""Finds the text round a key statement: its paragraph, list or small table, and its footnotes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from research_agent.answers.scope import is_a_sample
from research_agent.answers.statements import SETTING
from research_agent.formats import document as source
from research_agent.language.sentences import leads_in, list_mark, qualifies, refers_back, sentence_spans
from research_agent.language.text import one_line, shorten
from research_agent.library.library import Library
from research_agent.report.document import Block, Listing, Paragraph, Sentence, Span, Table
from research_agent.report.excerpt import EXCERPT_CHARS, Excerpt
from research_agent.types import Evidence, TableRow, join_cells

_WIDEST_TABLE = 6  # columns; a wider row reads better as a statement
_LONGEST_HEADING = 80
_LONGEST_ITEM = 300  # a longer numbered paragraph is a clause that stands alone
_ENDS_A_SENTENCE = re.compile(r"[.!?:;。：]\W*$")
_NOTE_MARK = re.compile(r"\[([\w-]{1,12})\]|\^(\d{1,2})\b")
_BULLET = re.compile(r"[•▪●◦□○·ㅇ*-]\s*")
_GAP = "…"

Unit = source.Paragraph | source.Table


def excerpt_of(passage: Evidence, key: str, library: Library, usual_chars: int) -> Excerpt | None:
    """Returns the excerpt round `key`, which the passage holds, or None if it is better quoted alone.

    The paragraphs beside the key's own are added up to `usual_chars`.
    """
    if passage.kind != "document" or passage.aside or is_a_sample(passage, library):
        return None
    document, key_lines = library.store.document(passage.source), key.split("\n")
    if document is None or (found := _find(document, passage, key_lines[0])) is None:
        return None
    units, at = found
    if passage.is_table and len(TableRow(key).cells) > _WIDEST_TABLE:
        return None
    names = [library.profiles.label(passage.source), *passage.headings, passage.sheet]
    headings = [shorten(name, _LONGEST_HEADING) for name in dict.fromkeys(filter(None, names))]
    headings = [name for index, name in enumerate(headings) if not (index and name in headings[0])]
    room = EXCERPT_CHARS - len(Excerpt(headings, []).text)
    first, last = _extent(units, at, min(usual_chars, room))
    pieces = [piece for index in range(first, last + 1) for piece in _pieces(units[index], index)]
    pieces = _with_key(pieces, at, key_lines)
    if not any(piece.is_key for piece in pieces):
        return None
    notes = _footnotes(document, passage, pieces)
    is_a_table = isinstance(units[at], source.Table)  # which is shown whole, or as its key row
    pieces = pieces if is_a_table else _within_reach(pieces)
    while True:
        excerpt = Excerpt(headings, [*_blocks(pieces, units), *(Paragraph([_plain(note)]) for note in notes)])
        if len(excerpt.text) <= EXCERPT_CHARS:
            return excerpt
        shorter = _key_row_alone(pieces) if is_a_table else _without_the_farthest(pieces)
        if shorter is None:
            return None
        pieces = shorter


@dataclass(frozen=True)
class _Piece:
    """A sentence or a table's row."""

    unit: int
    line: int  # within its unit
    text: str
    is_key: bool = False
    is_kept: bool = False  # the key, and the list that it introduces


def _lines(unit: Unit) -> list[str]:
    return list(map(join_cells, unit.rows)) if isinstance(unit, source.Table) else unit.text.split("\n")


def _find(document: source.Document, passage: Evidence, words: str) -> tuple[list[Unit], int] | None:
    """Returns the section that holds these words of the passage, and their paragraph's or table's place in it."""
    own_lines, found = set(passage.body.split("\n")), []
    for heading, units in _sections(document):
        for at, unit in enumerate(units):
            if isinstance(unit, source.Table) == passage.is_table and any(words in line for line in _lines(unit)):
                # A document may say the same thing in several places.
                near = {line for each in units[max(at - 1, 0) : at + 2] for line in _lines(each)}
                is_under_it = bool(passage.headings) and heading.startswith(passage.headings[-1].rstrip(" …"))
                is_on_page = passage.page is None or 0 <= passage.page - (unit.page or 0) <= 1
                found.append(((is_on_page, is_under_it, len(near & own_lines)), units, at))
    return max(found, key=lambda each: each[0])[1:] if found else None


def _sections(document: source.Document) -> Iterator[tuple[str, list[Unit]]]:
    """Yields each heading with what stands under it. A paragraph that a page break cut is whole again."""
    live = document.live_blocks
    has_front_matter = bool(live) and isinstance(live[0], source.Paragraph) and SETTING.match(live[0].text)
    for _, blocks in groupby(live[1:] if has_front_matter else live, lambda block: block.place):
        heading, units = "", list[Unit]()
        for block in blocks:
            if isinstance(block, source.Heading):
                yield heading, units
                heading, units = one_line(block.text), []
            elif units and (whole := _rejoined(units[-1], block)):
                units[-1] = whole
            else:
                units.append(block)
        yield heading, units


def _rejoined(before: Unit, after: Unit) -> source.Paragraph | None:
    if not (isinstance(before, source.Paragraph) and isinstance(after, source.Paragraph)):
        return None
    is_cut = before.page != after.page and not _ENDS_A_SENTENCE.search(before.text) and not list_mark(after.text)
    return replace(before, text=f"{before.text} {after.text}") if is_cut and not after.text[:1].isupper() else None


def _kind_of_item(paragraph: source.Paragraph) -> str:
    """Returns what the marks of one list share, as "(a)" for "(c)", or "" if the paragraph is no list's item."""
    mark = list_mark(paragraph.text).strip() if len(paragraph.text) <= _LONGEST_ITEM else ""
    return re.sub(r"[a-z가-하]+", "a", re.sub(r"\d+|[①-⑳]", "1", mark))


def _belongs_with(before: Unit, after: Unit) -> bool:
    """Whether one of these neighbours says too little without the other."""
    if isinstance(before, source.Table):
        return False
    if isinstance(after, source.Table):
        return leads_in(before.text) and _is_small(after)
    is_same_list = _kind_of_item(before) == _kind_of_item(after) != ""
    return is_same_list or leads_in(before.text) or qualifies(after.text) or refers_back(after.text)


def _is_prose(unit: Unit) -> bool:
    """Whether it is sentences or a list, and not another table or a scrap such as a picture's caption."""
    if isinstance(unit, source.Table):
        return False
    return bool(_ENDS_A_SENTENCE.search(unit.text) or "\n" in unit.text or list_mark(unit.text))


def _is_small(table: source.Table) -> bool:
    return max(map(len, table.rows), default=0) <= _WIDEST_TABLE and _size([table]) <= EXCERPT_CHARS // 2


def _size(units: Sequence[Unit]) -> int:
    return sum(len(line) + 1 for unit in units for line in _lines(unit))


def _extent(units: Sequence[Unit], at: int, usual_chars: int) -> tuple[int, int]:
    """Returns the first and last units to show: those that belong with the key's, and then short neighbours."""

    def widened(first: int, last: int) -> tuple[int, int]:
        while first and _belongs_with(units[first - 1], units[first]):
            first -= 1
        while last + 1 < len(units) and _belongs_with(units[last], units[last + 1]):
            last += 1
        return first, last

    extent = widened(at, at)
    while True:
        first, last = extent
        wider = [widened(first, last + 1)] if last + 1 < len(units) and _is_prose(units[last + 1]) else []
        wider += [widened(first - 1, last)] if first and _is_prose(units[first - 1]) else []
        fitting = [(start, end) for start, end in wider if _size(units[start : end + 1]) <= usual_chars]
        if not fitting:
            return extent
        extent = fitting[0]


def _pieces(unit: Unit, index: int) -> Iterator[_Piece]:
    for number, line in enumerate(_lines(unit)):
        spans = [(0, len(line))] if isinstance(unit, source.Table) else sentence_spans(line)
        yield from (_Piece(index, number, line[start:end]) for start, end in spans)


def _with_key(pieces: Sequence[_Piece], at: int, key_lines: Sequence[str]) -> list[_Piece]:
    def is_in(piece: _Piece, line: str) -> bool:
        words = piece.text.removeprefix(list_mark(piece.text))
        return bool(words) and (words in line or line in piece.text)

    return [
        replace(
            piece,
            is_key=(is_key := piece.unit == at and is_in(piece, key_lines[0])),
            is_kept=is_key or (piece.unit >= at and any(is_in(piece, line) for line in key_lines[1:])),
        )
        for piece in pieces
    ]


def _within_reach(pieces: Sequence[_Piece]) -> list[_Piece]:
    """Returns the pieces with gaps for all that are too far from the key to fit, however much else is cut."""
    key = _key_of(pieces)
    starts = list(accumulate((len(piece.text) for piece in pieces), initial=0))
    # Twice the room, since bullets are not shown and must not count.
    return _with_gaps(
        pieces, {index for index in _spare(pieces) if abs(starts[index] - starts[key]) > 2 * EXCERPT_CHARS}
    )


def _without_the_farthest(pieces: Sequence[_Piece]) -> list[_Piece] | None:
    """Returns the pieces with a gap for the one farthest from the key and for its lead-in, or None if none can go."""
    key, spare = _key_of(pieces), _spare(pieces)
    if not spare:
        return None
    # What follows a rule limits it more often than what comes before.
    farthest = max(spare, key=lambda index: index - key if index > key else 2 * (key - index))
    has_a_lead_in = farthest - 1 in spare and leads_in(pieces[farthest - 1].text)
    return _with_gaps(pieces, {farthest, farthest - 1} if has_a_lead_in else {farthest})


def _key_row_alone(pieces: Sequence[_Piece]) -> list[_Piece] | None:
    """Returns a table's key row with gaps for its other rows, or None if that is all there is."""
    key = pieces[_key_of(pieces)]
    rows = [piece for piece in pieces if piece.unit == key.unit]
    alone = _with_gaps(rows, {index for index, row in enumerate(rows) if row != key})
    return alone if alone != list(pieces) else None


def _key_of(pieces: Sequence[_Piece]) -> int:
    return next(index for index, piece in enumerate(pieces) if piece.is_key)


def _spare(pieces: Sequence[_Piece]) -> list[int]:
    """Returns the places of the pieces that may be cut."""
    # The sentence that introduces the key's list says what the list is of.
    lead_in = max((index for index in range(_key_of(pieces)) if leads_in(pieces[index].text)), default=None)
    return [
        index for index, piece in enumerate(pieces) if not piece.is_kept and piece.text != _GAP and index != lead_in
    ]


def _with_gaps(pieces: Sequence[_Piece], gone: Set[int]) -> list[_Piece]:
    cut = [replace(piece, text=_GAP) if index in gone else piece for index, piece in enumerate(pieces)]
    return [piece for index, piece in enumerate(cut) if not (index and piece.text == cut[index - 1].text == _GAP)]


def _footnotes(document: source.Document, passage: Evidence, pieces: Sequence[_Piece]) -> list[str]:
    """Returns the notes that the marks on the key's line point to."""
    key = pieces[_key_of(pieces)]
    line = " ".join(piece.text for piece in pieces if (piece.unit, piece.line) == (key.unit, key.line))
    paragraphs = [block for block in document.live_blocks if isinstance(block, source.Paragraph)]
    on_the_page = [text for each in paragraphs if each.page == passage.page for text in _lines(each)]
    notes = []
    for bracketed, raised in _NOTE_MARK.findall(line):
        opening = f"[{bracketed}] " if bracketed else f"{raised} "
        notes += [text for text in on_the_page if text.startswith(opening) and text != line][-1:]
    return [note for note in dict.fromkeys(notes) if not any(note.endswith(piece.text) for piece in pieces)]


def _plain(text: str) -> Sentence:
    return Sentence((Span(text),))


def _blocks(pieces: Sequence[_Piece], units: Sequence[Unit]) -> Iterator[Block]:
    for index, of_unit in groupby(pieces, lambda piece: piece.unit):
        unit, own = units[index], list(of_unit)
        yield from _table(unit, own) if isinstance(unit, source.Table) else _prose(own, _is_a_list(units, index))


def _is_a_list(units: Sequence[Unit], at: int) -> bool:
    """Whether a paragraph's lines are items. Sentences that nothing introduces may be prose, typed a line each."""
    lines, before = _lines(units[at]), _lines(units[at - 1])[-1:] if at else []
    is_introduced = any(map(leads_in, [*before, *lines[:-1]]))
    return len(lines) > 1 and (is_introduced or not all(map(_ENDS_A_SENTENCE.search, lines[:-1])))


def _prose(pieces: Sequence[_Piece], is_a_list: bool) -> Iterator[Block]:
    lines = [list(line) for _, line in groupby(pieces, lambda piece: piece.line)]
    for is_bulleted, run in groupby(lines, lambda line: _has_a_bullet(line, is_a_list)):
        paragraphs: list[Block] = [Paragraph(_sentences(line)) for line in run]
        yield from [Listing([[each] for each in paragraphs])] if is_bulleted else paragraphs


def _has_a_bullet(line: Sequence[_Piece], is_in_a_list: bool) -> bool:
    """Whether the line is shown with a bullet. One that has its own number keeps that."""
    if mark := list_mark(line[0].text):
        return bool(_BULLET.fullmatch(mark))
    return is_in_a_list and not leads_in(line[-1].text) and any(piece.text != _GAP for piece in line)


def _sentences(line: Sequence[_Piece]) -> list[Sentence]:
    first, mark = line[0], list_mark(line[0].text)
    pieces = [replace(first, text=first.text.removeprefix(mark)) if _BULLET.fullmatch(mark) else first, *line[1:]]
    runs = groupby(pieces, lambda piece: piece.is_key)
    return [Sentence((Span(" ".join(piece.text for piece in run), bold=is_key),)) for is_key, run in runs]


def _table(table: source.Table, rows: Sequence[_Piece]) -> Iterator[Block]:
    width = max(len(table.columns), *map(len, table.rows))

    def cells(texts: Sequence[str], *, bold: bool = False) -> list[Sentence]:
        return [Sentence((Span(one_line(text), bold=bold),)) for text in [*texts, *[""] * width][:width]]

    if table.caption:
        yield Paragraph([_plain(one_line(table.caption))])
    yield Table(cells(table.columns), [cells(TableRow(row.text).cells, bold=row.is_key) for row in rows])
