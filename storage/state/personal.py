"""Everything held on one person, across all servers: to hand over, or to erase."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

import msgspec
import numpy as np

from storage.state.database import Session
from storage.state.dinners import Seat, Stage, dinners_of, save_dinner
from storage.state.members import EVERY_SERVER, Profile, load_ratings, opt_out
from storage.state.weeklies import load_weeklies, unseat

FORGOTTEN = f"SELECT member, at FROM opt_outs WHERE server = {EVERY_SERVER}"
"""Who asked to be forgotten, and when. A restore also asks this of files from other releases."""


async def everything_about(db: Session, member: int) -> dict[str, Any]:
    servers = {}
    for server, details, weights in await db.run(
        "SELECT server, details, weights FROM profiles LEFT JOIN hyperplanes USING (server, member) WHERE member = ?",
        member,
    ):
        profile = msgspec.json.decode(details, type=Profile)
        ratings = await load_ratings(db, server, [member])
        servers[str(server)] = {
            "profile": profile,
            "foods_avoided": [str(food.name).lower() for food in profile.preferences.avoids],
            "ratings": [
                {
                    "place": one.place,
                    "stars": one.stars,
                    "date": date(1970, 1, 1) + timedelta(one.day),
                    "note": one.note,
                }
                for one in ratings
            ],
            "hyperplane": np.frombuffer(weights or b"", np.float32).tolist(),
        }
    return {
        "discord_id": str(member),
        "servers": servers,
        "dinners": [
            {
                "server": str(dinner.server),
                "at": dinner.meal_at,
                "hosted": dinner.host == member,
                "went_to": dinner.went_to,
                "seat": _own_part(dinner.seat_of(member)),
            }
            for dinner in await dinners_of(db, member)
        ],
        "weekly_dinners": [
            {"server": str(weekly.server), "next": weekly.wishes.at, "hosted": weekly.host == member}
            for weekly in await load_weeklies(db)
            if weekly.involves(member)
        ],
        "opted_out_of_admin_links": [
            {"server": str(server or "all"), "at": datetime.fromtimestamp(at, UTC)}
            for server, at in await db.run("SELECT server, at FROM opt_outs WHERE member = ?", member)
        ],
    }


def _own_part(seat: Seat | None) -> dict[str, Any] | None:
    """What they are owed is left out: beside their own happiness, it gives away the other diners'."""
    return {"name": seat.name, "vote": seat.vote, "happiness": seat.happiness} if seat else None


async def erase(db: Session, member: int, now: datetime) -> None:
    """Leaves one mark, which stops admins from linking the member again and a restore from bringing them back."""
    await db.run("DELETE FROM profiles WHERE member = ?", member)
    await db.run("DELETE FROM opt_outs WHERE member = ?", member)
    await opt_out(db, EVERY_SERVER, member, now)
    for dinner in await dinners_of(db, member):
        dinner.party.seats = [seat for seat in dinner.party.seats if seat.member != member]
        dinner.host = None if dinner.host == member else dinner.host
        # With the other seats, a group's average would still give the missing person's score.
        dinner.party_changed = True
        for pick in filter(None, (*dinner.picks, dinner.winner)):
            pick.least = pick.average = 0.0
        if dinner.stage is Stage.VOTING and dinner.message:
            dinner.due_at = now  # Its card still names them.
        if dinner.party.seats and dinner.stage is not Stage.PICKING:
            await save_dinner(db, dinner)
        else:
            await db.run("DELETE FROM dinners WHERE id = ?", dinner.id)
    for weekly in await load_weeklies(db):
        if weekly.involves(member):
            await unseat(db, weekly, member)
