"""A document of any kind in, its menu's items out."""

import math
import re

from charset_normalizer import from_bytes
from charset_normalizer.utils import any_specified_encoding
from selectolax.lexbor import LexborHTMLParser

from core.errors import UserError
from core.menus.items import MenuItem
from storage.sources.menu_documents.dishes import read_items
from storage.sources.menu_documents.pages import page_lines
from storage.sources.menu_documents.photos import photo_lines
from storage.sources.menu_documents.schema_org import declared_items
from storage.sources.menu_documents.texts import text_lines

# Somebody chose a PDF or a photo, and pasted text all the more. A web page may be anything.
_FOOD_IN_PRINT, _FOOD_ON_A_PAGE = 0.12, 0.3
_PDF = re.compile(rb".{0,1024}?%PDF-", re.DOTALL)
_PHOTO = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP", re.DOTALL)
_MARKUP = re.compile(r"(?i)<(?:!doctype|html|head|body|meta|script|div|p|h[1-6]|table|[uod]l|section|main|br)[\s/>]")


def read_document(data: bytes) -> list[MenuItem]:
    """The content tells the kind, whatever a name or a server says. For others' documents, use `read_isolated`."""
    if not data:
        raise UserError("That file is empty. Save it again.")
    if _PDF.match(data):
        from storage.sources.menu_documents.pdfs import pdf_lines

        return read_items(pdf_lines(data), least_food=_FOOD_IN_PRINT)
    if _PHOTO.match(data):
        return read_items(photo_lines(data), least_food=_FOOD_IN_PRINT)
    text = _decode(data)
    return _read_page(text) if _MARKUP.search(text) else read_items(text_lines(text), least_food=0)


def web_page(data: bytes) -> LexborHTMLParser | None:
    """The document's tree, unless it is a PDF or a photo."""
    return None if _PDF.match(data) or _PHOTO.match(data) else LexborHTMLParser(_decode(data))


def _decode(data: bytes) -> str:
    encodings = ["utf_8", "utf_16", "utf_32", any_specified_encoding(data) or "cp1252", "cp1252"]
    readings = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    text = min(readings, key=lambda reading: encodings.index(reading.encoding), default=None)
    if text is None or "\0" in str(text):
        raise UserError("That is not a kind of file that I can read. Give me a web page, a PDF, a JPEG, a PNG or text.")
    return str(text)


def _read_page(html: str) -> list[MenuItem]:
    page = LexborHTMLParser(html)
    lines = page_lines(page)
    shown = read_items(lines, least_food=_FOOD_ON_A_PAGE)
    declared = declared_items(page, lines)
    # Some pages declare only a few of their dishes, or leave out the prices.
    return declared if _worth(declared) >= 0.7 * _worth(shown) else shown


def _worth(items: list[MenuItem]) -> int:
    return len({item.name for item in items}) + len({item.name for item in items if item.price})
