"""Drawing a dinner's picks for the people who are coming."""

from collections.abc import Collection, Sequence

from bot.services.context import Context
from bot.services.members.diners import load_diners
from bot.services.places.notes import notes_for_cravings
from bot.services.servers import ServerContext
from core.menus.model import Note
from core.ranking.context import RankingContext
from core.ranking.limits import Limit, left_by, public_limits
from core.ranking.no_results import NoResults, explain_no_results
from core.ranking.picks import Pick, describe_pick
from core.ranking.privacy import PublicView
from core.ranking.rank import Ranking, rank
from core.ranking.widening import widened
from core.requests.request import Diner
from storage.state.dinners import Dinner
from storage.state.members import load_notes, star_totals

FIRST_PICKS = 3
MOST_PICKS = 6


async def refresh_picks(
    context: Context, home: ServerContext, dinner: Dinner, count: int = 0, kept: Sequence[Pick] = ()
) -> None:
    """Rank afresh and put `count` picks on the dinner, `kept` first. A vote for a pick that goes is dropped."""
    # In a rush, taking turns gets the first cards out at once and keeps one ranking in memory instead of hundreds.
    async with context.lock("draw"):
        await _draw(context, home, dinner, count, kept)


async def _draw(context: Context, home: ServerContext, dinner: Dinner, count: int, kept: Sequence[Pick]) -> None:
    area, seats = home.area, dinner.party.seats
    members = await load_diners(context, home, [seat.member for seat in seats], dinner.meal_at)
    diners = members + [Diner(area.taste.crowd)] * dinner.party.guests
    totals = await star_totals(context.db, home.id)
    server_stars = {area.rows[place]: (total, raters) for place, total, raters in totals if place in area.rows}

    def rows_of(places: Collection[str]) -> list[int]:
        return [area.rows[place] for place in places if place in area.rows]

    wishes, vetoed = dinner.wishes, rows_of(dinner.vetoed)
    all_notes = await notes_for_cravings(context, home) if wishes.craving else []
    count, kept_rows = count or max(len(dinner.picks), FIRST_PICKS), rows_of([pick.place_id for pick in kept])
    meal = await context.compute(lambda: RankingContext.for_meal(area, wishes, all_notes))

    def choose() -> dict[int, Ranking]:
        """Each pick's row, with the ranking that it came from."""
        chosen: dict[int, Ranking] = {}
        for wider in widened(meal):
            ranking = rank(area, diners, wider, server_stars, vetoed, all_notes)
            wanted, so_far = FIRST_PICKS if chosen else count, list(dict.fromkeys([*chosen, *kept_rows]))
            rows = ranking.shortlist(wanted, so_far, rows_of(dinner.passed_over)) or ranking.shortlist(wanted)
            chosen |= {row: ranking for row in rows if row not in chosen}
            if len(chosen) >= FIRST_PICKS:
                break
        return chosen

    chosen = await context.compute(choose)
    noted = await _notes_by_row(context, home, [area.places[row].id for row in chosen])

    def describe() -> None:
        view, limits = PublicView.of(diners), public_limits(meal)
        fitting = left_by(limits.values())
        dinner.picks, dinner.impasse = [], None
        for row, ranking in chosen.items():
            dinner.picks.append(describe_pick(ranking, row, diners, view, [note for at, note in noted if at == row]))
            dinner.picks[-1].beyond_request = not fitting[row]
        if not fitting.any():
            dinner.impasse = explain_no_results(meal, limits, home.now.replace(tzinfo=None))
        elif not chosen:
            dinner.impasse = NoResults((Limit.PERSONAL,))

    await context.compute(describe)
    dinner.source, dinner.miles, dinner.zone_is_guessed = area.facts.source, home.settings.miles, home.zone_is_guessed
    dinner.strangers = sum(not diner.has_used_taste for diner in members)
    dinner.offered += [pick.place_id for pick in dinner.picks if pick.place_id not in dinner.offered]
    for number, (seat, diner) in enumerate(zip(seats, members, strict=True)):
        seat.happiness = {
            area.places[row].id: float(ranking.happiness[number, row]) + diner.credit for row, ranking in chosen.items()
        }
        seat.vote = seat.vote if seat.vote in seat.happiness else None


async def _notes_by_row(context: Context, home: ServerContext, places: Collection[str]) -> list[tuple[int, Note]]:
    rows, ratings = home.area.rows, await load_notes(context.db, home.id, places)
    return [(rows[one.place], Note(one.note, one.stars)) for one in ratings if one.place in rows]
