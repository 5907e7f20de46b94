"""Connections, transactions and migrations."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import aiosqlite
import msgspec

from core.errors import UserError
from storage.files import make_private_file
from storage.state.snapshots import new_snapshot_path, write_snapshot

MIGRATIONS = [
    script.read_text(encoding="utf-8")
    for script in sorted((files("storage.state") / "migrations").iterdir(), key=lambda script: script.name)
]
# FULL makes an acknowledged write survive a power cut; secure_delete overwrites what a member asks to have forgotten.
_PRAGMAS = "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"


class Session:
    """One connection. A write is only ever made through the session that `Database.transaction` yields."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self.connection = connection

    async def run(self, sql: str, *values: Any) -> list[Any]:
        return list(await self.connection.execute_fetchall(sql, values))

    async def run_many(self, sql: str, rows: Iterable[Iterable[Any]]) -> None:
        await self.connection.executemany(sql, rows)


class Database(Session):
    """Reads see what is committed. Tasks on one connection would share a transaction, so writers take turns."""

    def __init__(self, reader: aiosqlite.Connection, writer: aiosqlite.Connection) -> None:
        super().__init__(reader)
        self._writer = Session(writer)
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Session]:
        async with self._turn:
            try:
                await self._writer.run("BEGIN IMMEDIATE")
                yield self._writer
                await self._writer.connection.commit()
            except BaseException:
                await self._writer.connection.rollback()
                raise

    async def scrub(self) -> None:
        """Empty the write-ahead log, which would otherwise keep deleted rows for a while."""
        async with self._turn:
            await self._writer.run("PRAGMA wal_checkpoint(TRUNCATE)")


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    make_private_file(path)
    async with AsyncExitStack() as connections:
        reader, writer = [
            await connections.enter_async_context(aiosqlite.connect(path, isolation_level=None, timeout=30))
            for _ in range(2)
        ]
        await _migrate(Session(writer), path)
        await reader.executescript("PRAGMA query_only = ON")
        yield Database(reader, writer)


async def _migrate(session: Session, path: Path) -> None:
    try:
        [(version,)] = await session.run("PRAGMA user_version")
    except sqlite3.DatabaseError as error:
        raise UserError(f"{path} cannot be read ({error}). Bring back a backup with `fairfork restore`.") from None
    if version > len(MIGRATIONS):
        raise UserError(f"{path} was written by a newer Fairfork and is untouched. Upgrade Fairfork to open it.")
    await session.connection.executescript(f"PRAGMA journal_mode = WAL; {_PRAGMAS}")
    for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
        if version:
            await asyncio.to_thread(write_snapshot, path, new_snapshot_path(path, f"before-migration-{number}"))
        await session.connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT;")


def to_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
