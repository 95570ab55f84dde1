"""Scanned pages, through Tesseract."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import fmean, median
from typing import Any

from research_agent.errors import UnreadableError
from research_agent.library.readers.pdf.geometry import Span, phrases

_PIXELS_A_POINT = 200 / 72
_LONGEST_SIDE = 5000  # pixels
_LEAST_CONFIDENCE = 60
INSTALL = {
    "darwin": "brew install tesseract tesseract-lang",
    "win32": "winget install UB-Mannheim.TesseractOCR",
}.get(sys.platform, "sudo apt install tesseract-ocr tesseract-ocr-kor")


def recognise(page: Any, seconds: float) -> list[Span]:
    program = shutil.which("tesseract")
    if program is None:
        raise UnreadableError(f"scanned, needs OCR; install Tesseract: {INSTALL}")
    scale = min(_PIXELS_A_POINT, _LONGEST_SIDE / max(page.get_size()))
    pixels = page.render(scale=scale, grayscale=True).to_numpy()
    image = b"P5 %d %d 255\n" % (pixels.shape[1], pixels.shape[0]) + pixels.tobytes()
    known = languages(program)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "page")
        command = [program, "stdin", str(output), "-l", known, "--dpi", str(round(72 * scale)), "txt", "tsv"]
        # Tesseract's threads only compete with the other workers.
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        if subprocess.run(command, input=image, capture_output=True, timeout=seconds, env=environment).returncode:
            raise UnreadableError(f"scanned, and Tesseract failed; reinstall it: {INSTALL}")
        text, table = (output.with_suffix(suffix).read_text("utf-8") for suffix in (".txt", ".tsv"))
    rows = [line.split("\t") for line in table.splitlines()[1:]]
    words = [row for row in rows if row[0] == "5" and row[11].strip()]
    if words and fmean(float(word[10]) for word in words) < _LEAST_CONFIDENCE:
        advice = "scan it again, upright" if "kor" in known else f"if it is Korean, add that language: {INSTALL}"
        raise UnreadableError(f"scanned, and OCR could not make out the text; {advice}")
    return _spans(words, text, scale)


@cache
def languages(program: str) -> str:
    listing = subprocess.run([program, "--list-langs"], capture_output=True, timeout=30).stdout.split()
    return "kor+eng" if b"kor" in listing else "eng"


def _spans(words: list[list[str]], text: str, scale: float) -> list[Span]:
    """The table of boxes cuts Korean into syllables, so spaces are taken from the plain text."""
    spans: list[Span] = []
    position = 0
    # Ink is no measure of type size, so every line is given the usual height.
    height = 1.3 * median(int(word[9]) for word in words) / scale if words else 0
    for _, group in groupby(words, key=lambda word: word[2:5]):
        rows = list(group)
        middle = median(int(row[7]) + int(row[9]) / 2 for row in rows) / scale
        line: list[Span] = []
        for row in rows:
            left, width = int(row[6]) / scale, int(row[8]) / scale
            found = text.find(row[11], position)
            word = Span(row[11], left, left + width, middle - height / 2, middle + height / 2, order=position)
            if line and found == position:
                line[-1].absorb(word, "")
            elif line and word.left - line[-1].right < 1.2 * height:
                line[-1].absorb(word)
            else:
                line.append(word)
            position = max(position, found + len(row[11]))
        spans += phrases(line)
    return spans
