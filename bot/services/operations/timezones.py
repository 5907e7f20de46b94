"""Reading a time zone as people name it."""

import re
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from core.errors import UserError
from core.text import fold

_ABBREVIATIONS = {
    "America/New_York": "est edt et eastern",
    "America/Chicago": "cst cdt ct central",
    "America/Mexico_City": "cst",
    "Asia/Shanghai": "cst",
    "America/Denver": "mst mdt mt mountain",
    "America/Phoenix": "mst",
    "America/Los_Angeles": "pst pdt pt pacific",
    "America/Anchorage": "akst akdt",
    "Pacific/Honolulu": "hst",
    "America/Halifax": "ast",
    "America/Puerto_Rico": "ast",
    "Asia/Riyadh": "ast",
    "Europe/London": "gmt bst greenwich",
    "UTC": "gmt greenwich",
    "Europe/Lisbon": "wet west",
    "Europe/Berlin": "cet cest met",
    "Europe/Athens": "eet eest",
    "Asia/Kolkata": "ist",
    "Europe/Dublin": "ist",
    "Asia/Jerusalem": "ist",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Sydney": "aest aedt",
    "Australia/Brisbane": "aest",
    "Pacific/Auckland": "nzst nzdt",
}
"""What people call each zone. The database's own EST, MST and GMT are fixed offsets, an hour out all summer."""
_FILLER = {"time", "standard", "daylight", "zone"}


@cache
def timezones() -> list[str]:
    """List the zones that admins can choose: those of real places, and UTC."""
    return sorted(filter(re.compile("UTC$|(?!Etc/)[A-Z].*/").match, available_timezones()))


def read_timezone(text: str, local: str | None = None) -> str:
    """Return the zone that the text names. The area's own zone, `local`, wins if it uses that abbreviation."""
    words = " ".join(word for word in fold(text).split() if word not in _FILLER)
    if local and words.isalpha():
        winter_and_summer = (datetime(datetime.now(UTC).year, month, 1, tzinfo=ZoneInfo(local)) for month in (1, 7))
        if words.upper() in map(datetime.tzname, winter_and_summer):
            return local
    named = [zone for zone in timezones() if words in (fold(zone), fold(zone.rpartition("/")[2]))]
    zones = [zone for zone, names in _ABBREVIATIONS.items() if words in names.split()] or named[:1]
    if not zones:
        raise UserError(f"I don't know the time zone “{text}”. Choose one from the list, such as Europe/Helsinki.")
    if len(zones) > 1:
        raise UserError(f"Which do you mean by “{text}”: {' or '.join(zones)}? Run the command again with that name.")
    return zones[0]
