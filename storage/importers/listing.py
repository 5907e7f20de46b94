"""What reading a list of places gives, and the cleaning that every list needs."""

import re
from dataclasses import dataclass, field

from core.places import Place

_WEBSITE = re.compile(r"(https?://)?[\w-]+(\.[\w-]+)+(:\d+)?([/?#][^\s<>]*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Listing:
    places: list[Place]
    skipped: dict[str, int]
    """Counts by reason, the commonest first."""
    warnings: list[str] = field(default_factory=list)
    """Details that were left unknown, each with its row."""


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
