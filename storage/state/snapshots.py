"""Whole copies of the state database, safe to take and to put back while the bot runs."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from storage.files import replacing

KEPT_FOR = timedelta(days=30)


def new_snapshot_path(state: Path, reason: str, stamp: str = "") -> Path:
    return state.parent / "backups" / f"{stamp or f'{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}'}-{reason}.sqlite"


def copy_database(source: Path, target: Path) -> None:
    """Replace the target's content in one transaction, which its open connections then see."""
    with (
        closing(sqlite3.connect(f"{source.absolute().as_uri()}?mode=ro", uri=True, timeout=30)) as reader,
        closing(sqlite3.connect(target, timeout=30)) as writer,
    ):
        reader.backup(writer)


def write_snapshot(source: Path, target: Path) -> None:
    with replacing(target) as draft:
        copy_database(source, draft)
        with closing(sqlite3.connect(draft)) as snapshot:
            snapshot.execute("PRAGMA journal_mode = DELETE")
    target.with_name(f".{target.name}.lock").unlink(missing_ok=True)


def expire_snapshots(state: Path, now: datetime) -> None:
    for path in state.parent.glob("backups/*.sqlite*"):
        if path.stat().st_mtime < (now - KEPT_FOR).timestamp():
            path.unlink()
