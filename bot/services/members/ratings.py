"""Members' ratings, given one at a time or imported from a file."""

import asyncio
from collections import defaultdict
from datetime import timedelta

import msgspec
from msgspec.structs import replace

from bot.services.context import Context
from bot.services.servers import Snapshot, open_server, with_places
from core.area import Area
from core.days import day_number
from core.dinner.model import Rating
from core.places.name_matching import Fit
from core.places.place import Place
from core.ranking.opinions import NEVER_AGAIN_STARS
from core.text import words_of
from storage.sources.member_ratings import ImportedRating, RatingsFile, read_ratings
from storage.state.members import load_ratings, save_ratings

LONGEST_NOTE = 2000
_MOST_SEARCHED = 2000
"""A longer file is matched by exact names, since a search takes a hundred times as long."""


async def rate(context: Context, server: Snapshot, member: int, place: Place, stars: int, note: str = "") -> None:
    # This one must be the newest, even if a change of time zone has set the date back.
    earlier = [one.day for one in server.ratings[member] if one.place == place.id]
    async with context.db.transaction() as writing:
        day = max([day_number(server.now.date()), *earlier])
        await save_ratings(writing, server.id, [Rating(member, place.id, stars, day, note)])


class RatingsImport(msgspec.Struct):
    """What became of the rows of an imported file of ratings."""

    file: RatingsFile
    saved: int = 0
    unchanged: int = 0
    disliked_favourites: list[Place] = []
    """The member's own favourites that now have one or two stars."""
    kept: list[tuple[Place, float]] = []
    """Places whose earlier rating stays, with its stars."""
    listed: list[Place] = []
    """Those that have no stars, in the file or here."""
    unmatched: list[str] = []


async def import_ratings(
    context: Context, server_id: int, member: int, data: bytes, columns: str, out_of: int | None
) -> RatingsImport:
    server = with_places(await open_server(context, server_id))
    result = RatingsImport(await asyncio.to_thread(read_ratings, data, columns, out_of))
    by_row, result.unmatched = await asyncio.to_thread(_match, server.area, result.file)
    async with context.db.transaction() as writing:
        stored = await load_ratings(writing, server_id, member)
        if newer := await asyncio.to_thread(_merge, server, member, by_row, stored, result):
            await save_ratings(writing, server_id, newer)
    return result


def _match(area: Area, file: RatingsFile) -> tuple[dict[int, list[ImportedRating]], list[str]]:
    """Return the file's entries by their place's row, and the names of those that fit no one place."""
    entries, by_row, unmatched = file.ratings + file.unrated, defaultdict(list), []
    accept = Fit.WHOLE if len(entries) <= _MOST_SEARCHED else Fit.EXACT
    localities = {word for place in area.places for word in words_of(place.address.partition(",")[2])}
    # A town that no address has may be a nickname for this one, unless the file also names one that they do have.
    local = {one.town for one in entries if localities.intersection(words_of(one.town)[:1])}
    for one in entries:
        text = one.place_id if one.place_id in area.rows else one.name
        row = area.finder.resolve(text, accept, position=one.position, address=one.address).row
        if local and one.town and one.town not in local and not one.position:
            unmatched.append(f"{one.name} ({one.town})")
        elif row is None:
            unmatched.append(one.name or one.place_id)
        else:
            by_row[row].append(one)
    return by_row, list(dict.fromkeys(unmatched))


def _merge(
    server: Snapshot,
    member: int,
    by_row: dict[int, list[ImportedRating]],
    stored: list[Rating],
    result: RatingsImport,
) -> list[Rating]:
    """Return the ratings to save, oldest first. A stored rating is replaced only by one that is known to be later."""
    today, newer = server.now.date(), []

    # By row, since a rating may be stored under another of the place's IDs.
    earlier = {server.area.rows.get(one.place): one for one in sorted(stored, key=lambda one: one.day)}
    for row, imported in by_row.items():
        place = server.area.places[row]
        before, rated = earlier.get(row), [one for one in imported if one.stars]
        if not rated:
            if before is None:
                result.listed.append(place)
            continue
        # A date in the future is a slip, unless it is tomorrow's, which another time zone has reached.
        dated = [one for one in rated if one.day and one.day <= today + timedelta(1)]
        ratings = [
            Rating(member, place.id, one.stars, day_number(min(one.day or today, today)), one.note[:LONGEST_NOTE])
            for one in dated or rated
        ]
        ratings.sort(key=lambda rating: rating.day)
        latest = ratings[-1]
        if before is None or (dated and latest.day > before.day):
            newer += ratings
            result.saved += 1
            if latest.stars <= NEVER_AGAIN_STARS and place.id in server.favourites_of(member):
                result.disliked_favourites.append(place)
        elif latest.stars != before.stars:
            result.kept.append((place, before.stars))
        else:
            newer.append(replace(before, note=latest.note))
            result.unchanged += 1
    return newer
