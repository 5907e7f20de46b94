"""Escaping and shortening untrusted text for messages, and making links."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from core.places.place import Place
from core.text import clip as clip
from core.text import visible

# discord.py's escape_markdown misses <...> tokens, numbered lists and any masked link after the first.
_MARKUP = re.compile(r"[\\*_~`|\[\]<>#]|^[-+]|(?<=\d)\.(?= )")
# A mention or an e-mail address, a scheme, and a dot in a host's name or number. File names stay fit to copy.
_LIVE = re.compile(
    r"@|:(?=//)|(?:\b(?:mailto|tel|sms):)(?=\S)|\b\d+\.\d+\.(?=\d+\.\d)"
    r"|(?<=\S)\.(?=[^\W\d_]{2})(?!(?:csv|tsv|txt|json|xlsx?|ods)(?![\w.-]))|(?<=[a-z\d])[。．｡](?=[a-z]{2})",
    re.IGNORECASE,
)
_WORDS = re.compile(r"[\w ]*")
_COMMAND = re.compile(r"\\`([/a-z0-9 -]+)\\`")
_ZERO_WIDTH_SPACE = "\u200b"
_LONGEST_QUERY = 180
"""Twenty Chinese characters, once they are encoded."""
_MOST_BYTES = 8000
"""Discord is reported to fail on a card with about 10,000 bytes of text, however few characters they are."""
_MAPS_SEARCH = "https://www.google.com/maps/search/?api=1&query="
_MAPS_DIRECTIONS = "https://www.google.com/maps/dir/?api=1&destination="
_OUTSIDE_LINK = r"\[[^][]*\]\((?!https://(?:www\.google|www\.openstreetmap|discord)\.(?:com|org)/)[^()\s]+\)"


def unlinked(text: str, limit: int) -> str:
    """Make text safe for a server event or a calendar, which have no markup but turn addresses into links."""
    return _cut(_defused(visible(text)), limit)


def plain(text: str, limit: int = 80) -> str:
    """Make text safe for a message: no markup, links or mentions, and at most `limit` characters."""
    return _cut(_escaped(_defused(visible(text))[: limit + 1]), limit)


def cell(text: str) -> str:
    """Make text safe for a CSV file, where a spreadsheet would run a cell that begins like a formula."""
    text = visible(text)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def verbatim(text: str) -> str:
    """Show text as code, in which nothing is a link or a mention, and which can be copied as it is."""
    return "`{}`".format(visible(text).replace("`", "'"))


def _defused(text: str) -> str:
    return text if _WORDS.fullmatch(text) else _LIVE.sub(lambda live: live[0] + _ZERO_WIDTH_SPACE, text)


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda mark: "\\" + mark[0], text)


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip("\\ ") + "…"


def advice(message: str, limit: int = 1500) -> str:
    """Make an error's message safe, since it may quote what was typed. Names of commands keep their formatting."""
    return _COMMAND.sub(r"`\1`", plain(message, limit))


def lines(*parts: object) -> str:
    return "\n".join(str(part) for part in parts if part)


def within(parts: Iterable[str], limit: int, separator: str = "\n") -> str:
    """Join as many whole parts as fit, so that no markup is cut in two."""
    text = ""
    for part in filter(None, parts):
        longer = f"{text}{separator}{part}" if text else part
        if len(longer) <= limit and len(longer.encode(errors="replace")) <= _MOST_BYTES:
            text = longer
    return text


def map_link(place: Place) -> str:
    if place.id.startswith("osm:") and "/-" not in place.id:  # An element with a negative ID was never uploaded.
        return f"[Map](https://www.openstreetmap.org/{place.id.removeprefix('osm:')})"
    return f"[Map]({_MAPS_SEARCH}{_position_query(place)})"


def directions_link(place: Place) -> str:
    """Return a link that has Google Maps find the way from wherever its reader is."""
    return f"[Directions]({_MAPS_DIRECTIONS}{_position_query(place)})"


def _position_query(place: Place) -> str:
    by_name = place.lat is None or (place.address and place.id.startswith("yelp:"))
    return _name_query(place) if by_name else f"{place.lat:.5f},{place.lon:.5f}"


def reviews_link(place: Place) -> str:
    """Return a link to a plain search of Google Maps, which needs no key."""
    return f"[Reviews]({_MAPS_SEARCH}{_name_query(place)})"


def _name_query(place: Place) -> str:
    """Return as much of the name and address as fits, in their own script: a search finds no transliteration."""
    text = visible(f"{place.name} {place.address}").lower().replace("'", "")
    words = re.sub(r"[^\w ]|_", lambda one: " " if unicodedata.category(one[0])[0] in "PS" else one[0], text).split()
    name = " ".join(words)[:70]
    while len(query := quote_plus(name)) > _LONGEST_QUERY:
        name = name[:-1]
    return query


def web_address(address: str, longest: int) -> str:
    """Return a web address as Discord takes it, or nothing if it is none or is too long."""
    address = quote(address, safe=":/?&=#%+,;@!")
    return address if address.lower().startswith(("http://", "https://")) and len(address) <= longest else ""


def web_link(address: str, label: str = "") -> str:
    """Return nothing unless it is a web address of reasonable length. The label is its host by default."""
    address = web_address(quote(address, safe=":/?&=#%"), 299)
    return address and f"[{label or _cut(_escaped(address.split('/')[2]), 60)}]({address})"


def links(place: Place, website_label: str = "") -> list[str]:
    """Return the links to the place's menu, website, reviews and position. One that is not known is empty."""
    menu, website = web_link(place.menu_url, "Menu"), web_link(place.website, website_label)
    return [menu, website, reviews_link(place), map_link(place)]


def without_outside_links(text: str) -> str:
    """Keep only the links to maps and to Discord. One that stands alone is marked, so that its line still reads."""
    text = re.sub(f"{_OUTSIDE_LINK} · ", "", re.sub(f" · {_OUTSIDE_LINK}", "", text))
    return re.sub(_OUTSIDE_LINK, "(link removed)", text)


def mentions(members: Iterable[int]) -> str:
    return " ".join(f"<@{member}>" for member in members)
