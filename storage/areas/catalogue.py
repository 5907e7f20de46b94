"""An area's places and reviews: one SQLite file of named, checksummed parts, written once and then only read.

Training reads whole columns and long runs of text, so those are the parts. A row for each review would take several
times as long to write and to read.
"""

import hashlib
import io
import math
import sqlite3
import threading
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from isal.isal_zlib import crc32

from core.arrays import Ints
from core.errors import UserError
from core.geo import middle
from core.places.landmarks import Landmark
from core.places.place import Place
from core.places.regions import timezone_at
from core.reviews import Reviews
from storage.files import read_only, replacing

FORMAT_VERSION = 3
_TEXTS_PER_PART = 1024
_TEXT_END = b"\xff"  # It never occurs in UTF-8.
_KEEP_SURROGATES = "surrogatepass"  # A text that was cut in the middle of an emoji holds half of it.
_COLUMNS = ("user_ids", "user", "place", "stars", "day")

# The draft is thrown away on failure, so it needs no journal.
_SCHEMA = f"""
    PRAGMA page_size = 65536;
    PRAGMA journal_mode = OFF;
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE parts (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
"""


class AreaInfo(msgspec.Struct, frozen=True):
    """A summary of a catalogue."""

    source: str
    """`yelp`, `osm`, `csv` or `demo`."""
    places: int
    reviews: int
    timezone: str | None
    fingerprint: str
    """Equal for equal places, landmarks and reviews."""
    origin: str = ""
    """Whatever the importer wants to remember, such as how to download the town again."""
    landmarks: int = 0


class Review(msgspec.Struct, gc=False):
    """One review, as an importer hands it over."""

    user_id: str
    place: int
    """Index into the places that are written with it."""
    stars: float
    day: int
    """Days since 1970-01-01."""
    text: str = ""


def write_catalogue(
    path: Path,
    source: str,
    places: Sequence[Place],
    reviews: Iterable[Review] = (),
    origin: str = "",
    landmarks: Sequence[Landmark] = (),
) -> AreaInfo:
    """Replace the catalogue at `path`, or change nothing. Places are stored by ID, and reviews as they come."""
    if not places:
        raise UserError("There are no places to eat in that data, so nothing was imported.")
    digest, by_id = hashlib.sha256(), {place.id: place for place in places}
    ids = sorted(by_id)
    try:
        with replacing(path) as draft, closing(sqlite3.connect(draft)) as database, database:

            def put(name: str, data: bytes) -> None:
                checksum = crc32(data)
                digest.update(f"{name} {len(data)} {checksum}\n".encode())
                database.execute("INSERT INTO parts VALUES (?, ?, ?)", (name, checksum, data))

            database.executescript(_SCHEMA)
            put("places", msgspec.json.encode([by_id[key] for key in ids], order="deterministic"))
            if landmarks:
                put("landmarks", msgspec.json.encode(landmarks))
            count = _put_reviews(put, iter(reviews), np.searchsorted(ids, [place.id for place in places]))
            zone, fingerprint = timezone_of(places), digest.hexdigest()[:32]
            info = AreaInfo(source, len(ids), count, zone, fingerprint, origin, len(landmarks))
            put("info", msgspec.json.encode(info))
    except (OSError, sqlite3.Error) as error:
        raise UserError(f"Could not write {path} ({error}). Check the disk's space and permissions.") from None
    return info


def _put_reviews(put: Callable[[str, bytes], None], reviews: Iterator[Review], stored_rows: Ints) -> int:
    """Write the texts as they come and then the columns, and return the count. `stored_rows` renumbers the places."""
    users, place, stars, day = [np.zeros(0, "S1")], array("i"), array("f"), array("i")
    while batch := list(islice(reviews, _TEXTS_PER_PART)):
        texts = [review.text.encode("utf-8", _KEEP_SURROGATES) for review in batch]
        put(f"texts/{len(day) // _TEXTS_PER_PART}", _TEXT_END.join([*texts, b""]))
        users.append(np.array([review.user_id.encode() for review in batch]))
        place.fromlist([review.place for review in batch])
        stars.fromlist([review.stars for review in batch])
        day.fromlist([review.day for review in batch])

    user_ids, user = np.unique(np.concatenate(users), return_inverse=True)
    columns = user_ids, user.astype(np.int32), stored_rows.astype(np.int32)[place], np.asarray(stars), np.asarray(day)
    for name, column in zip(_COLUMNS, columns, strict=True):
        np.save(buffer := io.BytesIO(), column, allow_pickle=False)
        put(name, buffer.getvalue())
    return len(day)


def timezone_of(places: Sequence[Place]) -> str | None:
    centre = middle((place.lat, place.lon) for place in places)
    return timezone_at(centre) if centre else None


class Catalogue(AbstractContextManager["Catalogue"]):
    """Reads a catalogue file, checking each part against its checksum. Several threads may read at once."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        try:
            self._database = sqlite3.connect(read_only(path), uri=True, check_same_thread=False)
        except sqlite3.Error:
            raise UserError(f"There is no readable catalogue at {path}. Import the area first.") from None
        try:
            (self.format,) = self._row("PRAGMA user_version")
            if self.format > FORMAT_VERSION:
                raise UserError(f"{path} was written by a newer Fairfork. Upgrade, or import the area again.")
            self.info = msgspec.json.decode(self._part("info"), type=AreaInfo)
        except UserError:
            self._database.close()
            raise

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._database.close()

    def places(self) -> list[Place]:
        return msgspec.json.decode(self._part("places"), type=list[Place])

    def landmarks(self) -> list[Landmark]:
        return msgspec.json.decode(self._part("landmarks"), type=list[Landmark]) if self.info.landmarks else []

    def reviews(self) -> Reviews:
        """Every review in row order, a person's repeat visits included."""
        return Reviews(**{name: np.load(io.BytesIO(self._part(name)), allow_pickle=False) for name in _COLUMNS})

    def texts(self, start: int, stop: int) -> list[str]:
        """The text of rows `start` to `stop` of `reviews()`; empty where a review has none."""
        first, stop = start - start % _TEXTS_PER_PART, min(stop, self.info.reviews)
        texts: list[str] = []
        for row in range(first, stop, _TEXTS_PER_PART):
            part = self._part(f"texts/{row // _TEXTS_PER_PART}")
            if self.format == 1:
                texts += msgspec.msgpack.decode(part)
            else:
                texts += [text.decode("utf-8", _KEEP_SURROGATES) for text in part.split(_TEXT_END)[:-1]]
        return texts[start - first : stop - first]

    def verify(self) -> None:
        """Check every part against its checksum."""
        texts = (f"texts/{number}" for number in range(math.ceil(self.info.reviews / _TEXTS_PER_PART)))
        for name in ("places", *_COLUMNS, *texts):
            self._part(name)
        self.landmarks()

    def _part(self, name: str) -> bytes:
        checksum, data = self._row("SELECT checksum, data FROM parts WHERE name = ?", name)
        if not isinstance(data, bytes) or crc32(data) != checksum:
            raise self._damaged()
        return data

    def _row(self, query: str, *values: str) -> tuple[Any, ...]:
        with self._lock, suppress(sqlite3.DatabaseError, UnicodeDecodeError):
            if row := self._database.execute(query, values).fetchone():
                return row
        raise self._damaged()

    def _damaged(self) -> UserError:
        return UserError(f"The catalogue {self._path} is damaged. Import the area again.")
