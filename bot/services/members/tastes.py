"""Members' stated preferences, comparisons and vetoes, and the summary of what the bot has learnt."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from bot.services.context import Context
from bot.services.members.diners import evidence_of, load_diners
from bot.services.members.settings import own_profile, profile_of
from bot.services.places.editing import Editor
from bot.services.servers import Snapshot, last_snapshot, open_server
from core.places.cuisines import all_cuisines
from core.places.diets import Support
from core.places.place import Kind, Place
from core.ranking.diner import yelp_stars
from core.requests.request import Preferences
from core.taste.questions import next_question
from storage.state.members import Profile, Question

QUESTIONS_A_ROUND = 5
CHOICES = 25


class Comparison(NamedTuple):
    """A “this or that?” question. `number` is its position in the member's profile."""

    number: int
    first: Place
    second: Place
    source: str


class TasteSummary(NamedTuple):
    """What the bot knows about one member's taste."""

    profile: Profile
    has_reviews: bool
    evidence: dict[str, int]
    """How many of each thing it has learnt from, by that thing's name."""
    leanings: dict[str, float]
    vetoes: list[str]
    favourites: list[str]
    country: str

    @property
    def is_empty(self) -> bool:
        return replace(self.profile, start=None) == Profile() and not any(self.evidence.values())


async def form_contents(context: Context, taster: Editor) -> tuple[Preferences, list[str], str]:
    """Return the member's preferences, the cuisines to offer (their own, then the commonest here) and the country."""
    serves = server.area.table.serves if (server := last_snapshot(context, taster.server)) else {}
    preferences = (await profile_of(context, taster.server, taster.member)).preferences
    commonest = sorted(all_cuisines(), key=lambda name: -len(serves.get(name, ())))
    offered = list(dict.fromkeys([*preferences.likes, *preferences.dislikes, *commonest]))[:CHOICES]
    return preferences, sorted(offered, key=lambda name: all_cuisines()[name].label), server.country if server else ""


async def state_preferences(context: Context, taster: Editor, preferences: Preferences) -> Profile:
    """Save the preferences, and return the profile as it was before. Needs stay private until they are shared."""
    async with own_profile(context, taster) as profile:
        before = replace(profile)
        profile.preferences, profile.shares_needs = preferences, bool(profile.shares_needs)
    return before


async def ask(context: Context, taster: Editor) -> Comparison | None:
    """Store and return the comparison that would teach the most, or None when there is nothing left to ask."""
    server, member = await open_server(context, taster.server), taster.member
    area, profile = server.area, await profile_of(context, server.id, member)
    if not area.facts.reviews:  # Nothing would tell the two places apart.
        return None
    evidence = evidence_of(area, profile, server.ratings[member], server.saves[member])
    asked = {area.rows[place] for q in profile.questions for place in (q.first, q.second) if place in area.rows}
    loved = [area.table.serves[name] for name in profile.preferences.likes if name in area.table.serves]
    pair = await context.compute(
        lambda: next_question(area.taste, evidence, _worth_asking(server, profile), asked, loved)
    )
    if pair is None:
        return None
    first, second = (area.places[row] for row in pair)
    async with own_profile(context, taster) as profile:
        profile.questions.append(Question(first.id, second.id))
    return Comparison(len(profile.questions) - 1, first, second, area.facts.source)


async def answer(context: Context, taster: Editor, number: int, side: int) -> None:
    """Record the winner of a comparison. `side` is 0 for the first place and 1 for the second."""
    async with own_profile(context, taster) as profile:
        for question in profile.questions[number : number + 1]:
            question.winner = question.second if side else question.first


async def summarise(context: Context, taster: Editor) -> TasteSummary:
    server, member = await open_server(context, taster.server), taster.member
    area, profile = server.area, await profile_of(context, server.id, member)
    [diner] = await load_diners(context, server, [member])
    favourites = server.favourites_of(member)
    evidence = {
        "favourite": len(favourites),
        "rating": len(server.ratings[member]),
        "answer": sum(bool(question.winner) for question in profile.questions),
        "Yelp rating": len(yelp_stars(area, profile.yelp_id)),
    }
    leanings = await context.compute(lambda: area.taste.explainer.leanings(diner.hyperplane))
    vetoes, loved = (sorted(area.places[row].name for row in rows) for rows in (diner.vetoes, area.rows_of(favourites)))
    return TasteSummary(profile, bool(area.facts.reviews), evidence, leanings, vetoes, loved, server.country)


def _worth_asking(server: Snapshot, profile: Profile) -> np.ndarray:
    table, preferences = server.area.table, profile.preferences
    unwanted = table.serving(preferences.dislikes) | table.rests_on(preferences.off_the_plate)
    fits = ~(table.closed | table.takeaway_only | unwanted)
    for need in preferences.needs:
        fits &= ~table.meets(need, Support.NO)
    sit_down = fits & table.of_kinds([Kind.RESTAURANT])
    chosen = sit_down if sit_down.sum() > 2 * QUESTIONS_A_ROUND else fits
    return np.flatnonzero(chosen[: len(server.area.taste.features)])
