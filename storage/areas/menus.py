"""An area's menus and its visits to websites: one SQLite file, which imports and training leave alone."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from functools import cache
from pathlib import Path

import msgspec

from core.errors import UserError
from core.menus.book import StoredMenu
from core.menus.published import PublishedMenu
from core.places.place import Fact, Source
from storage.files import file_identity, make_private_file
from storage.menu_encoding import encode_menu, stored_menu

FORMAT_VERSION = 3
_HEADER_BYTES = 100
# This makes a new file, or upgrades one of an earlier format, which had `places` for `records`.
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS menus (id INTEGER PRIMARY KEY, summary TEXT NOT NULL, items BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS records (
        place TEXT NOT NULL UNIQUE,
        version INTEGER NOT NULL,
        menu INTEGER REFERENCES menus,
        visit TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS records_by_menu ON records (menu);
    CREATE TABLE IF NOT EXISTS places (change, place, menu);
    INSERT INTO records SELECT place, random(), menu, 'null' FROM places ORDER BY change;
    DROP TABLE places;
    DROP TABLE IF EXISTS file;
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""
_SAVE = """
    REPLACE INTO records SELECT ?1, random(),
        iif(?3 != 'null' AND json_extract(summary, '$.source.provider') = 'operator', menu, coalesce(?2, menu)),
        coalesce(nullif(?3, 'null'), visit, 'null')
    FROM (SELECT 1) LEFT JOIN records ON place = ?1 LEFT JOIN menus ON id = menu
"""


class Visit(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """The last search of a place's website."""

    addresses: tuple[str, ...]
    """Where it began."""
    due: datetime
    pages: dict[str, dict[str, str]] = {}
    """Those of the last search that found a menu, each with the headers that make a request for it conditional."""
    failures: int = 0
    """In a row."""
    facts: dict[str, str | bool] = {}
    """What the site says, by the names of a place's fields."""
    read: date | None = None
    reader: int = 0
    """The `READER` that read its pages."""

    def as_facts(self) -> list[Fact]:
        return [Fact(topic, value, Source.WEBSITE, self.read) for topic, value in self.facts.items()]


class Record(msgspec.Struct, frozen=True, gc=False):
    """What the file holds of one place."""

    version: int = 0
    """It changes with every write."""
    menu: StoredMenu | None = None
    visit: Visit | None = None


def save_menu(path: Path, places: Collection[str], menu: PublishedMenu | None, visit: Visit | None = None) -> None:
    """Give the places a menu to share, a visit, or both. What a visit found never replaces an imported menu."""
    encoded, visited = menu and encode_menu(menu), msgspec.json.encode(visit).decode()
    make_private_file(path)
    with _opened(path) as database, database:
        number = encoded and database.execute("INSERT INTO menus VALUES (NULL, ?, ?)", encoded).lastrowid
        database.executemany(_SAVE, [(place, number, visited) for place in places])
        database.execute("DELETE FROM menus WHERE NOT EXISTS (SELECT 1 FROM records WHERE menu = id)")


def load_records(path: Path, known: Mapping[str, Record] = {}) -> dict[str, Record]:
    """Return the records by place ID, the oldest write first. Only those that differ from the `known` ones are read."""
    if not path.exists():
        return {}
    records, decode = {}, cache(stored_menu)  # A chain's branches share one menu.
    with _opened(path) as database:
        for place, version in database.execute("SELECT place, version FROM records ORDER BY rowid"):
            if place in known and known[place].version == version:
                records[place] = known[place]
                continue
            query = "SELECT summary, items, visit FROM records LEFT JOIN menus ON id = menu WHERE place = ?"
            [(summary, items, visit)] = database.execute(query, (place,))
            menu = summary and decode(summary, items)
            records[place] = Record(version, menu, msgspec.json.decode(visit, type=Visit | None))
    return records


def file_stamp(path: Path) -> object:
    """Something that changes with the records. A file's time is too coarse, but SQLite counts writes in its header."""
    with suppress(OSError), path.open("rb", buffering=0) as file:
        return file_identity(path), file.read(_HEADER_BYTES)
    return None


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as database:
            [(version,)] = database.execute("PRAGMA user_version")
            if version > FORMAT_VERSION:
                raise UserError(f"{path} was written by a newer Fairfork and is untouched. Upgrade to use its menus.")
            if version < FORMAT_VERSION:
                database.executescript(_SCHEMA)
            yield database
    except sqlite3.OperationalError as error:
        raise UserError(f"{path} could not be used ({error}). Check the disk's space and permissions.") from None
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise UserError(f"{path} is damaged ({error}). Delete it, then fetch or import the menus again.") from None
