"""Bringing a member's ratings in from a file."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import timedelta

from bot.services.context import Context
from bot.services.members.diners import load_diners
from bot.services.members.ratings import LONGEST_NOTE, day_number, rate_place
from bot.services.servers import ServerContext, open_server
from core.places.name_index import NameIndex
from core.places.place import Place
from storage.sources.member_ratings import ImportedRating, RatingsFile, read_ratings
from storage.state.members import Rating, load_ratings, save_ratings

LOVED = 5


@dataclass
class RatingsImport:
    file: RatingsFile
    saved: int = 0
    unchanged: int = 0
    repeats: int = 0
    """Rows that rate a place which another row rates later."""
    kept: list[tuple[Place, float]] = field(default_factory=list)
    """Places whose earlier rating stays, with its stars."""
    listed: list[Place] = field(default_factory=list)
    """Those that have no stars, in the file or here."""
    unmatched: list[str] = field(default_factory=list)


async def import_ratings(
    context: Context, server: int, member: int, data: bytes, columns: str = "", out_of: int | None = None
) -> RatingsImport:
    home = await open_server(context, server)
    result = RatingsImport(await asyncio.to_thread(read_ratings, data, columns, out_of))
    by_row, result.unmatched = await asyncio.to_thread(_match, home, result.file)
    async with context.db.transaction() as writing:
        stored = await load_ratings(writing, server, [member])
        if newer := await asyncio.to_thread(_merge, home, member, by_row, stored, result):
            await save_ratings(writing, server, newer)
    await load_diners(context, home, [member])  # Refits and stores their hyperplane.
    return result


async def love(context: Context, server: int, member: int, place_ids: Collection[str]) -> list[Place]:
    home = await open_server(context, server)
    places = [home.area.places[home.area.rows[one]] for one in place_ids if one in home.area.rows]
    for place in places:
        await rate_place(context, home, member, place.id, LOVED)
    return places


def _match(home: ServerContext, file: RatingsFile) -> tuple[dict[int, list[ImportedRating]], list[str]]:
    area = home.area
    names = NameIndex(area.places) if area.corrected else area.names
    by_row, unmatched = defaultdict(list), []
    for one in (*file.ratings, *file.unrated):
        row = area.rows[one.place_id] if one.place_id in area.rows else names.match(one.name, one.position, one.address)
        if row is None:
            unmatched.append(one.name or one.place_id)
        else:
            by_row[row].append(one)
    return by_row, list(dict.fromkeys(unmatched))


def _merge(
    home: ServerContext,
    member: int,
    by_row: Mapping[int, list[ImportedRating]],
    stored: list[Rating],
    result: RatingsImport,
) -> list[Rating]:
    """The ratings to save, oldest first. Only one that is known to be later replaces what the member said before."""
    today, newer = home.now.date(), []
    # By row, since a rating may be stored under another of the place's IDs.
    earlier = {home.area.rows.get(one.place): one for one in sorted(stored, key=lambda one: one.day)}
    for row, entries in by_row.items():
        place = home.area.places[row]
        before, rated = earlier.get(row), [(one, one.stars) for one in entries if one.stars]
        if not rated:
            result.listed += [] if before else [place]
            continue
        # A date in the future is a slip, unless it is tomorrow's, which another time zone has reached.
        dated = [(one, stars) for one, stars in rated if one.day and one.day <= today + timedelta(1)]
        ratings = [
            Rating(member, place.id, stars, day_number(min(one.day or today, today)), one.note[:LONGEST_NOTE])
            for one, stars in dated or rated
        ]
        ratings.sort(key=lambda rating: rating.day)
        latest = ratings[-1]
        result.repeats += len(rated) - 1
        if before is None or (dated and latest.day > before.day):
            newer += ratings
            result.saved += 1
        elif latest.stars != before.stars:
            result.kept.append((place, before.stars))
        elif latest.note and not before.note:
            newer.append(Rating(member, before.place, before.stars, before.day, latest.note))
            result.saved += 1
        else:
            result.unchanged += 1
    return newer
