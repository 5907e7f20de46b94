"""Finds the business and review files in a folder, zip or tar, and streams them without unpacking anything."""

import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

from isal import igzip, igzip_threaded, isal_zlib

from core.errors import UserError

MAX_EXPANSION = 100
"""Times an archive's own size. Yelp's expands less than threefold."""
ALWAYS_ALLOWED_BYTES = 32 * 2**20
MAX_ARCHIVE_DEPTH = 3
MAX_MEMBERS = 10_000

_BUFFER_BYTES = 2**18
_INFLATED_BYTES = 2**22
_TABLE_NAME = re.compile(
    r"(?:.*[\W_])?(business|review)(?:e?s)?(?: ?\(\d+\))?\.(jsonl?|ndjson|csv)(?:\.gz|\.zip)?", re.I
)
_ARCHIVE_NAME = re.compile(r".*\.(zip|tar|tgz|tar\.gz)|yelp[\w-]*", re.I)
_DAMAGE: tuple[Any, ...] = (
    *(EOFError, UnicodeDecodeError, NotImplementedError, lzma.LZMAError, zlib.error, isal_zlib.error),
    *(igzip.BadGzipFile, zipfile.BadZipFile, tarfile.TarError),
)


@dataclass(frozen=True)
class Table:
    """An open business or review file."""

    kind: str
    """`business` or `review`."""
    name: str
    is_csv: bool
    stream: io.BufferedReader


def tables(path: Path) -> Generator[Table]:
    """The business and review files, each readable until the next is asked for. Only a tar may put reviews first."""
    with _as_user_error(path.name):
        if not path.exists():
            raise UserError(f"There is no file or folder at {path}.")
        for file in _files_in(path) if path.is_dir() else [path]:
            with file.open("rb") as stream:
                limit = max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * file.stat().st_size)
                yield from _unpack(file.name, stream, limit, depth=0)


def _files_in(folder: Path) -> list[Path]:
    found = (file for pattern in ("*", "*/*", "*/*/*") for file in folder.glob(pattern) if file.is_file())
    return [folder / name for name in _choose([file.relative_to(folder).as_posix() for file in found])]


def _choose(names: list[str]) -> list[str]:
    """The files to read: one a table, or else the archive that may hold them. People often keep both."""
    paths = sorted((PurePosixPath(name) for name in names if not _is_hidden(name)), key=_preference)
    businesses, reviews = ([path for path in paths if _kind(path.name) == kind] for kind in ("business", "review"))
    archives = [path for path in paths if _ARCHIVE_NAME.fullmatch(path.name)]
    if businesses or not archives:
        return [str(_only(copies)) for copies in (businesses, reviews) if copies]
    likeliest = [path for path in archives if "yelp" in path.name.lower() and "photo" not in path.name.lower()]
    return [str(path) for path in (likeliest or archives)[:1]]


def _preference(path: PurePosixPath) -> tuple[Any, ...]:
    return ".csv" in path.suffixes, path.suffix in (".gz", ".zip"), path


def _only(copies: list[PurePosixPath]) -> PurePosixPath:
    """The preferred copy of one table. Files that are not copies of each other are refused."""
    first = copies[0]
    for other in copies:
        if (other.parent, other.name.split(".")[0]) != (first.parent, first.name.split(".")[0]):
            raise UserError(f"Both {first} and {other} could be the file to read. Give a folder that holds only one.")
    return first


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts)


def _kind(name: str) -> str | None:
    match = _TABLE_NAME.fullmatch(name)
    return match[1].lower() if match else None


def _unpack(name: str, source: IO[bytes], limit: int, depth: int) -> Iterator[Table]:
    """The tables in a file, told by content: Yelp's `.tar` is gzipped and some releases have no extension."""
    stream = _guarded(name, source.read, limit)
    if not stream.peek(2).startswith(b"\x1f\x8b"):
        yield from _contents(name, source, stream, limit, depth)
        return
    # igzip is three times as fast as gzip, and inflates on another core while this one decodes.
    with igzip_threaded.open(stream, threads=1, block_size=_INFLATED_BYTES) as inflated:  # type: ignore[no-untyped-call]
        yield from _contents(name, source, _guarded(name, inflated.read, limit), limit, depth)


def _contents(name: str, source: IO[bytes], stream: io.BufferedReader, limit: int, depth: int) -> Iterator[Table]:
    head = stream.peek(512)
    is_zip, is_tar = head.startswith(b"PK"), head[257:262] == b"ustar"
    if is_zip or is_tar:
        if depth == MAX_ARCHIVE_DEPTH:
            raise UserError(f"{name} is nested in more than {MAX_ARCHIVE_DEPTH} archives. Unpack the outer ones first.")
        for member, content in _zip_members(name, source, depth) if is_zip else _tar_members(name, stream):
            yield from _unpack(PurePosixPath(member).name, content, limit, depth + 1)
    elif kind := _kind(name):
        yield Table(kind, name, ".csv" in name.lower(), stream)


def _zip_members(name: str, source: IO[bytes], depth: int) -> Iterator[tuple[str, IO[bytes]]]:
    if depth:
        raise UserError(f"{name} is a zip inside another archive, which cannot be streamed. Unpack the outer one.")
    with zipfile.ZipFile(source) as archive:
        _check_count(name, len(archive.infolist()))
        members = {
            str(PurePosixPath(entry.filename)): entry for entry in archive.infolist() if entry.filename[-1:] != "/"
        }
        for member in _choose(list(members)):
            try:
                content = archive.open(members[member])
            except RuntimeError:
                raise UserError(f"{name} is encrypted or packed in an unusual way. Unpack it first.") from None
            with content:
                yield member, content


def _tar_members(name: str, stream: io.BufferedReader) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|", bufsize=_BUFFER_BYTES, tarinfo=_StrictHeader) as archive:
        for number, member in enumerate(archive, start=1):
            _check_count(name, number)
            base = PurePosixPath(member.name).name
            wanted = member.isfile() and not _is_hidden(member.name) and (_kind(base) or _ARCHIVE_NAME.fullmatch(base))
            if wanted and (content := archive.extractfile(member)):
                yield member.name, content
    while stream.read(_BUFFER_BYTES):  # Gzip's checksum comes last.
        pass


def _check_count(name: str, members: int) -> None:
    if members > MAX_MEMBERS:
        raise UserError(f"{name} holds more than {MAX_MEMBERS:,} files. Import Yelp's JSON download, not its photos.")


class _StrictHeader(tarfile.TarInfo):
    """A tar header that fails if missing or garbled. `tarfile` takes that for the end, hiding a cut-off download."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
            raise
        except tarfile.HeaderError as error:
            raise tarfile.ReadError from error


def _guarded(name: str, read: Callable[[int], bytes], limit: int) -> io.BufferedReader:
    return io.BufferedReader(_Guard(name, read, limit), _BUFFER_BYTES)


class _Guard(io.RawIOBase):
    """Stops a stream that is damaged or expands past the limit, whoever is reading it."""

    def __init__(self, name: str, read: Callable[[int], bytes], limit: int) -> None:
        self._name, self._read, self._bytes_left = name, read, limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _as_user_error(self._name):
            data = self._read(len(buffer))
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            raise UserError(f"{self._name} expands more than {MAX_EXPANSION} times. If you trust it, unpack it first.")
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def _as_user_error(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise UserError(f"{name} is cut short or damaged, so nothing was imported. Download it again.") from None
    except OSError as error:
        raise UserError(f"Could not read {name}: {error.strerror or error}.") from None
