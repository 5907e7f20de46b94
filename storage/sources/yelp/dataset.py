"""Reads the restaurants of one metro, then streams their reviews."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Annotated

import msgspec

from core.errors import UserError
from core.geo import Point
from core.places.place import Place
from storage.areas.catalogue import Review
from storage.sources.yelp.archives import Table, tables
from storage.sources.yelp.businesses import Business, YelpId, to_place
from storage.sources.yelp.kinds import with_chains_agreeing
from storage.sources.yelp.metros import only_metro, within
from storage.sources.yelp.rows import read_batches

SPREADSHEET_DAMAGE = "a spreadsheet damaged the ID (#NAME?)"

_BAD_DATE = "date is not YYYY-MM-DD"
_EPOCH = date(1970, 1, 1).toordinal()
_REVIEWS_PER_REPORT = 250_000


class _ReviewRow(msgspec.Struct, gc=False):
    business_id: YelpId
    user_id: Annotated[str, msgspec.Meta(min_length=1, max_length=48)]
    """Short, because the longest sets the width of the column."""
    stars: Annotated[float, msgspec.Meta(ge=1, le=5)]
    date: str
    text: str | None = None


class YelpDataset:
    """Call `places`, then `reviews`: together they make one pass over the files where the order allows it."""

    def __init__(self, path: Path, progress: Callable[[str], None]) -> None:
        self.skipped_businesses: Counter[str] = Counter()
        self.skipped_reviews: Counter[str] = Counter()
        self._path, self._progress = path, progress
        self._tables = tables(path)
        self._business_ids: set[str] = set()
        self._place_rows: dict[str, int] = {}
        self._day = cache(_day)

    def close(self) -> None:
        self._tables.close()

    def places(self, near: Point | None, radius_km: float) -> list[Place]:
        restaurants = self._restaurants()
        if not restaurants:
            total = self.skipped_businesses.total()
            raise UserError(f"No business in {self._path} is in Yelp's Restaurants category ({total:,} read).")
        skipped = self.skipped_businesses
        kept = within(restaurants, near, radius_km, skipped) if near else only_metro(restaurants, skipped)
        places = with_chains_agreeing([to_place(business) for business in kept])
        # Made before the businesses are freed, the keys lie together in memory, and every review looks one up.
        self._place_rows = {place.id.removeprefix("yelp:"): row for row, place in enumerate(places)}
        return places

    def reviews(self) -> Iterator[Review]:
        return chain.from_iterable(self._kept_batches(self._place_rows))

    def _kept_batches(self, place_rows: dict[str, int]) -> Iterator[list[Review]]:
        kept, skipped = 0, {business for business in self._business_ids - place_rows.keys() if business[0] != "#"}
        for rows in self._review_batches():
            # When one metro is cut out, nearly every row ends here.
            wanted = [row for row in rows if row.business_id not in skipped] if skipped else rows
            if len(wanted) < len(rows):
                self.skipped_reviews["of a skipped business"] += len(rows) - len(wanted)
            reviews = self._reviews_among(wanted, place_rows)
            kept += len(reviews)
            yield reviews
        if self.skipped_reviews[_BAD_DATE] > kept:
            raise UserError("Most reviews' dates are not written as 2021-12-31. Use a copy that no spreadsheet saved.")

    def _review_batches(self) -> Iterator[list[_ReviewRow]]:
        # Going on to the last table is what checks the archive to its end.
        for number, table in enumerate(table for table in self._tables if table.kind == "review"):
            if number:
                raise UserError(f"{self._path} holds more than one review file. Unpack it and keep one.")
            self._progress(f"Reading {table.name}")
            read = 0
            for rows in read_batches(table, _ReviewRow, self.skipped_reviews):
                read += len(rows)
                if read % _REVIEWS_PER_REPORT < len(rows):
                    self._progress(f"  {read - read % _REVIEWS_PER_REPORT:,} reviews read")
                yield rows

    def _restaurants(self) -> list[Business]:
        passed_reviews = False
        for table in self._tables:
            if table.kind == "business":
                restaurants = list(self._restaurants_in(table))
                if passed_reviews:
                    self._tables.close()
                    self._tables = tables(self._path)
                return restaurants
            passed_reviews = True
        raise UserError(
            f"There is no Yelp business file, such as yelp_academic_dataset_business.json, in {self._path}. "
            "Give Yelp's download, or the folder that it unpacks to."
        )

    def _restaurants_in(self, table: Table) -> Iterator[Business]:
        self._progress(f"Reading {table.name}")
        for business in chain.from_iterable(read_batches(table, Business, self.skipped_businesses)):
            if business.business_id.startswith("#"):
                self.skipped_businesses[SPREADSHEET_DAMAGE] += 1
            elif business.business_id in self._business_ids:
                self.skipped_businesses["listed twice"] += 1
            elif "Restaurants" in business.category_names:
                yield business
            else:
                self.skipped_businesses["not a restaurant"] += 1
            self._business_ids.add(business.business_id)

    def _reviews_among(self, rows: list[_ReviewRow], place_rows: dict[str, int]) -> list[Review]:
        reviews, reasons = [], []
        for row in rows:
            if row.user_id[0] == "#" or row.business_id[0] == "#":
                reasons.append(SPREADSHEET_DAMAGE)
            elif (place := place_rows.get(row.business_id)) is None:
                reasons.append("of an unknown business")
            elif (day := self._day(row.date[:10])) is None:
                reasons.append(_BAD_DATE)
            else:
                reviews.append(Review(row.user_id, place, row.stars, day, row.text or ""))
        self.skipped_reviews.update(reasons)
        return reviews


def _day(text: str) -> int | None:
    try:
        return date.fromisoformat(text).toordinal() - _EPOCH
    except ValueError:
        return None
