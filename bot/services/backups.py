"""The operator's backups. Both directions are safe beside a running bot."""

import asyncio
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from core.errors import UserError
from storage.files import DataFolder, make_private_file, make_private_folder
from storage.state.database import open_database
from storage.state.personal import erase, forgotten
from storage.state.snapshots import copy_database, new_snapshot_path, write_snapshot


def back_up(folder: DataFolder, target: Path | None, reason: str = "manual") -> Path:
    if not folder.state.exists():
        raise UserError(f"There is nothing to back up in {folder.root} yet: the bot has not run.")
    target = target or new_snapshot_path(folder.state, reason)
    if target.exists():
        raise UserError(f"{target} already exists. Name a new file.")
    try:
        write_snapshot(folder.state, target)
    except (OSError, sqlite3.Error) as error:
        raise UserError(f"Could not back up to {target} ({error}).") from None
    return target


def restore(folder: DataFolder, source: Path) -> Path | None:
    """Return where the replaced state was put. Whoever asked to be forgotten since the backup stays forgotten."""
    make_private_folder(folder.root)
    with TemporaryDirectory(dir=folder.root) as scratch:
        draft = Path(scratch) / source.name
        _copy_if_sound(source, draft)
        readable = _is_sound(folder.state)
        asyncio.run(_bring_up_to_date(draft, folder.state if readable else None))
        replaced = back_up(folder, None, "before-restore") if readable else _set_aside(folder)
        make_private_file(folder.state)
        copy_database(draft, folder.state)
    return replaced


def _copy_if_sound(source: Path, draft: Path) -> None:
    if not _is_sound(source):
        raise UserError(f"{source} is not a whole Fairfork backup, so nothing was changed.")
    copy_database(source, draft)


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=30)) as database:
            database.execute("SELECT count(*) FROM opt_outs")
            return database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError:
        return False


async def _bring_up_to_date(draft: Path, live: Path | None) -> None:
    async with open_database(draft) as restored:
        if live:
            async with open_database(live) as current, restored.transaction() as writing:
                for member, at in await forgotten(current) - await forgotten(restored):
                    await erase(writing, member, datetime.fromtimestamp(at, UTC))


def _set_aside(folder: DataFolder) -> Path | None:
    if not folder.state.exists():
        return None
    aside = new_snapshot_path(folder.state, "damaged")
    make_private_folder(aside.parent)
    for suffix in ("-wal", "-shm", ""):
        if (part := Path(f"{folder.state}{suffix}")).exists():
            part.replace(f"{aside}{suffix}")
    return aside
