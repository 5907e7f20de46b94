"""The lines of a PDF."""

import ctypes
import re
from collections.abc import Iterator
from itertools import chain
from math import hypot, log2
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from core.errors import UserError
from storage.sources.menu_documents.layout import Box, printed_lines
from storage.sources.menu_documents.limits import MOST_PAGES, MOST_SCANNED_PAGES
from storage.sources.menu_documents.lines import Line
from storage.sources.menu_documents.photos import LONGEST_SIDE, image_lines
from storage.sources.menu_documents.prices import with_plain_prices

_BOLD = re.compile("bold|black|heavy|demi|medium", re.IGNORECASE)


class _Letter(NamedTuple):
    """A character, and its place along its baseline."""

    text: str
    """With the space before it, if there is one."""
    left: float
    right: float
    baseline: float
    size: float
    font: str


def pdf_lines(data: bytes) -> list[Line]:
    try:
        with pdfium.PdfDocument(data) as document:
            if len(document) > MOST_PAGES:
                raise UserError(f"That PDF has more than {MOST_PAGES} pages. Give me just the menu's.")
            pages = [_boxes(page.get_textpage()) for page in document]
            every = list(chain(*pages))
            if len(every) < 3 * len(pages):  # A scan, or lettering that was turned into outlines.
                return _scanned_lines(document)
    except pdfium.PdfiumError:
        raise UserError("That PDF is damaged or needs a password. Save it again, or paste its text.") from None
    usual = median([box.height for box in every] or [1])
    for box in every:
        box.emphasis += max(-0.8, min(1.5, 2 * log2(box.height / usual)))
    return [line for boxes in pages for line in printed_lines(boxes)]


def _scanned_lines(document: pdfium.PdfDocument) -> list[Line]:
    if len(document) > MOST_SCANNED_PAGES:
        raise UserError(f"That PDF is a scan of more than {MOST_SCANNED_PAGES} pages. Give me fewer at a time.")
    return [
        line for page in document for line in image_lines(page.render(LONGEST_SIDE / max(page.get_size())).to_pil())
    ]


def _letters(text: pdfium.PdfTextPage) -> Iterator[_Letter]:
    """A page's characters. Each is measured along its own baseline, so that a sideways page reads like any other."""
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    space = ""
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        letter = "-" if code in (2, 0xFFFE) else chr(min(code, 0x10FFFF))  # PDFium's hyphen at the end of a line
        if letter.isspace() or not letter.isprintable():
            space = " "
            continue
        raw.FPDFText_GetMatrix(text, index, matrix)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
        size = abs(raw.FPDFText_GetFontSize(text, index)) * hypot(matrix.c, matrix.d)
        if size and (length := hypot(matrix.a, matrix.b)):
            cos, sin = matrix.a / length, matrix.b / length
            left, bottom, right, top = text.get_charbox(index, loose=True)
            start, end = sorted([left * cos + bottom * sin, right * cos + top * sin])
            font = name.value.decode(errors="replace").rpartition("+")[2]
            yield _Letter(space + letter, start, end, x.value * sin - y.value * cos, size, font)
        space = ""


def _boxes(text: pdfium.PdfTextPage) -> list[Box]:
    """A page's text, split wherever a wide space falls."""
    runs: list[list[_Letter]] = []
    for letter in _letters(text):
        if runs and _follows(runs[-1][-1], letter):
            runs[-1].append(letter)
        else:
            runs.append([letter])
    # A PDF may draw a line twice over, for a shadow.
    boxes = {(box.text, round(box.left / 4), round(box.y / 4)): box for box in map(_box, runs)}
    return [box for box in boxes.values() if any(map(str.isalnum, box.text))]


def _follows(before: _Letter, letter: _Letter) -> bool:
    size = max(before.size, letter.size)
    in_line = abs(letter.baseline - before.baseline) < 0.5 * size
    return in_line and before.left - 0.1 * size <= letter.left < before.right + 0.9 * size


def _box(letters: list[_Letter]) -> Box:
    """Join a run of letters, with a tab where the type changes. Raised text, which is cents or codes, is bracketed."""
    first = next((letter for letter in letters if letter.text[-1].isalpha()), letters[0])
    text, last = "", letters[0]
    for letter in letters:
        raised = letter.size < 0.85 * last.size and letter.baseline < last.baseline - 0.15 * last.size
        if raised and letter.text[-1] not in "*$€£":
            text = f"{text[:-1] if text[-1] == ']' else text + ' ['}{letter.text.strip(' ()')}]"
            continue
        changed = letter.font != last.font or letter.size < 0.9 * last.size
        text += "\t" + letter.text[1:] if changed and letter.text[0] == " " and len(text) > 2 else letter.text
        last = letter
    emphasis = 0.7 if _BOLD.search(first.font) else 0
    style = f"{first.font} {first.size:.1f}"
    middle = first.baseline - first.size / 3
    return Box(with_plain_prices(text.strip()), letters[0].left, letters[-1].right, middle, first.size, style, emphasis)
