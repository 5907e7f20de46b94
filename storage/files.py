"""Where things live in the data folder, and how a file there is replaced."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import UserError

_AREA_NAME = re.compile(r"\w[\w-]{0,47}")


def area_name(text: str) -> str:
    """The name as it is stored, so that "Santa Barbara" and "santa-barbara" are one area."""
    name = "-".join(text.lower().split())
    if not _AREA_NAME.fullmatch(name):
        raise UserError("An area's name has up to 48 letters, digits, spaces, dashes or underscores.")
    return name


@dataclass(frozen=True)
class DataFolder:
    """The paths of everything that an installation stores."""

    root: Path

    @property
    def state(self) -> Path:
        return self.root / "state.sqlite"

    @property
    def token(self) -> Path:
        """The Discord token that `fairfork run` asked for."""
        return self.root / "discord-token"

    @property
    def run(self) -> Path:
        """The path that the running bot locks."""
        return self.root / "run"

    @property
    def extracts(self) -> Path:
        """The folder for a regional map that is being downloaded."""
        return self.root / "extracts"

    def catalogue(self, area: str) -> Path:
        return self._area_file(area, "catalogue.sqlite")

    def model(self, area: str) -> Path:
        return self._area_file(area, "model.npz")

    def menus(self, area: str) -> Path:
        return self._area_file(area, "menus.sqlite")

    def without_root(self, message: str) -> str:
        """The message with this folder's path removed, so that it can be shown in Discord."""
        return message.replace(f"{self.root}{os.sep}", "")

    def areas(self) -> list[str]:
        return sorted(path.parent.name for path in self.root.glob("areas/*/catalogue.sqlite"))

    def _area_file(self, area: str, name: str) -> Path:
        return self.root.joinpath("areas", area_name(area), name)


def installation_id(folder: DataFolder) -> str:
    """A random name, made at first use, by which the map services can tell this copy from others."""
    path = folder.root / "installation-id"
    make_private_file(path)
    if not re.fullmatch(rb"[0-9a-f]{12}", path.read_bytes()):
        path.write_text(os.urandom(6).hex(), encoding="ascii")
    return path.read_text(encoding="ascii")


def make_private_folder(folder: Path) -> None:
    # mkdir(parents=True) applies its mode to the last folder only.
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def make_private_file(path: Path) -> None:
    make_private_folder(path.parent)
    # Closing any handle on a file drops this process's SQLite locks on it, so one that exists is left alone.
    if not path.exists():
        path.touch(mode=0o600)


@contextmanager
def exclusively(path: Path, busy: str) -> Iterator[None]:
    """Keep other processes away from `path`. The system frees the lock if this one dies."""
    make_private_folder(path.parent)
    try:
        lock = FileLock(path.with_name(f".{path.name}.lock"), mode=0o600).acquire(blocking=False)
    except Timeout:
        raise UserError(busy) from None
    with lock:
        yield


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty private draft that takes the place of `path`, durably, only if the block succeeds."""
    draft = path.with_name(f".{path.name}.draft")
    with exclusively(path, f"Another process is writing {path}. Try again when it has finished."):
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        try:
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(path)
            # A rename survives a power cut only once its folder is flushed, which not every system allows.
            with suppress(OSError), ExitStack() as opened:
                opened.callback(os.close, handle := os.open(path.parent, os.O_RDONLY))
                os.fsync(handle)
        finally:
            draft.unlink(missing_ok=True)


def file_identity(path: Path) -> tuple[int, ...] | None:
    """Something that changes when the file is written or replaced; None if there is no file."""
    try:
        stat = path.stat()
    except FileNotFoundError:
        return None
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


def read_only(path: Path) -> str:
    """The URI for a connection that can neither create the file nor change it."""
    return f"{path.absolute().as_uri()}?mode=ro"
