"""What reading a list of places gives, and the cleaning that every list needs."""

import re
import unicodedata
from dataclasses import dataclass, field

from core.places.place import Place
from core.text import fold

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")
_WEBSITE = re.compile(r"(https?://)?[\w-]+(\.[\w-]+)+(:\d+)?([/?#][^\s<>]*)?", re.IGNORECASE)


@dataclass(frozen=True)
class ColumnUse:
    used: dict[str, str]
    """The field that each heading was read as."""
    ignored: list[str]
    unread_sheets: list[str]
    first_name: str = ""
    """Only of a plain list, whose first line may be a heading in another language."""

    def sentences(self) -> list[str]:
        used = [one if fold(one) == fold(read) else f"{one} (as {read})" for one, read in self.used.items()]
        if self.first_name:
            said = [
                "I know none of the headings, if it has any, so each line was read as a name.",
                f'If "{self.first_name}" is a heading, try again with it as the columns option.',
            ]
        else:
            said = [f"Columns used: {', '.join(used)}.", f"Columns ignored: {_some(self.ignored) or 'none'}."]
        return said + [f"Sheets not read: {_some(self.unread_sheets)}."] * bool(self.unread_sheets)


def _some(names: list[str], most: int = 20) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


@dataclass(frozen=True)
class Listing:
    places: list[Place]
    skipped: dict[str, int]
    """Counts by reason, the commonest first."""
    warnings: list[str] = field(default_factory=list)
    """Details that were left unknown, each with its row."""
    columns: ColumnUse | None = field(default=None, compare=False)


def one_line(text: str) -> str:
    """Without line breaks, doubled spaces or the control characters that a terminal would obey."""
    return " ".join(_CONTROLS.sub(" ", unicodedata.normalize("NFC", text)).split())


def read_website(text: str) -> str:
    """An http or https address that is safe to link to, or nothing."""
    text = text.strip()
    if len(text) > 500 or not (match := _WEBSITE.fullmatch(text)):
        return ""
    scheme = match[1] or ""
    return (scheme.lower() or "https://") + text.removeprefix(scheme)
