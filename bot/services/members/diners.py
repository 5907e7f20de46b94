"""Turning Yelp IDs and members into diners."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import msgspec
import numpy as np

from bot.services.context import Context
from bot.services.servers import ServerContext
from core.area import Area
from core.dinner.model import Rating, Vote
from core.places.answers import Answer, agreed
from core.places.diets import Need, Support
from core.places.saves import Save
from core.ranking.diner import Diner, Finding, yelp_stars
from core.ranking.fairness import credit
from core.ranking.weights import RATINGS
from core.requests.request import Preferences
from core.taste.config import TASTE
from core.taste.model import Evidence, Rated
from storage.state.answers import private_answers
from storage.state.dinners import Outing, final_votes, outings_of
from storage.state.members import Profile, load_hyperplanes, load_profiles, load_ratings, save_hyperplanes
from storage.state.saves import load_saves

MEMORY = timedelta(days=180)
NEWEST_NOTES = 50


async def load_diners(
    context: Context, server: ServerContext, members: Sequence[int], at: datetime | None = None
) -> list[Diner]:
    """A member's stored hyperplane is used as long as their evidence and the model stand, and refitted otherwise."""
    db, area, at = context.db, server.area, at or server.now
    profiles, stored = await load_profiles(db, server.id, members), await load_hyperplanes(db, server.id, members)
    ratings: defaultdict[int, list[Rating]] = defaultdict(list)
    for rating in await load_ratings(db, server.id, members):
        ratings[rating.member].append(rating)
    saves = await load_saves(db, server.id, members)
    outings = await outings_of(db, server.id, members, server.now - MEMORY)
    votes = await final_votes(db, server.id, members, TASTE.newest_votes)
    answers = await private_answers(db, server.id, members)
    refitted: dict[tuple[int, str], bytes] = {}

    def diner_for(member: int) -> Diner:
        profile, hyperplane = profiles.get(member, Profile()), area.taste.crowd
        own_saves = [save for save in saves if save.member == member]
        evidence = evidence_of(area, profile, ratings[member], own_saves)
        evidence = replace(evidence, votes=_vote_rows(area, votes[member]))
        if member in profiles:
            key = member, _digest(area, evidence)
            if key not in stored:
                stored[key] = refitted[key] = area.taste.hyperplane(evidence).astype(np.float32).tobytes()
            hyperplane = np.frombuffer(stored[key], np.float32)
        elif evidence.votes:  # Hyperplanes are stored with profiles, and a few votes are quick to fit.
            hyperplane = area.taste.hyperplane(evidence)
        own_outings = [outing for outing in outings if outing.member == member]
        diner = _diner(area, hyperplane, profile, ratings[member], own_outings, at)
        known = diner.known or bool(evidence.ratings)  # Favourites are among those.
        return replace(diner, known=known, findings=_findings(area, profile, answers[member]))

    diners = await context.compute(lambda: [diner_for(member) for member in members])
    if refitted:
        async with db.transaction() as writing:
            await save_hyperplanes(writing, server.id, refitted)
    return diners


def evidence_of(area: Area, profile: Profile, ratings: Sequence[Rating], saves: Sequence[Save]) -> Evidence:
    """A favourite counts as a top rating, unless the member has rated the place, here or on Yelp."""
    rows = area.rows
    comparisons = [(q.winner, q.second if q.winner == q.first else q.first) for q in profile.questions if q.winner]
    has_history = bool(profile.yelp_id and area.taste.history(profile.yelp_id))
    rated = [Rated(rows[one.place], one.stars, one.day) for one in ratings if one.place in rows]
    favourites = {rows[save.place]: save.day for save in saves if save.is_favourite and save.place in rows}
    unrated = favourites.keys() - {one.place for one in rated} - yelp_stars(area, profile.yelp_id).keys()
    return Evidence(
        yelp_id=profile.yelp_id,
        ratings=[*rated, *(Rated(row, RATINGS.favourite_stars, favourites[row]) for row in sorted(unrated))],
        comparisons=[(rows[winner], rows[loser]) for winner, loser in comparisons if winner in rows and loser in rows],
        cuisines={} if has_history else profile.cuisines_elsewhere,
        corrected=area.corrected,
    )


def _vote_rows(area: Area, votes: Sequence[Vote]) -> list[list[int]]:
    """Each vote's place and then its rivals. A vote says nothing unless the area has the place and a rival."""
    cards = (area.rows_of([vote.place_id, *vote.shown]) for vote in votes if vote.place_id in area.rows)
    return [rows for card in cards if len(rows := list(dict.fromkeys(card))) > 1]


def _findings(area: Area, profile: Profile, answers: Sequence[Answer]) -> tuple[Finding, ...]:
    return tuple(
        Finding(area.rows[place], Need(need), Support(support))
        for (place, need), support in agreed(answers).items()
        if place in area.rows and need in profile.preferences.needs
    )


def _digest(area: Area, evidence: Evidence) -> str:
    inputs = area.facts.version, area.taste.fingerprint, replace(evidence, corrected={})
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:32]


def _diner(
    area: Area,
    hyperplane: np.ndarray,
    profile: Profile,
    ratings: Sequence[Rating],
    outings: Sequence[Outing],
    at: datetime,
) -> Diner:
    rows = area.rows
    stars = yelp_stars(area, profile.yelp_id)
    stars |= {rows[rating.place]: rating.stars for rating in ratings if rating.place in rows}
    noted = sorted((rating for rating in ratings if rating.note), key=lambda rating: rating.day)[-NEWEST_NOTES:]
    answered = any(question.winner for question in profile.questions)
    nearest_last = sorted(outings, key=lambda outing: -abs(at.timestamp() - outing.at))
    return Diner(
        hyperplane,
        profile.preferences,
        stars,
        vetoes=[rows[place] for place in profile.vetoes if place in rows],
        days_since_visit={
            rows[one.place]: (at.timestamp() - one.at) / 86400 for one in nearest_last if one.place in rows
        },
        credit=credit([outing.owed for outing in outings]),
        yelp_id=profile.yelp_id,
        notes=[rating.as_note for rating in noted],
        known=bool(stars or answered or profile.cuisines_elsewhere or profile.preferences != Preferences()),
        has_used_taste=profile.has_used_taste,
        shares_needs=bool(profile.shares_needs),
        start=profile.start,
    )
