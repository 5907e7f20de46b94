"""Reads the restaurants of one metro, then streams their reviews."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec

from core.days import day_number
from core.errors import UserError
from core.geo import Point
from core.places.place import Place
from storage.areas.catalogue import Review
from storage.sources.yelp.archives import tables
from storage.sources.yelp.businesses import Business, YelpId, to_place, with_chains_agreeing
from storage.sources.yelp.metros import in_one_metro
from storage.sources.yelp.rows import read_rows

SPREADSHEET_DAMAGE = "a spreadsheet damaged the ID (#NAME?)"

_BAD_DATE = "reviews whose date is not YYYY-MM-DD"
_REVIEWS_PER_REPORT = 250_000


class _ReviewRow(msgspec.Struct, gc=False):
    """The columns that are read from the review file."""

    business_id: YelpId
    user_id: Annotated[str, msgspec.Meta(min_length=1, max_length=48)]
    """Short, because the longest sets the width of the column."""
    stars: Annotated[float, msgspec.Meta(ge=1, le=5)]
    date: str
    text: str | None = None


class YelpDataset:
    """A reader of Yelp's files. Call `places`, then `reviews`, which each open the files afresh."""

    def __init__(self, path: Path, progress: Callable[[str], None]) -> None:
        self.skipped = Counter[str]()
        self._path, self._progress = path, progress
        self._rows: dict[str, int | None] = {}
        """By business ID, its row among the places, or None if it was skipped."""

    def places(self, near: Point | None, radius_km: float) -> list[Place]:
        restaurants, skipped = [], self.skipped
        for business in self._businesses():
            if business.business_id.startswith("#"):
                skipped[SPREADSHEET_DAMAGE] += 1
                continue
            if business.business_id in self._rows:
                skipped["listed twice"] += 1
            elif "Restaurants" in business.category_names:
                restaurants.append(business)
            else:
                skipped["not a restaurant"] += 1
            self._rows[business.business_id] = None
        if not restaurants:
            raise UserError(
                f"No business in {self._path} is in Yelp's Restaurants category ({skipped.total():,} read)."
            )
        kept = in_one_metro(restaurants, near, radius_km, skipped)
        self._rows |= {business.business_id: row for row, business in enumerate(kept)}
        return with_chains_agreeing([to_place(business) for business in kept])

    def _businesses(self) -> Iterator[Business]:
        for table in tables(self._path):
            if table.kind == "business":
                self._progress(f"Reading {table.name}")
                yield from read_rows(table, Business, self.skipped)
                return
        raise UserError(
            f"There is no Yelp business file, such as yelp_academic_dataset_business.json, in {self._path}. "
            "Give Yelp's download, or the folder that it unpacks to."
        )

    def reviews(self) -> Iterator[Review]:
        kept, skipped, day_of = 0, self.skipped, cache(_day)
        # Going on to the last table is what checks the archive to its end.
        for number, table in enumerate(table for table in tables(self._path) if table.kind == "review"):
            if number:
                raise UserError(f"{self._path} holds more than one review file. Unpack it and keep one.")
            self._progress(f"Reading {table.name}")
            for read, row in enumerate(read_rows(table, _ReviewRow, skipped), 1):
                if not read % _REVIEWS_PER_REPORT:
                    self._progress(f"  {read:,} reviews read")
                place = self._rows.get(row.business_id)
                if place is None and row.business_id in self._rows:
                    skipped["reviews of a skipped business"] += 1
                elif row.user_id[0] == "#" or row.business_id[0] == "#":
                    skipped[SPREADSHEET_DAMAGE] += 1
                elif place is None:
                    skipped["reviews of an unknown business"] += 1
                elif (day := day_of(row.date[:10])) is None:
                    skipped[_BAD_DATE] += 1
                else:
                    kept += 1
                    yield Review(row.user_id, place, row.stars, day, row.text or "")
        if skipped[_BAD_DATE] > kept:
            raise UserError("Most reviews' dates are not written as 2021-12-31. Use a copy that no spreadsheet saved.")


def _day(text: str) -> int | None:
    try:
        return day_number(date.fromisoformat(text))
    except ValueError:
        return None
