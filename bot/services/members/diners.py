"""Turning members into diners."""

import asyncio
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import msgspec
import numpy as np

from bot.services.context import Context
from bot.services.servers import Snapshot
from core.area import Area
from core.dinner.model import Rating, Vote
from core.menus.menu import Note
from core.places.answers import findings
from core.places.saves import Save
from core.ranking.diner import Diner, yelp_stars
from core.ranking.fairness import credit
from core.ranking.opinions import FAVOURITE_STARS
from core.taste.config import TASTE
from core.taste.model import Evidence, Rated
from storage.state.histories import load_outings, load_votes
from storage.state.members import Profile, load_hyperplanes, load_profiles, save_hyperplanes

MEMORY = timedelta(days=180)
NEWEST_NOTES = 50


async def load_diners(
    context: Context, server: Snapshot, members: Sequence[int], at: datetime | None = None
) -> list[Diner]:
    """Return the members as diners at that time. A hyperplane is refitted if its evidence or the model changed."""
    db, area, rows, meal = context.db, server.area, server.area.rows, (at or server.now).timestamp()
    profiles, stored, outings, votes = await asyncio.gather(
        load_profiles(db, server.id, members),
        load_hyperplanes(db, server.id, members),
        load_outings(db, server.id, members, server.now - MEMORY),
        load_votes(db, server.id, members, TASTE.newest_votes),
    )
    model = _digest(area.facts, server.facts)
    refitted: dict[tuple[int, str], bytes] = {}

    def diner_for(member: int) -> Diner:
        profile, ratings = profiles.get(member, Profile()), server.ratings[member]
        saves, said = server.saves[member], (profile.yelp_id, profile.cuisines_elsewhere, profile.questions)
        if (key := (member, _digest(model, said, ratings, saves, votes[member]))) not in stored:
            evidence = replace(evidence_of(area, profile, ratings, saves), votes=_vote_rows(area, votes[member][::-1]))
            stored[key] = area.taste.hyperplane(evidence).astype(np.float32).tobytes()
            if member in profiles:
                refitted[key] = stored[key]
        visits = sorted(outings[member], key=lambda one: -abs(meal - one.at))  # A place's nearest visit comes last.
        own_stars = {rows[one.place]: one.stars for one in ratings if one.place in rows}
        return replace(
            diner_for_dishes(server, member, profile),
            hyperplane=np.frombuffer(stored[key], np.float32),
            stars=yelp_stars(area, profile.yelp_id) | own_stars,
            vetoes=area.rows_of(profile.vetoes),
            days_since_visit={rows[one.place]: (meal - one.at) / 86400 for one in visits if one.place in rows},
            credit=credit([outing.owed for outing in outings[member]]),
            findings=findings(area.places, rows, server.answers[member]),
            start=None if server.town else profile.start,
            has_used_taste=profile.has_used_taste,
        )

    diners = await context.compute(lambda: [diner_for(member) for member in members])
    if refitted:
        async with db.transaction() as writing:
            await save_hyperplanes(writing, server.id, refitted)
    return diners


def diner_for_dishes(server: Snapshot, member: int, profile: Profile) -> Diner:
    """Return as much of a diner as chooses their dishes, without what ranks places."""
    notes = sorted(server.notes[member], key=lambda one: one.day)[-NEWEST_NOTES:]
    baskets = server.baskets[member][:NEWEST_NOTES]
    return Diner(
        np.zeros(0),
        profile.preferences,
        yelp_id=profile.yelp_id,
        notes=[*(Note(one.note, one.stars) for one in notes), *(one.note for one in baskets)],
        needs_are_public=profile.needs_are_public,
    )


def evidence_of(area: Area, profile: Profile, ratings: Sequence[Rating], saves: Sequence[Save]) -> Evidence:
    """What a member's taste is fitted to. A favourite that they have not rated counts as a top rating."""
    rows = area.rows
    comparisons = [(q.winner, q.second if q.winner == q.first else q.first) for q in profile.questions if q.winner]
    reviewed = yelp_stars(area, profile.yelp_id)
    rated = [Rated(rows[one.place], one.stars, one.day) for one in ratings if one.place in rows]
    favourites = {rows[save.place]: save.day for save in saves if save.is_favourite and save.place in rows}
    unrated = favourites.keys() - {one.place for one in rated} - reviewed.keys()
    return Evidence(
        yelp_id=profile.yelp_id,
        ratings=[*rated, *(Rated(row, FAVOURITE_STARS, favourites[row]) for row in sorted(unrated))],
        comparisons=[(rows[winner], rows[loser]) for winner, loser in comparisons if winner in rows and loser in rows],
        cuisines={} if reviewed else profile.cuisines_elsewhere,
        corrected=area.corrected,
    )


def _vote_rows(area: Area, votes: Sequence[Vote]) -> list[list[int]]:
    """Each vote's place and then its rivals. A vote says nothing unless the area has the place and a rival."""
    cards = (area.rows_of([vote.place_id, *vote.shown]) for vote in votes if vote.place_id in area.rows)
    return [rows for card in cards if len(rows := list(dict.fromkeys(card))) > 1]


def _digest(*inputs: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(inputs)).hexdigest()[:32]
