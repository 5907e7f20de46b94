"""What a pasted link says about a place. Links are only parsed, never fetched."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate
from urllib.parse import parse_qsl, unquote, unquote_plus, urlsplit

from core.geo import Point, parse_point
from core.text import visible, words_of

LONGEST_LINK = 2000

_LINK = re.compile(
    r"(?i:\b[a-z]{2,15}://|\bwww\.|\bgeo:(?=[-\d]))[^\s<>\]]+"
    # Without a scheme, "Mr.Wong" is a name and "wong.com" is a link.
    r"|(?<![\w@.-])(?:[\w-]{1,63}\.){1,5}"
    r"(?:\w{2,12}(?=/\S)|[a-z]{2,12}|(?i:com|org|net|co\.[a-z]{2}))(?:[/?#][^\s<>]*|(?![\w@-]))"
)
_COUNTRY = r"(com?\.)?[a-z]{2,3}"
_GOOGLE = re.compile(rf"(maps\.|consent\.)?google\.{_COUNTRY}")
_YELP = re.compile(rf"([a-z]{{1,2}}\.)?yelp\.{_COUNTRY}")
_TO_ANY_SITE = r"yelp\.to|bit\.ly|tinyurl\.com|t\.co"
_SHORT = re.compile(
    r"(maps\.app\.goo\.gl|goo\.gl|g\.co|g\.page|share\.google|google\.[a-z.]+/share\.google|maps\.apple|maps\.apple\.com/p"
    rf"|(osm|openstreetmap)\.org/go|{_TO_ANY_SITE})/"
)
_PIN = re.compile(r"!3d(-?[\d.]+)!4d(-?[\d.]+)")
_NO_NAME = re.compile(
    r"dropped pin|marked location|my location|(place_id|loc):.*|data=.*|@.*|\d+°.*|[2-9CFGHJMPQRVWX]{4,8}\+\w{2,3}\b.*",
    re.IGNORECASE,
)
_INDEX_PAGE = re.compile(r"(index|default|home)(\.\w+)?")


class LinkKind(Enum):
    """What a link leads to."""

    PLACE = auto()
    """One place on a map."""
    SEARCH = auto()
    """A search or a route, whose words need not be any place's name."""
    YELP = auto()
    """A Yelp page, whose address runs the name and the town together."""
    WEBSITE = auto()
    SHORT = auto()
    """A redirect, which says nothing until it is followed."""


@dataclass(frozen=True)
class PlaceLink:
    """Whatever a link's own text tells of a place."""

    kind: LinkKind
    name: str = ""
    address: str = ""
    position: Point | None = None
    view: Point | None = None
    """The middle of the screen, which only tells the part of town."""
    place_id: str = ""
    site: tuple[str, ...] = ()
    """A website's host, then the parts of its path."""


def find_links(text: str) -> list[str]:
    """Return the links in a message, less the punctuation or Markdown around them."""
    return list(dict.fromkeys(_trimmed(link) for link in _LINK.findall(text)))


def without_links(text: str) -> str:
    return _LINK.sub("\n", text)


def with_scheme(link: str) -> str:
    """People often leave out the `https://`."""
    return link if re.match(r"\s*\w+://", link) else f"https://{link.strip()}"


def read_link(url: str) -> PlaceLink:
    host, path, query = _split(url)
    if _SHORT.match("/".join([host, *path, ""])) and any(path):
        return PlaceLink(LinkKind.SHORT)
    asked = next((query[key] for key in ("name", "query", "q", "destination", "daddr") if key in query), "")
    if _GOOGLE.fullmatch(host):
        return _google(path, query, asked)
    if host in ("maps.apple.com", "waze.com", "ul.waze.com", "bing.com"):
        position = parse_point(query.get("coordinate") or query.get("ll", ""))
        view = parse_point(query.get("center") or query.get("sll", ""))
        kind = LinkKind.PLACE if position or path[:1] == ["place"] else LinkKind.SEARCH
        return _named(kind, asked, position, view, query.get("address", ""))
    if host in ("openstreetmap.org", "osm.org"):
        if len(path) > 1 and path[0] in ("node", "way", "relation"):
            return PlaceLink(LinkKind.PLACE, place_id=f"osm:{path[0]}/{path[1]}")
        marker = parse_point(f"{query.get('mlat')},{query.get('mlon')}")
        return _named(LinkKind.SEARCH, asked, marker, None)
    if _YELP.fullmatch(host):
        if len(path) < 2 or path[0] not in ("biz", "biz_photos", "menu", "map"):
            return PlaceLink(LinkKind.SEARCH)
        # A number at the end tells namesakes in one town apart. A business's ID may stand for the slug.
        words = words_of(re.sub(r"-\d+$", "", unquote(path[1])))
        return PlaceLink(LinkKind.YELP, " ".join(words), place_id=f"yelp:{path[1]}")
    return PlaceLink(LinkKind.WEBSITE, site=site_of(url))


def is_map_link(url: str) -> bool:
    """Whether the link leads to a map, and so is no place's own website."""
    kind = read_link(url).kind
    return kind in (LinkKind.PLACE, LinkKind.SEARCH) or (kind is LinkKind.SHORT and not re.search(_TO_ANY_SITE, url))


def site_of(url: str) -> tuple[str, ...]:
    """Return the host and the parts of the path, written alike for all spellings of one page."""
    host, path, query = _split(url)
    parts = [unquote(part).lower() for part in [*path, query.get("id", "")]]  # As in Facebook's profile.php?id=.
    return (host, *(part for part in parts if part and not _INDEX_PAGE.fullmatch(part))) if host else ()


def _trimmed(link: str) -> str:
    """A name in a link may have brackets of its own, so the link ends at the first that closes none."""
    depths = accumulate((character == "(") - (character == ")") for character in link)
    end = next((at for at, depth in enumerate(depths) if depth < 0), None)
    return link[:end].rstrip(".,;:!?'\"*|`")


def _split(url: str) -> tuple[str, list[str], dict[str, str]]:
    """Return the host, the parts of the path and the query; all are empty if the text is no web address."""
    try:
        parts = urlsplit(with_scheme(url[:LONGEST_LINK]))
    except ValueError:
        return "", [], {}
    return (parts.hostname or "").removeprefix("www."), parts.path.split("/")[1:], dict(parse_qsl(parts.query))


def _google(path: list[str], query: dict[str, str], asked: str) -> PlaceLink:
    if path[:1] in (["url"], ["m"], ["ml"]):  # A redirect, or the page that asks about cookies.
        return read_link(query.get("continue") or query.get("url") or query.get("q", ""))
    pins = _PIN.findall(unquote("/".join([*path, query.get("data", "")])))
    # Earlier pins are of places that were looked at before.
    position = parse_point(",".join(pins[-1])) if pins else None
    views = [",".join(part[1:].split(",")[:2]) for part in path if part.startswith("@")]
    view = parse_point(views[0] if views else query.get("ll") or query.get("sll", ""))
    words = [unquote_plus(part) for part in path if not part.startswith(("@", "data=", "am="))]
    match words:
        case ["maps", "place", name, *_] | ["maps", "preview", "place", name, *_] if name:
            return _named(LinkKind.PLACE, name, position, view)
        case ["maps", "search", name, *_] if name:
            return _named(LinkKind.SEARCH, name, None, view)
        case ["maps", "dir", _, *stops] if any(stops):
            return _named(LinkKind.SEARCH, [*filter(None, stops)][-1], None, view)
    is_one_place = query.keys() & {"ftid", "cid", "kgmid", "query_place_id", "destination_place_id"}
    return _named(LinkKind.PLACE if is_one_place else LinkKind.SEARCH, asked, position, view)


def _named(kind: LinkKind, text: str, position: Point | None, view: Point | None, address: str = "") -> PlaceLink:
    """Read a map's label, which may be a name, a name and an address, or only a position."""
    text = visible(text)
    if (point := parse_point(text)) or _NO_NAME.fullmatch(text) or "://" in text:
        text, position = "", position or point
    name, _, rest = text.partition(", ")
    return PlaceLink(kind, name, visible(address) or rest, position, view)
