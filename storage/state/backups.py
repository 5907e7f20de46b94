"""Whole copies of the state database, safe to take and to put back while the bot runs."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from storage.files import make_private_folder, read_only, replacing

KEPT_FOR = timedelta(days=30)
BUSY_SECONDS = 30


def new_backup_path(state: Path, reason: str, stamp: str = "") -> Path:
    return state.parent / "backups" / f"{stamp or f'{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}'}-{reason}.sqlite"


def list_backups(state: Path) -> list[Path]:
    return sorted(state.parent.glob("backups/*.sqlite"))


def reading(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(read_only(path), uri=True, timeout=BUSY_SECONDS))


def check_whole(database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
        raise sqlite3.DatabaseError("database disk image is malformed")


def copy_database(source: Path, target: Path) -> None:
    """Replace the target's content in one transaction, which its open connections then see."""
    with reading(source) as reader, closing(sqlite3.connect(target, timeout=BUSY_SECONDS)) as writer:
        reader.backup(writer)


def write_backup(source: Path, target: Path) -> None:
    """Copy the database unless it is damaged, since bad copies would in time replace every good backup."""
    with replacing(target) as draft:
        copy_database(source, draft)
        with closing(sqlite3.connect(draft)) as backup:
            backup.execute("PRAGMA journal_mode = DELETE")
            check_whole(backup)
    target.with_name(f".{target.name}.lock").unlink(missing_ok=True)


def scratch_folder(state: Path) -> TemporaryDirectory[str]:
    """A folder for a working copy of the state. It is among the backups, so it expires if a kill leaves it."""
    make_private_folder(backups := state.parent / "backups")
    return TemporaryDirectory(prefix=".", suffix=".sqlite.scratch", dir=backups)


def expire_backups(state: Path, now: datetime) -> None:
    for path in state.parent.glob("backups/*.sqlite*"):
        if path.stat().st_mtime < (now - KEPT_FOR).timestamp():
            remove = shutil.rmtree if path.is_dir() else Path.unlink
            remove(path)
