"""Members' profiles, ratings, notes, hyperplanes and opt-outs."""

from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import asynccontextmanager
from datetime import datetime

import msgspec

from core.dinner.model import Rating
from core.errors import UserError
from core.geo import Point
from core.requests.request import Preferences
from storage.state.database import Database, Session, to_json
from storage.state.servers import ensure_server
from storage.state.stars import publish_stars

EVERY_SERVER = 0
MOST_RATINGS, MOST_IN_A_SERVER = 1000, 20_000
"""The ratings that one member may have in a server, and that all may have together. There may be as many notes."""


class Question(msgspec.Struct):
    """A "this or that?" between two place IDs."""

    first: str
    second: str
    winner: str | None = None


class Profile(msgspec.Struct, omit_defaults=True):
    """All that one member has told the bot in one server, apart from ratings."""

    yelp_id: str | None = None
    linked_by_admin: bool = False
    cuisines_elsewhere: dict[str, float] = {}
    """What the linked reviews say about cuisines, by way of whichever imported area holds most of them."""
    preferences: Preferences = Preferences()
    questions: list[Question] = []
    vetoes: list[str] = []
    shares_needs: bool | None = None
    """Whether the table may see their needs and avoided foods; None until they have been asked."""
    start: Point | None = None
    """Where they set out from, to the nearest kilometre."""
    wants_reminders: bool = True
    how_to_pay: str = ""

    @property
    def has_used_taste(self) -> bool:
        return self.shares_needs is not None or bool(self.questions) or self.preferences != Preferences()

    @property
    def needs_are_public(self) -> bool:
        """Someone who has never used /taste has stated none."""
        return bool(self.shares_needs) or not self.has_used_taste


async def load_profiles(db: Session, server: int, members: Collection[int] | None = None) -> dict[int, Profile]:
    return await db.json(
        dict[int, Profile],
        "SELECT json_group_object(CAST(member AS TEXT), json(details)) FROM (SELECT * FROM profiles"
        " WHERE server = ?1 AND (?2 = 'null' OR member IN (SELECT value FROM json_each(?2))) ORDER BY rowid)",
        server,
        to_json(members),
    )


async def load_profile(db: Session, server: int, member: int) -> Profile:
    return (await load_profiles(db, server, [member])).get(member, Profile())


async def links_without_tastes(db: Session) -> list[tuple[int, int, str]]:
    """Return the server, member and Yelp ID of every link whose reviews have not been found yet."""
    return await db.run(
        "SELECT server, member, json_extract(details, '$.yelp_id') AS yelp_id FROM profiles"
        " WHERE yelp_id IS NOT NULL AND coalesce(json_extract(details, '$.cuisines_elsewhere'), '{}') = '{}'"
    )


async def ensure_profiles(db: Session, server: int, members: Iterable[int]) -> None:
    await ensure_server(db, server)
    insert = "INSERT OR IGNORE INTO profiles (server, member, details) VALUES (?, ?, '{}')"
    await db.run_many(insert, [(server, member) for member in members])


async def save_profile(db: Session, server: int, member: int, profile: Profile) -> None:
    await ensure_server(db, server)
    await db.write(
        "INSERT INTO profiles (server, member, details) VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET details = excluded.details",
        server,
        member,
        to_json(profile),
    )


@asynccontextmanager
async def changing_profile(db: Database, server: int, member: int) -> AsyncIterator[Profile]:
    """Yield a member's profile within a transaction, and save it afterwards if it was changed."""
    async with db.transaction() as writing:
        before = to_json(profile := await load_profile(writing, server, member))
        yield profile
        if to_json(profile) != before:
            await save_profile(writing, server, member, profile)


async def known_members(db: Session, server: int) -> list[int]:
    return await db.column(
        "SELECT member FROM profiles WHERE server = ?1"
        " UNION SELECT member FROM participants JOIN dinners ON dinners.id = dinner WHERE server = ?1",
        server,
    )


async def load_ratings(db: Session, server: int, member: int = 0) -> list[Rating]:
    """Return the ratings of one member, or of the whole server, without their notes."""
    return await _select_ratings(db, "ratings", "''", server, member)


async def load_notes(db: Session, server: int, member: int = 0) -> list[Rating]:
    """Return every note, each with the stars and the day of the rating that it came with."""
    return await _select_ratings(db, "notes", "note", server, member)


async def _select_ratings(db: Session, table: str, note: str, server: int, member: int) -> list[Rating]:
    # One JSON text crosses from the database's thread sooner than thousands of rows.
    fields = f"json_object('member', member, 'place', place, 'stars', stars, 'day', day, 'note', {note})"
    query = f"SELECT json_group_array({fields}) FROM {table} WHERE server = ? AND ? IN (0, member)"
    return await db.json(list[Rating], query, server, member)


async def save_ratings(db: Session, server: int, ratings: Iterable[Rating]) -> None:
    """Store ratings and their notes. The newer of two ratings of a place wins, and every note is kept."""
    rows = [(server, *msgspec.structs.astuple(rating)) for rating in ratings]
    await ensure_profiles(db, server, {row[1] for row in rows})
    before = await _over_the_limits(db, server)
    await db.run_many(
        "INSERT INTO ratings VALUES (?, ?, ?, ?, ?, 0) ON CONFLICT DO UPDATE SET stars = excluded.stars,"
        " day = excluded.day, counted = counted AND stars = excluded.stars WHERE excluded.day >= day",
        [row[:-1] for row in rows],
    )
    await db.run_many("INSERT OR IGNORE INTO notes VALUES (?, ?, ?, ?, ?, ?)", [row for row in rows if row[-1]])
    if await _over_the_limits(db, server) > before:
        raise UserError(
            f"I keep {MOST_RATINGS:,} ratings a member and {MOST_IN_A_SERVER:,} a server, and as many notes. "
            "Nothing was saved. Your records in `/me` make room."
        )
    await publish_stars(db, server, {str(row[2]) for row in rows})


async def _over_the_limits(db: Session, server: int) -> int:
    """Return how many ratings and notes are too many. Those that an earlier release stored stay, and can be changed."""
    excess = 0
    for table in ("ratings", "notes"):
        counts = await db.column(f"SELECT count(*) FROM {table} WHERE server = ? GROUP BY member", server)
        excess += max(sum(counts) - MOST_IN_A_SERVER, 0) + sum(max(count - MOST_RATINGS, 0) for count in counts)
    return excess


async def delete_rating(db: Session, server: int, rating: Rating) -> None:
    await db.write(
        "DELETE FROM ratings WHERE server = ? AND member = ? AND place = ?", server, rating.member, rating.place
    )


async def load_hyperplanes(db: Session, server: int, members: Collection[int]) -> dict[tuple[int, str], bytes]:
    """The stored weights, by member and by a digest of the model and evidence that they were fitted to."""
    rows = await db.run(
        "SELECT member, fitted_to, weights FROM hyperplanes"
        " WHERE server = ? AND member IN (SELECT value FROM json_each(?))",
        server,
        to_json(members),
    )
    return {(member, fitted_to): weights for member, fitted_to, weights in rows}


async def save_hyperplanes(db: Session, server: int, hyperplanes: dict[tuple[int, str], bytes]) -> None:
    # Going through profiles skips a member who was forgotten while the weights were being fitted.
    await db.run_many(
        "INSERT OR REPLACE INTO hyperplanes SELECT server, member, ?, ? FROM profiles WHERE server = ? AND member = ?",
        [(fitted_to, weights, server, member) for (member, fitted_to), weights in hyperplanes.items()],
    )


async def opt_out(db: Session, server: int, member: int, now: datetime) -> None:
    await db.write("INSERT OR REPLACE INTO opt_outs VALUES (?, ?, ?)", server, member, now)


async def has_opted_out(db: Session, server: int, member: int) -> bool:
    return bool(await db.run("SELECT 1 FROM opt_outs WHERE member = ? AND server IN (?, 0)", member, server))
