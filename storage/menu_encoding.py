"""How a menu is written to a database, whether it is an area's or a server's."""

import zlib

import msgspec

from core.menus.published import MenuSummary, PublishedMenu


def encode_menu(menu: PublishedMenu) -> tuple[str, bytes]:
    """Return its summary and its items."""
    return msgspec.json.encode(MenuSummary.of(menu)).decode(), zlib.compress(msgspec.json.encode(menu))


def decode_summary(summary: str) -> MenuSummary:
    return msgspec.json.decode(summary, type=MenuSummary)


def decode_menu(items: bytes) -> PublishedMenu:
    return msgspec.json.decode(zlib.decompress(items), type=PublishedMenu)
