"""How the last visit to each of an area's websites went. Losing this file costs only the visits."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

import msgspec

from storage.files import make_private_file


class Visit(msgspec.Struct, frozen=True, omit_defaults=True):
    """The last search of one website for its menu."""

    addresses: list[str]
    """Where it began."""
    due: datetime
    pages: dict[str, dict[str, str]] = {}
    """Those of the last search that found a menu, each with the headers that make a request for it conditional."""
    failures: int = 0
    """In a row."""


def load_visits(path: Path) -> dict[str, Visit]:
    """Return the visits by site. A damaged file is deleted."""
    try:
        with _opened(path) as database:
            rows = database.execute("SELECT site, details FROM visits")
            return {site: msgspec.json.decode(details, type=Visit) for site, details in rows}
    except sqlite3.OperationalError:
        raise
    except (sqlite3.DatabaseError, msgspec.DecodeError):
        path.unlink()
        return {}


def save_visit(path: Path, site: str, visit: Visit) -> None:
    with _opened(path) as database, database:
        database.execute("REPLACE INTO visits VALUES (?, ?)", (site, msgspec.json.encode(visit).decode()))


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    make_private_file(path)
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS visits (site TEXT PRIMARY KEY, details TEXT NOT NULL)")
        yield database
