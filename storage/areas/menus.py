"""An area's published menus: one SQLite file beside its catalogue, which imports and training leave alone."""

import sqlite3
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from core.errors import UserError
from core.menus.book import StoredMenu
from core.menus.published import PublishedMenu
from storage.files import file_identity, make_private_file
from storage.menu_encoding import decode_menu, decode_summary, encode_menu

FORMAT_VERSION = 1
_HEADER_BYTES = 100
# Each write gives a place a new, higher `change`, so a reader can ask for what is new. A removal leaves a row too.
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS menus (id INTEGER PRIMARY KEY, summary TEXT NOT NULL, items BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS places (
        change INTEGER PRIMARY KEY AUTOINCREMENT,
        place TEXT NOT NULL UNIQUE,
        menu INTEGER REFERENCES menus
    );
    CREATE INDEX IF NOT EXISTS places_by_menu ON places (menu);
    CREATE TABLE IF NOT EXISTS file AS SELECT random() AS id;
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""


class ChangeCursor(NamedTuple):
    """How far a reader has got, and in which file: one that was deleted and made again starts afresh."""

    file: int | None = None
    change: int = 0


def save_menu(path: Path, places: Collection[str], menu: PublishedMenu | None) -> None:
    """Give the places one menu to share, in place of any that they had. None removes theirs."""
    encoded = menu and encode_menu(menu)
    make_private_file(path)
    with _opened(path) as (database, is_new):
        if is_new:
            database.executescript(_SCHEMA)
        with database:
            number = encoded and database.execute("INSERT INTO menus VALUES (NULL, ?, ?)", encoded).lastrowid
            database.executemany("REPLACE INTO places VALUES (NULL, ?, ?)", [(place, number) for place in places])
            database.execute("DELETE FROM menus WHERE NOT EXISTS (SELECT 1 FROM places WHERE menu = id)")


def file_stamp(path: Path) -> object:
    """Something that changes with the menus. A file's time is too coarse, but SQLite counts writes in its header."""
    with suppress(OSError), path.open("rb", buffering=0) as file:
        return file_identity(path), file.read(_HEADER_BYTES)
    return None


def menus_since(path: Path, seen: ChangeCursor) -> tuple[dict[str, StoredMenu | None], ChangeCursor]:
    """Return the menus that have changed, by place ID and the oldest change first, and the cursor after them."""
    if not path.exists():
        return {}, ChangeCursor()
    with _opened(path) as (database, is_new):
        if is_new:
            return {}, ChangeCursor()
        [(file,)] = database.execute("SELECT id FROM file")
        last = seen.change if file == seen.file else 0
        query = "SELECT change, place, summary FROM places LEFT JOIN menus ON id = menu WHERE change > ? ORDER BY 1"
        menus, shared, summary = {}, None, None
        for change, place, text in database.execute(query, (last,)):
            if text and text != shared:  # A chain's branches are saved together, and share one summary in memory.
                shared, summary = text, decode_summary(text)
            menus[place] = StoredMenu(summary, partial(load_menu, path, place)) if text and summary else None
            last = change
        return menus, ChangeCursor(file, last)


def load_menu(path: Path, place: str) -> PublishedMenu | None:
    with _opened(path) as (database, _):
        row = database.execute("SELECT items FROM places JOIN menus ON id = menu WHERE place = ?", (place,)).fetchone()
        return decode_menu(row[0]) if row else None


@contextmanager
def _opened(path: Path) -> Iterator[tuple[sqlite3.Connection, bool]]:
    """Yield a connection, and whether the file is still empty."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as database:
            [(version,)] = database.execute("PRAGMA user_version")
            if version > FORMAT_VERSION:
                raise UserError(f"{path} was written by a newer Fairfork and is untouched. Upgrade to use its menus.")
            yield database, version == 0
    except sqlite3.OperationalError as error:
        raise UserError(f"{path} could not be used ({error}). Check the disk's space and permissions.") from None
    except (sqlite3.DatabaseError, msgspec.DecodeError, zlib.error) as error:
        raise UserError(f"{path} is damaged ({error}). Delete it, then fetch or import the menus again.") from None
