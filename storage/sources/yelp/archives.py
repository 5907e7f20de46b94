"""Finds the business and review files in a folder, zip or tar, and streams them without unpacking anything."""

import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple, Self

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
    *(EOFError, UnicodeDecodeError, lzma.LZMAError, zlib.error, isal_zlib.error),
    *(igzip.BadGzipFile, zipfile.BadZipFile, tarfile.TarError),
)


class DatasetFile(NamedTuple):
    """An open business or review file."""

    kind: str
    """`business` or `review`."""
    name: str
    is_csv: bool
    stream: io.BufferedReader


def tables(path: Path) -> Iterator[DatasetFile]:
    """The business and review files, each readable until the next is asked for."""
    with _as_user_error(path.name):
        found = (file for pattern in ("*", "*/*", "*/*/*") for file in path.glob(pattern) if file.is_file())
        chosen = _choose(file.relative_to(path) for file in found)
        for file in map(path.joinpath, chosen) if path.is_dir() else [path]:
            with file.open("rb") as stream:
                limit = max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * file.stat().st_size)
                yield from _unpack(file.name, stream, limit, depth=0)


def _choose(found: Iterable[PurePath]) -> list[PurePath]:
    """The files to read: one a table, or else the archive that may hold them. People often keep both."""
    paths = [path for path in found if not _is_hidden(path)]
    paths.sort(key=lambda path: (".csv" in path.suffixes, path.suffix in (".gz", ".zip"), path))
    businesses, reviews = ([path for path in paths if _kind(path.name) == kind] for kind in ("business", "review"))
    if not businesses:
        archives = [path for path in paths if _ARCHIVE_NAME.fullmatch(path.name)]
        likeliest = [path for path in archives if "yelp" in path.name.lower() and "photo" not in path.name.lower()]
        return (likeliest or archives or reviews)[:1]
    for copies in businesses, reviews:
        if len({(path.parent, path.name.split(".")[0]) for path in copies}) > 1:
            raise UserError(f"Both {copies[0]} and {copies[-1]} could be the file to read. Keep only one.")
    return businesses[:1] + reviews[:1]


def _is_hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)


def _kind(name: str) -> str | None:
    match = _TABLE_NAME.fullmatch(name)
    return match[1].lower() if match else None


def _unpack(name: str, source: IO[bytes], limit: int, depth: int) -> Iterator[DatasetFile]:
    """The tables in a file, told by content: Yelp's `.tar` is gzipped and some releases have no extension."""
    with ExitStack() as opened:
        stream: io.BufferedReader = io.BufferedReader(_Guard(name, source.read, limit), _BUFFER_BYTES)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            # igzip is three times as fast as gzip, and inflates on another core while this one decodes.
            inflated = igzip_threaded.open(stream, threads=1, block_size=_INFLATED_BYTES)  # type: ignore[no-untyped-call]
            stream = io.BufferedReader(_Guard(name, opened.enter_context(inflated).read, limit), _BUFFER_BYTES)
        head = stream.peek(512)
        if (is_zip := head.startswith(b"PK")) or head[257:262] == b"ustar":
            if depth == MAX_ARCHIVE_DEPTH:
                raise UserError(f"{name} is nested in more than {depth} archives. Unpack the outer ones first.")
            if is_zip and depth:
                raise UserError(f"{name} is a zip inside another archive. Unpack the outer one.")
            for member, content in _zip_members(name, source) if is_zip else _tar_members(name, stream):
                yield from _unpack(member, content, limit, depth + 1)
        elif kind := _kind(name):
            yield DatasetFile(kind, name, ".csv" in name.lower(), stream)


def _zip_members(name: str, source: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(source) as archive:
        _check_count(name, len(archive.infolist()))
        members = {PurePath(one): one for one in archive.namelist() if not one.endswith("/")}
        for path in _choose(members):
            with archive.open(members[path]) as content:
                yield path.name, content


def _tar_members(name: str, stream: io.BufferedReader) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|", bufsize=_BUFFER_BYTES, tarinfo=_StrictHeader) as archive:
        for number, member in enumerate(archive, start=1):
            _check_count(name, number)
            path = PurePath(member.name)
            wanted = (
                member.isfile() and not _is_hidden(path) and (_kind(path.name) or _ARCHIVE_NAME.fullmatch(path.name))
            )
            if wanted and (content := archive.extractfile(member)):
                yield path.name, content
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
    except RuntimeError:  # From zipfile, which also lacks the Deflate64 that Windows uses for large files.
        raise UserError(f"{name} is encrypted or packed in an unusual way. Unpack it first.") from None
    except OSError as error:
        raise UserError(f"Could not read {name}: {error.strerror or error}.") from None
