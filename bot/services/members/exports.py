"""Everything held on one person, as JSON that they can read."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec
import numpy as np

from bot.services.context import Context
from bot.services.members.settings import profile_of
from bot.services.servers import open_server
from core.days import day_of
from core.dinner.model import Dinner
from core.errors import UserError
from core.money import Money
from core.requests.request import DinnerRequest
from storage.state.answers import load_answers
from storage.state.dinners import dinners_of
from storage.state.jobs import jobs_asked_by
from storage.state.ledger import entries_of, load_debts, servers_of
from storage.state.members import load_notes, load_ratings
from storage.state.personal import absences_of, hyperplanes_of, opt_outs_of
from storage.state.saves import load_saves
from storage.state.weeklies import load_weeklies

Json = dict[str, Any]
PlaceNamer = Callable[[str], Json]


async def export(context: Context, member: int, server_names: Mapping[int, str]) -> bytes:
    db = context.db
    hyperplanes, dinners = await hyperplanes_of(db, member), await dinners_of(db, member)
    servers = {*hyperplanes, *(dinner.server for dinner in dinners)}
    namers = {server_id: await _place_namer(context, server_id) for server_id in servers}

    def in_server(server_id: int) -> Json:
        return {"server": str(server_id or "all"), "server_name": server_names.get(server_id)}

    def dated(marks: list[tuple[int, float]]) -> list[Json]:
        return [in_server(server_id) | {"at": datetime.fromtimestamp(at, UTC)} for server_id, at in marks]

    held = {
        "discord_id": str(member),
        "servers": {
            str(server_id): {
                "name": server_names.get(server_id),
                **await _taste(context, server_id, member, namers[server_id]),
                "hyperplane": np.frombuffer(weights or b"", np.float32).tolist(),
            }
            for server_id, weights in hyperplanes.items()
        },
        "dinners": [in_server(one.server) | _dinner(one, member, namers[one.server]) for one in dinners],
        "weekly_dinners": [
            in_server(weekly.server) | {"next": weekly.request.at} | _hosting(weekly.host == member, weekly.request)
            for weekly in await load_weeklies(db)
            if weekly.involves(member)
        ],
        "shares_and_payments": [
            in_server(server_id)
            | {"kind": "payment" if is_payment else "share", "paid_by": str(creditor), "for": str(debtor)}
            | {"amount": Money(amount, currency).number, "currency": currency, "at": datetime.fromtimestamp(at, UTC)}
            for server_id, is_payment, creditor, debtor, amount, currency, at in await entries_of(db, member)
        ],
        "balances": [
            in_server(server_id)
            | {"with": str(debt.other), "owed_to_you": debt.money.number, "currency": debt.money.currency}
            for server_id in await servers_of(db, member)
            for debt in await load_debts(db, server_id, member)
        ],
        "admin_work_under_way": [in_server(job.server) | {"kind": job.kind} for job in await jobs_asked_by(db, member)],
        "opted_out_of_admin_links": dated(await opt_outs_of(db, member)),
        "found_to_have_left": dated(await absences_of(db, member)),
    }
    return await context.compute(lambda: msgspec.json.format(msgspec.json.encode(held)))


async def _place_namer(context: Context, server_id: int) -> PlaceNamer:
    """Return a function that gives a place's ID and name. The name is null if the area no longer has the place."""
    area = None
    with suppress(UserError):
        area = (await open_server(context, server_id)).area

    def named(place: str) -> Json:
        return {"place": place, "name": area.places[area.rows[place]].name if area and place in area.rows else None}

    return named


async def _taste(context: Context, server_id: int, member: int, named: PlaceNamer) -> Json:
    profile = await profile_of(context, server_id, member)
    preferences = profile.preferences
    return {
        "cuisines_loved": preferences.likes,
        "cuisines_disliked": preferences.dislikes,
        "needs": preferences.needs,
        "foods_avoided": [str(food.name).lower() for food in preferences.avoids],
        "needs_shared_with_the_table": bool(profile.shares_needs),
        "price_limit": "$" * preferences.max_price if preferences.max_price else None,
        "reminders": profile.wants_reminders,
        "how_to_pay": profile.how_to_pay,
        "starting_point": profile.start,
        "yelp": profile.yelp_id
        and {"id": profile.yelp_id, "linked_by_admin": profile.linked_by_admin, "cuisines": profile.cuisines_elsewhere},
        "vetoes": [named(place) for place in profile.vetoes],
        "this_or_that": [
            {"between": [named(one.first), named(one.second)], "chose": one.winner and named(one.winner)}
            for one in profile.questions
        ],
        "saves": [
            named(one.place) | {"as": one.kind, "date": day_of(one.day), "why": one.why, "shown_as": one.member_name}
            for one in await load_saves(context.db, server_id, member)
        ],
        "ratings": [
            named(one.place) | {"stars": one.stars, "date": day_of(one.day)}
            for one in await load_ratings(context.db, server_id, member)
        ],
        "notes": [
            named(one.place) | {"date": day_of(one.day), "note": one.note}
            for one in await load_notes(context.db, server_id, member)
        ],
        "answers": [
            named(one.place) | {one.topic: one.value, "date": day_of(one.day), "is_public": one.is_public}
            for one in await load_answers(context.db, server_id, member)
        ],
    }


def _dinner(dinner: Dinner, member: int, named: PlaceNamer) -> Json:
    """Describe the member's part in a dinner. Their fairness credit is left out, as it reveals others' scores."""
    participant, vote = dinner.participant(member), dinner.votes.get(member)
    return {
        "at": dinner.meal_at,
        **_hosting(dinner.host == member, dinner.request),
        "went_to": dinner.went_to and {"place": dinner.went_to[0], "name": dinner.went_to[1]},
        "stars": participant and participant.rating and participant.rating.stars,
        "suggested": [named(one.place_id) for one in dinner.candidates if one.added_by == member],
        "seat": participant
        and {
            "name": participant.name,
            "status": participant.status,
            "guests": participant.guests,
            "can_make": participant.can_make,
            "order": participant.order,
            "vote": vote and named(vote.place_id),
            "voted_among": vote and [*map(named, vote.shown)],
            "happiness": [named(place) | {"happiness": round(z, 2)} for place, z in participant.happiness.items()],
        },
    }


def _hosting(is_host: bool, request: DinnerRequest) -> Json:
    """Say whether they hosted. Only the host gets the request, since its spot may be their home."""
    return {"hosted": True, "request": request} if is_host else {"hosted": False}
