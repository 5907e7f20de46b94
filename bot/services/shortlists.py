"""Drawing a dinner's picks for the people who are coming."""

from collections.abc import Collection, Sequence

from bot.services.context import Context
from bot.services.diners import load_diners
from bot.services.homes import Home
from core.group.candour import CROWD, Candour, candour_for
from core.group.impasse import find_impasse
from core.group.picks import Pick, describe_pick
from core.group.ranking import rank
from core.group.request import Diner
from core.menus.model import Note, NotesByRow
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

    wishes, vetoed = dinner.wishes, rows_of(dinner.vetoed)
    all_notes = await _notes_by_row(context, home) if wishes.craving else []
    ranking = await context.compute(lambda: rank(area, diners, wishes, server_stars, vetoed, all_notes))
    count, kept_rows = count or max(len(dinner.picks), FIRST_PICKS), rows_of([pick.place_id for pick in kept])
    rows = await context.compute(
        lambda: ranking.shortlist(count, kept_rows, rows_of(dinner.passed_over)) or ranking.shortlist(count)
    )
    noted = await _notes_by_row(context, home, [area.places[row].id for row in rows])
    candour = _candour(dinner, members)

    def describe(row: int) -> Pick:
        return describe_pick(area, ranking, row, diners, candour, [note for at, note in noted if at == row])

    dinner.picks = await context.compute(lambda: [describe(row) for row in rows])
    dinner.impasse = None
    if not rows:
        earliest = home.now.replace(tzinfo=None)
        impasse = await context.compute(lambda: find_impasse(area, diners, wishes, earliest, vetoed, all_notes))
        hides_whose = candour is not Candour.NONE and (_dines_alone(dinner) or len(members) >= CROWD)
        dinner.impasse = impasse if hides_whose else impasse.discreet()
    dinner.source, dinner.miles, dinner.zone_is_guessed = area.facts.source, home.settings.miles, home.zone_is_guessed
    # After a Join or Leave the count would say whether that one person is known.
    dinner.strangers = 0 if dinner.party_changed else sum(not diner.known for diner in members)
    dinner.offered += [pick.place_id for pick in dinner.picks if pick.place_id not in dinner.offered]
    for seat, diner, happiness in zip(seats, members, ranking.happiness[:, rows].tolist(), strict=False):
        seat.happiness = {pick.place_id: z + diner.credit for pick, z in zip(dinner.picks, happiness, strict=True)}
        seat.vote = seat.vote if seat.vote in seat.happiness else None


async def _notes_by_row(context: Context, home: Home, places: Collection[str] | None = None) -> NotesByRow:
    rows, ratings = home.area.rows, await load_notes(context.db, home.id, places)
    return [(rows[one.place], Note(one.note, one.stars)) for one in ratings if one.place in rows]


def _candour(dinner: Dinner, members: Sequence[Diner]) -> Candour:
    if dinner.party_changed:
        return Candour.NONE
    return Candour.FULL if _dines_alone(dinner) else candour_for(members, dinner.party.guests)


def _dines_alone(dinner: Dinner) -> bool:
    party = dinner.party
    return [seat.member for seat in party.seats] == [dinner.host] and not (party.guests or party.is_open)
