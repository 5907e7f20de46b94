"""Members' ratings, given one at a time or imported from a file."""

import asyncio
from collections import defaultdict
from datetime import timedelta
from functools import partial

import msgspec
from msgspec.structs import replace

from bot.services.context import Context
from bot.services.servers import Snapshot, open_server, with_places
from bot.wording import town_title
from core.area import Area
from core.days import day_number
from core.dinner.model import Rating
from core.places.addresses import localities_in, locality_key
from core.places.name_matching import Fit
from core.places.place import Place
from core.ranking.opinions import NEVER_AGAIN_STARS
from storage.sources.member_ratings import ImportedRating, RatingsFile, read_ratings
from storage.state.members import load_ratings, save_ratings

LONGEST_NOTE = 2000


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
    unmatched: dict[str, bool] = {}
    """Each name that fits no one place, and whether that is because its town is not known here."""


async def import_ratings(
    context: Context, server_id: int, member: int, data: bytes, columns: str, out_of: int | None
) -> RatingsImport:
    server = with_places(await open_server(context, server_id))
    result = RatingsImport(await asyncio.to_thread(read_ratings, data, columns, out_of))
    by_row = await asyncio.to_thread(_match, server.area, result)
    async with context.db.transaction() as writing:
        stored = await load_ratings(writing, server_id, member)
        if newer := await asyncio.to_thread(_merge, server, member, by_row, stored, result):
            await save_ratings(writing, server_id, newer)
    return result


def _match(area: Area, result: RatingsImport) -> dict[int, list[ImportedRating]]:
    """Return the file's entries by their place's row, and note in `result` those that fit no one place."""
    by_row, local = defaultdict(list), _localities(area)
    for one in result.file.ratings + result.file.unrated:
        if local and one.town and not one.position and locality_key(one.town) not in local:
            result.unmatched[f"{one.name} ({one.town})"] = True
            continue
        text = one.place_id if one.place_id in area.rows else one.name
        resolve = partial(area.finder.resolve, text, Fit.WHOLE, position=one.position)
        row = resolve(address=one.address).row
        if row is None and locality_key(one.address) in local:  # It names no street, so it rules out no place.
            row = resolve().row
        if row is None:
            result.unmatched[one.name or one.place_id] = False
        else:
            by_row[row].append(one)
    return by_row


def _localities(area: Area) -> set[str]:
    """Return the keys of the area's landmarks, the towns in its addresses and its name. A bare list has none."""
    towns = {town for place in area.places if not place.town for town in localities_in(place.address)}
    names = [*area.landmarks.names, *towns]
    if not names:
        return set()
    return set(map(locality_key, [*names, town_title(area.facts.name)])) - {""}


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
