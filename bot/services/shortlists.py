"""Drawing a dinner's picks for the people who are coming."""

from collections.abc import Collection, Sequence

from bot.services.context import Context
from bot.services.diners import load_diners
from bot.services.homes import Home
from core.group.candour import Candour, candour_for
from core.group.impasse import find_impasse
from core.group.picks import Pick, describe_pick
from core.group.ranking import rank
from core.group.request import Diner
from core.menus.model import Note
from storage.state.dinners import Dinner
from storage.state.members import load_notes, star_totals

FIRST_PICKS = 3
MOST_PICKS = 6


async def draw(context: Context, home: Home, dinner: Dinner, count: int = 0, kept: Sequence[Pick] = ()) -> None:
    """Rank afresh and put `count` picks on the dinner, `kept` first. A vote for a pick that goes is dropped."""
    # In a rush, taking turns gets the first cards out at once and keeps one ranking in memory instead of hundreds.
    async with context.lock("draw"):
        await _draw(context, home, dinner, count, kept)


async def _draw(context: Context, home: Home, dinner: Dinner, count: int, kept: Sequence[Pick]) -> None:
    area, seats = home.area, dinner.party.seats
    members = await load_diners(context, home, [seat.member for seat in seats], dinner.meal_at)
    diners = members + [Diner(area.taste.crowd)] * dinner.party.guests
    totals = await star_totals(context.db, home.id)
    server_stars = {area.rows[place]: (total, raters) for place, total, raters in totals if place in area.rows}

    def rows_of(places: Collection[str]) -> list[int]:
        return [area.rows[place] for place in places if place in area.rows]

    ranking = await context.compute(lambda: rank(area, diners, dinner.wishes, server_stars, rows_of(dinner.vetoed)))
    count, kept_rows = count or max(len(dinner.picks), FIRST_PICKS), rows_of([pick.place_id for pick in kept])
    rows = await context.compute(
        lambda: ranking.shortlist(count, kept_rows, rows_of(dinner.passed_over)) or ranking.shortlist(count)
    )
    noted = await load_notes(context.db, home.id, [area.places[row].id for row in rows])
    candour = _candour(dinner, members)

    def describe(row: int) -> Pick:
        notes = [Note(rating.note, rating.stars) for rating in noted if rating.place == area.places[row].id]
        return describe_pick(area, ranking, row, diners, candour, notes)

    dinner.picks = await context.compute(lambda: [describe(row) for row in rows])
    dinner.impasse = None
    if not rows:
        earliest, vetoed = home.now.replace(tzinfo=None), rows_of(dinner.vetoed)
        dinner.impasse = await context.compute(lambda: find_impasse(area, diners, dinner.wishes, earliest, vetoed))
        dinner.impasse = dinner.impasse.discreet() if candour is Candour.NONE else dinner.impasse
    dinner.source, dinner.miles = area.facts.source, home.settings.miles
    # After a Join or Leave the count would say whether that one person is known.
    dinner.strangers = 0 if dinner.party_changed else sum(not diner.known for diner in members)
    dinner.offered += [pick.place_id for pick in dinner.picks if pick.place_id not in dinner.offered]
    for seat, diner, happiness in zip(seats, members, ranking.happiness[:, rows].tolist(), strict=False):
        seat.happiness = {pick.place_id: z + diner.credit for pick, z in zip(dinner.picks, happiness, strict=True)}
        seat.vote = seat.vote if seat.vote in seat.happiness else None


def _candour(dinner: Dinner, members: Sequence[Diner]) -> Candour:
    party = dinner.party
    if dinner.party_changed:
        return Candour.NONE
    alone = [seat.member for seat in party.seats] == [dinner.host] and not (party.guests or party.is_open)
    return Candour.FULL if alone else candour_for(members, party.guests)
