"""Members' ratings: one at a time, or a file of them."""

import asyncio
from dataclasses import dataclass
from datetime import date

from bot.services.context import Context
from bot.services.diners import load_diners
from bot.services.homes import Home, open_home
from bot.services.lookup import identify
from core.names import NameIndex
from core.places import Place
from storage.importers.member_ratings import RatingsFile, read_ratings
from storage.state.members import Rating, load_ratings, save_ratings

LONGEST_NOTE = 2000
_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class RatingsImport:
    matched: int
    unmatched: list[str]
    remarks: list[str]
    """On rows that were skipped, or kept only in part."""


async def rate(context: Context, server: int, member: int, name: str, stars: int, note: str = "") -> Place:
    home = await open_home(context, server)
    place = await identify(context, home, name)
    await rate_place(context, home, member, place.id, stars, note)
    return place


async def rate_place(context: Context, home: Home, member: int, place: str, stars: int, note: str = "") -> None:
    # This one must be the newest, even if a change of time zone has set the date back.
    earlier = [one.day for one in await load_ratings(context.db, home.id, [member]) if one.place == place]
    day = max([(home.now.date() - _EPOCH).days, *earlier])
    await _record(context, home, member, [Rating(member, place, stars, day, note)])


async def import_ratings(context: Context, server: int, member: int, data: bytes) -> RatingsImport:
    home = await open_home(context, server)
    file = await asyncio.to_thread(read_ratings, data)
    ratings, unmatched = await asyncio.to_thread(_match, home, member, file)
    await _record(context, home, member, ratings)
    return RatingsImport(len({rating.place for rating in ratings}), unmatched, [*file.skipped, *file.warnings])


def _match(home: Home, member: int, file: RatingsFile) -> tuple[list[Rating], list[str]]:
    area, today = home.area, home.now.date()
    names = NameIndex(area.places) if area.corrected else area.names
    ratings, unmatched = [], []
    for one in file.ratings:
        row = area.rows[one.place_id] if one.place_id in area.rows else names.match(one.name, one.position, one.address)
        if row is None:
            unmatched.append(one.name or one.place_id)
        else:
            day = (min(one.day or today, today) - _EPOCH).days
            ratings.append(Rating(member, area.places[row].id, one.stars, day, one.note[:LONGEST_NOTE]))
    return ratings, unmatched


async def _record(context: Context, home: Home, member: int, ratings: list[Rating]) -> None:
    async with context.db.transaction() as writing:
        await save_ratings(writing, home.id, ratings)
    await load_diners(context, home, [member])  # Refits and stores their hyperplane.
