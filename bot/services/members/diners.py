"""Turning Yelp IDs and members into diners."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar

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
from storage.state.histories import History, Outing, load_histories
from storage.state.members import Profile, load_hyperplanes, load_ratings, save_hyperplanes
from storage.state.saves import load_saves

MEMORY = timedelta(days=180)
NEWEST_NOTES = 50
_Record = TypeVar("_Record", Rating, Save)


async def load_diners(
    context: Context, server: ServerContext, members: Sequence[int], at: datetime | None = None
) -> list[Diner]:
    """The members as diners. Their ratings and saves are read again only if something has changed."""
    histories = await load_histories(context.db, server.id, members, server.now - MEMORY, TASTE.newest_votes)
    versions = {
        member: (server.version, server.generation, server.area.facts, one.profile, one.version, one.votes)
        for member, one in histories.items()
    }
    diners = {member: context.cache.get((server.id, member), versions[member]) for member in members}
    if changed := {member: histories[member] for member, diner in diners.items() if diner is None}:
        for member, diner in (await _read_diners(context, server, changed)).items():
            diners[member], entries = diner, len(diner.stars) + len(diner.notes)
            context.cache.put((server.id, member), versions[member], diner, entries)
    return [_with_outings(diners[one], histories[one].outings, server.area, at or server.now) for one in members]


async def _read_diners(context: Context, server: ServerContext, histories: Mapping[int, History]) -> dict[int, Diner]:
    """Build the diners from storage. A stored hyperplane is refitted if its evidence or the model has changed."""
    db, area, members = context.db, server.area, histories.keys()
    stored, answers = await load_hyperplanes(db, server.id, members), await private_answers(db, server.id, members)
    ratings_of = _by_member(await load_ratings(db, server.id, members))
    saves_of = _by_member(await load_saves(db, server.id, members))
    refitted: dict[tuple[int, str], bytes] = {}

    def diner_for(member: int, history: History) -> Diner:
        profile, hyperplane = history.profile or Profile(), area.taste.crowd
        ratings, saves = ratings_of[member], saves_of[member]
        evidence = replace(evidence_of(area, profile, ratings, saves), votes=_vote_rows(area, history.votes[::-1]))
        if history.profile is not None:
            key = member, _digest(area, evidence)
            if key not in stored:
                stored[key] = refitted[key] = area.taste.hyperplane(evidence).astype(np.float32).tobytes()
            hyperplane = np.frombuffer(stored[key], np.float32)
        elif evidence.votes:  # Hyperplanes are stored with profiles, and a few votes are quick to fit.
            hyperplane = area.taste.hyperplane(evidence)
        return _diner(area, hyperplane, profile, ratings, saves, answers[member])

    diners = await context.compute(lambda: {member: diner_for(member, one) for member, one in histories.items()})
    if refitted:
        async with db.transaction() as writing:
            await save_hyperplanes(writing, server.id, refitted)
    return diners


def _by_member(records: Sequence[_Record]) -> defaultdict[int, list[_Record]]:
    grouped = defaultdict(list)
    for record in records:
        grouped[record.member].append(record)
    return grouped


def evidence_of(area: Area, profile: Profile, ratings: Sequence[Rating], saves: Sequence[Save]) -> Evidence:
    """What a member's taste is fitted to. A favourite that they have not rated counts as a top rating."""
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
    saves: Sequence[Save],
    answers: Sequence[Answer],
) -> Diner:
    rows = area.rows
    stars = yelp_stars(area, profile.yelp_id)
    stars |= {rows[rating.place]: rating.stars for rating in ratings if rating.place in rows}
    noted = sorted((rating for rating in ratings if rating.note), key=lambda rating: rating.day)[-NEWEST_NOTES:]
    answered = any(question.winner for question in profile.questions)
    has_favourites = any(save.is_favourite and save.place in rows for save in saves)
    has_stated = answered or profile.cuisines_elsewhere or profile.preferences != Preferences()
    return Diner(
        hyperplane,
        profile.preferences,
        stars,
        vetoes=[rows[place] for place in profile.vetoes if place in rows],
        yelp_id=profile.yelp_id,
        notes=[rating.as_note for rating in noted],
        known=bool(stars or has_favourites or has_stated),
        has_favourites=has_favourites,
        findings=_findings(area, profile, answers),
        has_used_taste=profile.has_used_taste,
        shares_needs=bool(profile.shares_needs),
        start=profile.start,
    )


def _with_outings(diner: Diner, outings: Sequence[Outing], area: Area, at: datetime) -> Diner:
    """The diner as their outings leave them, for a meal at this time."""
    if not outings:
        return diner
    meal = at.timestamp()
    away = sorted((((meal - one.at) / 86400, one.place) for one in outings), key=lambda visit: -abs(visit[0]))
    days = {row: since for since, place in away if (row := area.rows.get(place)) is not None}  # The nearest wins.
    return replace(diner, days_since_visit=days, credit=credit([outing.owed for outing in outings]))
