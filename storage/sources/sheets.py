"""Opening a file of any format that holds rows: CSV, a workbook, KML, Takeout's JSON, or a zip of such files."""

import io
import re
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import PurePosixPath
from statistics import mode
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec

from core.errors import UserError
from storage.sources import workbook_cells
from storage.sources.decoding import decode
from storage.sources.delimited import SEPARATORS, Record, read_records, split_lines
from storage.sources.google_maps import read_kml, read_takeout
from storage.sources.place_links import find_links

MAX_BYTES = 5 * 2**20
MAX_UNPACKED = 50 * 2**20
MAX_FILES = 200
MAX_ROWS = 20_000
TITLE_ROWS = 30

_MOST_RECORDS = MAX_ROWS + TITLE_ROWS + 1
_NO_SEPARATOR = "\x1f"
_WORKBOOK_SECONDS = 15
_ZIP, _XLS = (b"PK\3\4", b"PK\5\6"), b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
_TEXT_FILES = {".csv", ".tsv", ".txt", ".json", ".geojson", ".kml"}

Recognise = Callable[[list[str]], int]
"""How many of a row's cells are known headings, if one of them heads the names."""


class Sheet(NamedTuple):
    """The records of one CSV file, workbook tab or map export."""

    records: list[Record]
    unit: str
    """What its records are called."""
    encoding_warning: str = ""
    name: str = ""
    """That of its tab, or of its file in an archive."""


def read_sheets(data: bytes, recognise: Recognise) -> list[Sheet]:
    """The file's sheets, except the empty ones."""
    if len(data) > MAX_BYTES:
        raise UserError(f"That file is over {MAX_BYTES >> 20} MB. Split it and try again.")
    sheets, records = [], 0
    for sheet in _sheets(data, recognise):
        if (records := records + len(sheet.records)) >= _MOST_RECORDS:
            raise UserError(f"That file has over {MAX_ROWS:,} rows. Split it and try again.")
        if sheet.records:
            sheets.append(sheet)
    return sheets


def _sheets(data: bytes, recognise: Recognise) -> Iterator[Sheet]:
    if not data.startswith(_ZIP):
        yield from _workbook(data) if data.startswith(_XLS) else [_text_sheet(data, recognise)]
        return
    with _opened(data) as archive:
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            yield from _workbook(data)
            return
        size = 0
        for number, (name, content) in enumerate(_text_files(archive)):
            if (size := size + len(content)) > MAX_BYTES or number == MAX_FILES:
                raise UserError(
                    f"The lists in that archive come to over {MAX_BYTES >> 20} MB or {MAX_FILES} files. "
                    "Unpack it and send one of them."
                )
            yield _text_sheet(content, recognise)._replace(name=name)


@contextmanager
def _opened(data: bytes) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise UserError(f"That file unpacks to over {MAX_UNPACKED >> 20} MB. Send only the list itself.")
            # zipfile puts no bound on what the other methods unpack.
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in archive.infolist()):
                raise BadZipFile
            yield archive
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error):
        raise UserError("That file is damaged, locked with a password or packed unusually. Save it again.") from None


def _text_files(archive: ZipFile, outer: str = "") -> Iterator[tuple[str, bytes]]:
    """The names and contents of the text files in a zip, and in the KMZ files that Takeout keeps My Maps in."""
    for member in archive.infolist():
        path = PurePosixPath(member.filename)
        is_text, is_map = path.suffix.lower() in _TEXT_FILES, path.suffix.lower() == ".kmz" and not outer
        if (is_text or is_map) and not path.name.startswith("."):
            with archive.open(member) as file:
                content = file.read(MAX_BYTES + 1)
            if is_text:
                yield outer or path.name, content
            else:
                with _opened(content) as inner:
                    yield from _text_files(inner, path.name)


def _workbook(data: bytes) -> list[Sheet]:
    command = [sys.executable, "-P", workbook_cells.__file__]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_WORKBOOK_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise UserError(
            f"That workbook is damaged, is locked with a password, or unpacks to over {workbook_cells.MAX_CELLS:,} "
            "cells or 20 MB of text. Copy the list to a new one, or save it as CSV."
        ) from None
    tabs = msgspec.json.decode(done.stdout, type=dict[str, list[Record]])
    return [Sheet(records, "row", name=tab) for tab, records in tabs.items()]


def _text_sheet(data: bytes, recognise: Recognise) -> Sheet:
    """Takeout's JSON, KML, CSV with whichever separator fits best, or a list whose lines stay whole."""
    if not (decoded := decode(data)):
        raise UserError(
            "That is not a kind of file that I can read, or its text is not UTF-8. "
            'Save it as a workbook, or as "CSV UTF-8".'
        )
    text = decoded.text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if re.match(r'\s*(\{|\[\s*[\[\]{"])', text) or '"FeatureCollection"' in text[:200]:
        return Sheet(read_takeout(text, _MOST_RECORDS), "entry", decoded.warning)
    if re.match(r"\s*<[?!A-Za-z]", text):
        return Sheet(read_kml(text.lstrip(), _MOST_RECORDS), "entry", decoded.warning)
    lines = split_lines(text)

    def fit(separator: str) -> tuple[int, ...]:
        """The most known headings or, failing that, the most rows of one width. Nothing if it makes no table."""
        rows = [cells for _, cells in islice(read_records(lines, separator), TITLE_ROWS)]
        # In a list, the odd name holds a comma, and so do most links to a map.
        split = [cells for cells in rows if len(cells) > 1 and not find_links(cells[0])]
        known, widths = max(map(recognise, split), default=0), list(map(len, split))
        return (known, widths.count(mode(widths)), mode(widths)) if known or 2 * len(split) > len(rows) else ()

    records = read_records(lines, max(_NO_SEPARATOR + SEPARATORS, key=fit))
    return Sheet(list(islice(records, _MOST_RECORDS)), "line", decoded.warning)
