"""What the map says about a place having gone, or not being there yet."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime

from dateutil import parser

from storage.sources.osm.elements import Tags

_NOT_THERE_KEYS = ("disused", "abandoned", "demolished", "razed", "removed", "closed", "vacant", "proposed", "planned")
_CLOSED_WORDS = (
    r"closed( down| for (?!breakfast|lunch|dinner|holiday)\w+| until further notice)?"
    r"|out of business|defunct|disused|vacant|shut down"
    r"|not? operational|no longer (open|exists|trading)|(coming|opening|opens) soon|under construction"
    r"|suljettu|lopettanut|lopetettu|stängd|stängt|nedlagd|stengt|nedlagt|lukket"
    r"|geschlossen|gesloten|fermée?|cerrad[oa]|chius[oa]|fechad[oa]|encerrad[oa]|zamknięt[eay]|nieczynn[eay]"
    r"|затворен[ао]?|закрыт[ао]?|не работи|не работает|zatvoren[ao]?|e? ?mbyllur|kapalı|kapandı"
    r"|(已|永久|暫時|暂时)?(歇業|歇业|停業|停业|關閉|关闭|倒閉|倒闭|結束營業|结束营业|暫停營業|暂停营业)|閉店|閉業|폐업"
)
_HOW_LONG = (
    r"(permanently|temporarily|now|currently|pysyvästi|väliaikaisesti|toistaiseksi|permanent|tillfälligt|dauerhaft"
    r"|vorübergehend|définitivement|definitivamente|permanentemente|temporalmente|трајно|привремено)"
)
_SINCE = r"((since|in|as of) )?([a-z]{3,9} (?=\d{4}))?(?=[\d./-]*\d{4})[\d./-]+"
_CLOSED = rf"({_HOW_LONG} )?({_CLOSED_WORDS})( {_HOW_LONG})?(,? {_SINCE})?[.!]*"
# The words must stand apart from the name: "Behind Closed Doors" and "Never Closed" are open.
_CLOSED_NAME = re.compile(
    rf"[(\[（【*]+ ?{_CLOSED} ?[)\]）】*]+|( ?[-–—,:/] ?|(?<=[^\x00-\u2e7f]) ?|^){_CLOSED}$|^{_CLOSED} ?(:| [-–—]) "
    rf"| {_HOW_LONG} ({_CLOSED_WORDS})$|(?-i:(?<=[a-z]) CLOSED$|^CLOSED (?=[A-Z][a-z]))",
    re.IGNORECASE,
)
_CLOSED_NOTE = re.compile(rf"(sign(ed as| says) )?{_CLOSED}($|[,;] (?!.*reopened))", re.IGNORECASE)
_DATE = re.compile(r"[12]\d{3}([-/].{1,25})?|\d\d?\.\d\d?\.[12]\d{3}")


def is_disused(tags: Tags) -> bool:
    """Whether the tags say that nothing is there. `disused:amenity` beside `amenity` only names the last tenant."""
    return (
        any(tags.get(key) == "yes" for key in (*_NOT_THERE_KEYS, "construction"))
        or tags.get("opening_hours", "").strip().lower() in ("closed", "off")
        or tags.get("operational_status") in ("closed", "non_operational")
        or tags.get("shop") == "vacant"
    )


def without_closed_mark(name: str) -> str:
    return _CLOSED_NAME.sub("", name).strip()


def is_marked_closed(names: Iterable[str], notes: Iterable[str] = ()) -> bool:
    """Whether somebody wrote that a place is closed, in one of its names or at the start of a note."""
    return any(map(_CLOSED_NAME.search, names)) or any(_CLOSED_NOTE.match(note.strip()) for note in notes)


def days_in_business(tags: Tags) -> tuple[date | None, date | None]:
    """The first and the last. A year or a month is read so that nobody is sent to a place that may not be there.

    The exception is `start_date`, which is written once a place has opened.
    """
    due, started = _day(tags.get("opening_date", ""), latest=True), _day(tags.get("start_date", ""))
    first, end = max(filter(None, (due, started)), default=None), tags.get("end_date") or tags.get("closing_date", "")
    has_reopened = first and first > (_day(end, latest=True) or first)
    return first, None if has_reopened else _day(end)


def _day(text: str, latest: bool = False) -> date | None:
    """The earliest or the latest day that a date can mean."""
    with suppress(ValueError, OverflowError):
        if _DATE.fullmatch(text := text.strip(" ~")):
            default = datetime(1, 12, 31, tzinfo=UTC) if latest else datetime(1, 1, 1, tzinfo=UTC)
            return parser.parse(text, default=default, dayfirst="." in text[:3]).date()
    return None
