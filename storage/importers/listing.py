"""What reading a list of places gives, and the cleaning that every list needs."""

import re
from dataclasses import dataclass, field

from core.places import Place
from core.text import fold

_WEBSITE = re.compile(r"(https?://)?[\w-]+(\.[\w-]+)+(:\d+)?([/?#][^\s<>]*)?", re.IGNORECASE)


@dataclass(frozen=True)
class ColumnUse:
    used: dict[str, str]
    """The field that each heading was read as. The heading of a plain list is empty."""
    ignored: list[str]
    unread_sheets: list[str]

    def sentences(self) -> list[str]:
        used = [one if fold(one) == fold(read) else f"{one} (as {read})" for one, read in self.used.items()]
        if "" in self.used:
            said = ["There are no headings that I know, so each line was read as a name."]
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
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def read_website(text: str) -> str:
    """An http or https address that is safe to link to, or nothing."""
    text = text.strip()
    if len(text) > 500 or not (match := _WEBSITE.fullmatch(text)):
        return ""
    scheme = match[1] or ""
    return (scheme.lower() or "https://") + text.removeprefix(scheme)
