"""What members say about their own taste, and what the bot has made of it."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bot.services.context import Context
from bot.services.members.diners import evidence_of, load_diners
from bot.services.servers import ServerContext, open_server
from core.places.cuisines import all_cuisines
from core.places.diets import Support
from core.places.place import Kind, Place
from core.places.table import KIND_CODE
from core.requests.request import Preferences
from core.taste.questions import next_question
from storage.state.members import Profile, Question, load_profile, load_ratings, save_profile

QUESTIONS_A_ROUND = 5
CHOICES = 25


@dataclass(frozen=True)
class Comparison:
    number: int
    first: Place
    second: Place
    source: str


@dataclass(frozen=True)
class TasteSummary:
    profile: Profile
    ratings: int
    yelp_ratings: int
    leanings: dict[str, float]
    vetoes: list[str]


async def form_contents(context: Context, server: int, member: int) -> tuple[Preferences, list[str]]:
    """The member's answers so far, and the cuisines to offer: their own, then the commonest here."""
    serves = (await open_server(context, server, needs_places=False)).area.table.serves
    said = (await load_profile(context.db, server, member)).preferences
    commonest = sorted(all_cuisines(), key=lambda name: -len(serves.get(name, ())))
    offered = list(dict.fromkeys([*said.likes, *said.dislikes, *commonest]))[:CHOICES]
    return said, sorted(offered, key=lambda name: all_cuisines()[name].label)


async def state_preferences(context: Context, server: int, member: int, preferences: Preferences) -> Profile:
    """Return the profile as it was before. Needs are private until their owner says otherwise."""
    async with context.db.transaction() as writing:
        before = await load_profile(writing, server, member)
        after = replace(before, preferences=preferences, shares_needs=bool(before.shares_needs))
        await save_profile(writing, server, member, after)
    return before


async def share_needs(context: Context, server: int, member: int, shared: bool) -> Profile:
    async with context.db.transaction() as writing:
        profile = await load_profile(writing, server, member)
        profile.shares_needs = shared
        await save_profile(writing, server, member, profile)
    return profile


async def ask(context: Context, server: int, member: int) -> Comparison | None:
    """The "this or that?" that would teach the most, or None when there is nothing left to ask."""
    home = await open_server(context, server, needs_places=False)
    area, profile = home.area, await load_profile(context.db, server, member)
    evidence = evidence_of(area, profile, await load_ratings(context.db, server, [member]))
    asked = {area.rows[place] for q in profile.questions for place in (q.first, q.second) if place in area.rows}
    loved = [area.table.serves[name] for name in profile.preferences.likes if name in area.table.serves]
    pair = await context.compute(
        lambda: next_question(area.taste, evidence, _worth_asking(home, profile), asked, loved)
    )
    if pair is None:
        return None
    first, second = (area.places[row] for row in pair)
    async with context.db.transaction() as writing:
        profile = await load_profile(writing, server, member)
        profile.questions.append(Question(first.id, second.id))
        await save_profile(writing, server, member, profile)
    return Comparison(len(profile.questions) - 1, first, second, area.facts.source)


async def answer(context: Context, server: int, member: int, number: int, side: int) -> None:
    """`side` is 0 for the first place and 1 for the second."""
    async with context.db.transaction() as writing:
        profile = await load_profile(writing, server, member)
        for question in profile.questions[number : number + 1]:
            question.winner = question.second if side else question.first
            await save_profile(writing, server, member, profile)


async def portrait(context: Context, server: int, member: int) -> TasteSummary:
    home = await open_server(context, server, needs_places=False)
    area, profile = home.area, await load_profile(context.db, server, member)
    [diner] = await load_diners(context, home, [member])
    return TasteSummary(
        profile,
        ratings=len(await load_ratings(context.db, server, [member])),
        yelp_ratings=len(area.yelp_stars(profile.yelp_id)),
        leanings=await context.compute(lambda: area.taste.leanings(diner.hyperplane)),
        vetoes=[area.places[row].name for row in diner.vetoes],
    )


def _worth_asking(home: ServerContext, profile: Profile) -> np.ndarray:
    table, said = home.area.table, profile.preferences
    fits = ~(table.closed | table.takeaway_only | table.serving(said.dislikes) | table.rests_on(said.off_the_plate))
    for need in said.needs:
        fits &= ~table.meets(need, Support.NO)
    sit_down = fits & (table.kind == KIND_CODE[Kind.RESTAURANT])
    return np.flatnonzero(
        (sit_down if sit_down.sum() > 2 * QUESTIONS_A_ROUND else fits)[: len(home.area.taste.features)]
    )
