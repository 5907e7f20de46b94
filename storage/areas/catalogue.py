"""An area's places and reviews: one SQLite file of named, checksummed parts, written once and then only read.

Training reads whole columns and long runs of text, so those are the parts. A row for each review would take several
times as long to write and to read.
"""

import filecmp
import hashlib
import io
import sqlite3
import threading
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
from isal.isal_zlib import crc32
from numpy.typing import NDArray

from core.errors import UserError
from core.geo import middle
from core.passages import Passages
from core.places.place import Place
from core.reviews import Reviews
from storage.files import replacing

FORMAT_VERSION = 3
_TEXTS_PER_PART = 1024
_PARTS_WAITING = 32
_COLUMNS = ("user_ids", "user", "place", "stars", "day")

# The draft is thrown away on failure, so it needs no journal.
_SCHEMA = f"""
    PRAGMA page_size = 65536;
    PRAGMA cache_size = 10;
    PRAGMA journal_mode = OFF;
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE parts (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
"""


class AreaInfo(msgspec.Struct, frozen=True):
    source: str
    """`yelp`, `osm`, `csv` or `demo`."""
    places: int
    reviews: int
    timezone: str | None
    fingerprint: str
    """Equal for equal places and reviews."""
    origin: str = ""
    """Whatever the importer wants to remember, such as how to download the town again."""


class Review(msgspec.Struct, gc=False):
    user_id: str
    place: int
    """Index into the places that are written with it."""
    stars: float
    day: int
    """Days since 1970-01-01."""
    text: str = ""


class _UnchangedError(Exception):
    """Abandons a draft that equals the file it would replace."""


def write_catalogue(
    path: Path, source: str, places: Sequence[Place], reviews: Iterable[Review] = (), origin: str = ""
) -> AreaInfo:
    """Replace the catalogue at `path`, or change nothing. Places are stored by ID, and reviews as they come."""
    if not places:
        raise UserError("There are no places to eat in that data, so nothing was imported.")
    try:
        with suppress(_UnchangedError), replacing(path) as draft:
            info = _write_draft(draft, source, places, iter(reviews), origin)
            if path.exists() and filecmp.cmp(draft, path, shallow=False):
                raise _UnchangedError
    except (OSError, sqlite3.Error) as error:
        raise UserError(f"Could not write {path} ({error}). Check the disk's space and permissions.") from None
    return info


def _write_draft(draft: Path, source: str, given: Sequence[Place], reviews: Iterator[Review], origin: str) -> AreaInfo:
    places = sorted({place.id: place for place in given}.values(), key=lambda place: place.id)
    digest = hashlib.sha256()
    columns = _ReviewColumns()
    with _writing_behind(draft) as insert:

        def put(name: str, data: bytes) -> None:
            checksum = crc32(data)
            digest.update(f"{name} {len(data)} {checksum}\n".encode())
            insert(name, checksum, data)

        put("places", msgspec.json.encode(places, order="deterministic"))
        while batch := list(islice(reviews, _TEXTS_PER_PART)):
            put(f"texts/{len(columns) // _TEXTS_PER_PART}", Passages.pack([review.text for review in batch]))
            columns.extend(batch)
        finished = columns.finish(given, places)
        for name in _COLUMNS:
            put(name, _array_bytes(getattr(finished, name)))
        info = AreaInfo(source, len(places), len(finished), timezone_of(places), digest.hexdigest()[:32], origin)
        put("info", msgspec.json.encode(info))
    return info


@contextmanager
def _writing_behind(draft: Path) -> Iterator[Callable[[str, int, bytes], None]]:
    """Another thread writes the parts and syncs them now and then, so that the disk works while the source is read."""
    waiting: deque[Future[None]] = deque()
    with closing(sqlite3.connect(draft, check_same_thread=False)) as database, ThreadPoolExecutor(1) as writer:

        def write(*part: object) -> None:
            database.execute("INSERT INTO parts VALUES (?, ?, ?)", part)
            if database.total_changes % _PARTS_WAITING == 0:
                database.commit()

        def insert(name: str, checksum: int, data: bytes) -> None:
            waiting.append(writer.submit(write, name, checksum, data))
            if len(waiting) > _PARTS_WAITING:
                waiting.popleft().result()

        database.executescript(_SCHEMA)
        yield insert
        for written in waiting:
            written.result()
        database.commit()


class _ReviewColumns:
    def __init__(self) -> None:
        self._users = [np.zeros(0, "S1")]
        self._place, self._stars, self._day = array("i"), array("f"), array("i")

    def __len__(self) -> int:
        return len(self._stars)

    def extend(self, batch: list[Review]) -> None:
        self._users.append(np.array([review.user_id.encode() for review in batch]))
        self._place.fromlist([review.place for review in batch])
        self._stars.fromlist([review.stars for review in batch])
        self._day.fromlist([review.day for review in batch])

    def finish(self, given: Sequence[Place], stored: list[Place]) -> Reviews:
        stored_rows = {place.id: row for row, place in enumerate(stored)}
        place_row = np.array([stored_rows[place.id] for place in given], np.int32)[np.asarray(self._place)]
        self._users = [np.concatenate(self._users)]
        user_ids, user = _numbered(self._users[0])
        return Reviews(user_ids, user, place_row, np.asarray(self._stars), np.asarray(self._day))


def _numbered(ids: NDArray[np.bytes_]) -> tuple[NDArray[np.bytes_], NDArray[np.int32]]:
    """`np.unique` with its inverse, but quick: a sort of the first bytes as numbers leaves little to sort as text."""
    order = np.argsort(ids.astype("S8").view(">u8").astype(np.uint64))
    in_order = ids[order]
    order = order[np.argsort(in_order, kind="stable")]
    in_order.sort(kind="stable")
    is_new = np.ones(len(ids), bool)
    is_new[1:] = in_order[1:] != in_order[:-1]
    numbers = np.empty(len(ids), np.int32)
    numbers[order] = np.cumsum(is_new, dtype=np.int32) - 1
    return in_order[is_new], numbers


def _array_bytes(values: NDArray[Any]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, values, allow_pickle=False)
    return buffer.getvalue()


def timezone_of(places: Sequence[Place]) -> str | None:
    centre = middle((place.lat, place.lon) for place in places)
    if centre is None:
        return None
    from tzfpy import get_tz  # The zone outlines take 35 MB, so they load only when needed.

    return get_tz(centre.lon, centre.lat) or None


class Catalogue:
    """Several threads may read at once."""

    def __init__(self, path: Path) -> None:
        self._path, self._turn = path, threading.Lock()
        try:
            self._database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, check_same_thread=False)
        except sqlite3.Error:
            raise UserError(f"There is no readable catalogue at {path}. Import the area first.") from None
        try:
            (self.format,) = self._row("PRAGMA user_version")
            if self.format > FORMAT_VERSION:
                raise UserError(f"{path} was written by a newer Fairfork. Upgrade, or import the area again.")
            self.info = msgspec.json.decode(self._part("info"), type=AreaInfo)
        except UserError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._turn:
            self._database.close()

    def places(self) -> list[Place]:
        return msgspec.json.decode(self._part("places"), type=list[Place])

    def reviews(self) -> Reviews:
        """Every review in row order, a person's repeat visits included."""
        return Reviews(**{name: np.load(io.BytesIO(self._part(name)), allow_pickle=False) for name in _COLUMNS})

    def texts(self, start: int, stop: int) -> Passages:
        """The text of rows `start` to `stop` of `reviews()`; empty where a review has none."""
        first, stop = start - start % _TEXTS_PER_PART, min(stop, self.info.reviews)
        parts = [self._part(f"texts/{row // _TEXTS_PER_PART}") for row in range(first, stop, _TEXTS_PER_PART)]
        if self.format == 1:
            parts = [Passages.pack(msgspec.msgpack.decode(part)) for part in parts]
        return Passages(b"".join(parts)).part(start - first, stop - first)

    def _part(self, name: str) -> bytes:
        checksum, data = self._row("SELECT checksum, data FROM parts WHERE name = ?", name)
        if not isinstance(data, bytes) or crc32(data) != checksum:
            raise self._damaged()
        return data

    def _row(self, query: str, *values: str) -> tuple[Any, ...]:
        with self._turn, suppress(sqlite3.DatabaseError, UnicodeDecodeError):
            if row := self._database.execute(query, values).fetchone():
                return row
        raise self._damaged()

    def _damaged(self) -> UserError:
        return UserError(f"The catalogue {self._path} is damaged. Import the area again.")
