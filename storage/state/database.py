"""Connections, transactions and migrations."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite
import msgspec

from core.errors import UserError
from storage.files import make_private_file
from storage.state.backups import BUSY_SECONDS, check_whole, new_backup_path, write_backup

T = TypeVar("T")

MIGRATIONS = [
    script.read_text(encoding="utf-8")
    for script in sorted((files("storage.state") / "migrations").iterdir(), key=lambda script: script.name)
]
# FULL makes an acknowledged write survive a power cut; secure_delete overwrites what a member asks to have forgotten.
_PRAGMAS = "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"

sqlite3.register_adapter(datetime, datetime.timestamp)


class Session:
    """One connection. A write is only ever made through the session that `Database.transaction` yields."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self.connection = connection

    async def run(self, sql: str, *values: Any) -> list[Any]:
        return list(await self.connection.execute_fetchall(sql, values))

    async def column(self, sql: str, *values: Any) -> list[Any]:
        return [value for (value,) in await self.run(sql, *values)]

    async def decoded(self, kind: type[T], sql: str, *values: Any) -> list[T]:
        """Return a column of JSON as values of this type. SQLite has only 0 and 1 for a bool."""
        return [msgspec.json.decode(text, type=kind, strict=False) for (text,) in await self.run(sql, *values)]

    async def json(self, kind: Any, sql: str, *values: Any) -> Any:
        """Return the first row's JSON as this type, or None if there is no row."""
        return next(iter(await self.decoded(kind, sql, *values)), None)

    async def write(self, sql: str, *values: Any) -> None:
        await self.run_many(sql, [values])

    async def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        if rows := list(rows):  # Each call waits for the database's thread.
            await self.connection.executemany(sql, rows)


class Database(Session):
    """Reads see what is committed. Tasks on one connection would share a transaction, so writers take turns."""

    def __init__(self, reader: aiosqlite.Connection, writer: aiosqlite.Connection) -> None:
        super().__init__(reader)
        self._writer = writer
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Session]:
        async with self._turn:
            try:
                await self._writer.execute_fetchall("BEGIN IMMEDIATE")
                yield Session(self._writer)
                await self._writer.commit()
            except BaseException:
                await self._writer.rollback()
                raise

    async def scrub(self) -> None:
        """Empty the write-ahead log, which would otherwise keep deleted rows for a while."""
        async with self._turn:
            await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    check_sqlite()
    make_private_file(path)
    await asyncio.to_thread(_migrate, path)
    connect = partial(aiosqlite.connect, path, isolation_level=None, timeout=BUSY_SECONDS)
    async with connect() as reader, connect() as writer:
        await writer.executescript(_PRAGMAS)
        await reader.executescript("PRAGMA query_only = ON")
        yield Database(reader, writer)


def check_sqlite() -> None:
    """Refuse an SQLite older than 3.35, which brought `RETURNING`."""
    if sqlite3.sqlite_version_info < (3, 35):
        raise UserError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Fairfork needs 3.35 or later. "
            "Install Fairfork with a Python from uv or conda-forge, which bring their own, or use the Docker image."
        )


def stored_version(path: Path) -> int:
    """How many migrations the file has had. One that is damaged, or too new for this release, is refused."""
    with _explained(path), closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as database:
        [(version,)] = database.execute("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise UserError(f"{path} was written by a newer Fairfork and is untouched. Upgrade Fairfork to open it.")
        check_whole(database)
        return version


def _migrate(path: Path) -> None:
    """Upgrade in one transaction. Foreign keys stay off, or rebuilding a table would delete the rows that use it."""
    version, latest = stored_version(path), len(MIGRATIONS)
    with _explained(path), closing(sqlite3.connect(path, isolation_level=None, timeout=BUSY_SECONDS)) as database:
        if 0 < version < latest:
            # One name a day, so that a service that keeps failing here does not fill the disk.
            write_backup(path, new_backup_path(path, f"before-version-{latest}", f"{datetime.now(UTC):%Y-%m-%d}"))
        database.execute("PRAGMA journal_mode = WAL")
        if version < latest:
            # A dropped table would stay legible in the file's free pages, out of reach of /me forget.
            database.execute("PRAGMA secure_delete = ON")
            scripts = "\n;".join(MIGRATIONS[version:])
            database.executescript(f"BEGIN IMMEDIATE; {scripts}\n; PRAGMA user_version = {latest}; COMMIT;")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, sqlite3.IntegrityError) as error:
        advice = "Check the disk's space and permissions, or go back to the last release."
        raise UserError(f"{path} could not be opened or upgraded ({error}), and is as it was. {advice}") from None
    except sqlite3.DatabaseError as error:
        advice = f"Run `fairfork restore` on the newest file in {path.with_name('backups')}."
        raise UserError(f"{path} is damaged ({error}). {advice}") from None


def to_json(value: Any) -> str:
    """Return the value as JSON, in which any collection is a list."""
    return msgspec.json.encode(value, enc_hook=list).decode()
