"""PDF. PDFium gives words and their places; the modules here find columns, tables and paragraphs."""

from __future__ import annotations

from collections import defaultdict
from contextlib import closing
from itertools import groupby
from typing import Any

import pypdfium2

from research_agent.errors import UnreadableError
from research_agent.library.document import Document, Paragraph
from research_agent.library.readers import limits
from research_agent.library.readers.pdf.ink import find_print
from research_agent.library.readers.pdf.layout import Layout
from research_agent.library.readers.pdf.ocr import LONGEST_SIDE, PIXELS_A_POINT, recognise
from research_agent.library.readers.pdf.text_layer import TextLayer, load_page, open_pdf
from research_agent.library.readers.wrapping import Joiner
from research_agent.settings import Settings

_PASSWORD_ERRORS = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)


def read(data: bytes, settings: Settings) -> Document:
    try:
        pdf = open_pdf(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _PASSWORD_ERRORS:
            raise UnreadableError(limits.PASSWORD_PROTECTED) from None
        raise
    joiner = Joiner(breaks_words=True)
    layout = Layout(joiner)
    unread: dict[str, list[int]] = defaultdict(list)
    with closing(pdf):
        limits.check_pages(len(pdf), settings)
        for number in range(1, len(pdf) + 1):
            try:
                with closing(load_page(pdf, number - 1)) as page:
                    _read_page(page, number, layout, joiner, settings)
            except UnreadableError as error:
                unread[str(error)].append(number)
            except Exception:  # a damaged page costs that page
                unread["damaged; open the file and save a new copy"].append(number)
    if unread and not layout.blocks:
        raise UnreadableError(next(iter(unread)))
    problems = [f"{_page_list(pages)}: {reason}" for reason, pages in unread.items()]
    return Document(layout.blocks, layout.title, problems=problems)


def _read_page(page: Any, number: int, layout: Layout, joiner: Joiner, settings: Settings) -> None:
    layer = TextLayer(page)
    failure = None
    if layer.looks_scanned:
        try:
            image = page.render(scale=min(PIXELS_A_POINT, LONGEST_SIDE / max(page.get_size())), grayscale=True).to_pil()
            spans = recognise(image, find_print(image), settings.max_file_seconds)
        except UnreadableError as error:
            failure = UnreadableError(f"scanned, {error}")
        else:
            # OCR of a title laid over a photograph finds nothing that the exact text does not have.
            if sum(len(span.text) for span in spans) > 1.5 * len(layer.text) or layer.is_garbled:
                joiner.learn("\n".join(span.text for span in spans))
                layout.add_page(number, spans, list)
                return
    if not layer.is_garbled:
        joiner.learn(layer.text)
        spans, turned = layer.spans()
        layout.add_page(number, spans, lambda: layer.rules)
        if turned:
            layout.blocks.append(Paragraph(" ".join(turned), number))
    if failure:
        raise failure


def _page_list(pages: list[int]) -> str:
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    ranges = ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
    return f"page {ranges}" if len(pages) == 1 else f"pages {ranges}"
