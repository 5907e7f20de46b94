"""Reading a menu's items from a document of any format."""

import re

from selectolax.lexbor import LexborHTMLParser

from core.errors import UserError
from core.menus.items import MenuItem
from storage.sources.decoding import Decoded, decode
from storage.sources.menu_documents.dishes import read_items
from storage.sources.menu_documents.pages import page_lines
from storage.sources.menu_documents.photos import photo_lines
from storage.sources.menu_documents.schema_org import declared_items
from storage.sources.menu_documents.texts import text_lines

# The share of items that must mention food. A web page may be about anything, whereas somebody chose a PDF or a photo.
_FOOD_IN_PRINT, _FOOD_ON_A_PAGE = 0.12, 0.3
_PDF = re.compile(rb".{0,1024}?%PDF-", re.DOTALL)
_PHOTO = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP", re.DOTALL)
_MARKUP = re.compile(r"(?i)<(?:!doctype|html|head|body|meta|script|div|p|h[1-6]|table|[uod]l|section|main|br)[\s/>]")


def read_document(data: bytes, charset: str = "") -> list[MenuItem]:
    """The items in a document, whose format is told by its content. For an untrusted one, use `read_isolated`."""
    if not data:
        raise UserError("That file is empty. Save it again.")
    if _PDF.match(data):
        from storage.sources.menu_documents.pdfs import pdf_lines

        return read_items(pdf_lines(data), least_food=_FOOD_IN_PRINT)
    if _PHOTO.match(data):
        return read_items(photo_lines(data), least_food=_FOOD_IN_PRINT)
    text = _decoded(data, charset).text
    return _read_page(text) if _MARKUP.search(text) else read_items(text_lines(text), least_food=0)


def web_page(data: bytes, charset: str = "") -> LexborHTMLParser | None:
    """The document's tree, unless it is a PDF or a photo."""
    return LexborHTMLParser(_decoded(data, charset).text) if _is_text(data) else None


def encoding_warning(data: bytes) -> str:
    """What to tell the user if the document's encoding had to be assumed; otherwise empty."""
    return _decoded(data).warning if _is_text(data) else ""


def _is_text(data: bytes) -> bool:
    return not (_PDF.match(data) or _PHOTO.match(data))


def _decoded(data: bytes, charset: str = "") -> Decoded:
    if decoded := decode(data, charset):
        return decoded
    raise UserError("That is not a kind of file that I can read. Give me a web page, a PDF, a photo or UTF-8 text.")


def _read_page(html: str) -> list[MenuItem]:
    page = LexborHTMLParser(html)
    lines = page_lines(page)
    shown = read_items(lines, least_food=_FOOD_ON_A_PAGE)
    declared = declared_items(page, lines)
    # Some pages declare only a few of their dishes, or leave out the prices.
    return declared if _completeness(declared) >= 0.7 * _completeness(shown) else shown


def _completeness(items: list[MenuItem]) -> int:
    """The number of dishes plus the number of those with prices."""
    return len({item.name for item in items}) + len({item.name for item in items if item.price})
