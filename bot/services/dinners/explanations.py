"""The private answer to "For me"."""

from dataclasses import dataclass

from bot.services.context import Context
from bot.services.members.diners import evidence_of, load_diners
from bot.services.servers import open_server
from core.errors import UserError
from core.menus.model import Note
from core.places.cuisines import all_cuisines, with_parents
from core.places.diets import Need
from core.places.place import Place
from core.ranking.orders import TableOrder, table_order
from core.ranking.picks import Pick, doubts
from core.ranking.privacy import PublicView
from core.requests.request import Diner
from storage.state.dinners import Dinner
from storage.state.members import load_notes, load_profile, load_ratings

LATELY_DAYS = 30


@dataclass(frozen=True)
class Explanation:
    pick: Pick
    happiness: float
    expected_stars: float | None
    reasons: list[str]
    order: TableOrder
    doubts: list[Need]


async def explain(context: Context, dinner: Dinner, member: int) -> list[Explanation]:
    """What each pick, or the winner, holds for one diner. Only they may see it."""
    seat = dinner.seat_of(member)
    if seat is None:
        raise UserError("That is for the diners. `/menu` says what to order anywhere.")
    home = await open_server(context, dinner.server)
    area, [diner] = home.area, await load_diners(context, home, [member], dinner.meal_at)
    profile, ratings = (
        await load_profile(context.db, home.id, member),
        await load_ratings(context.db, home.id, [member]),
    )
    picks = [pick for pick in ([dinner.winner] if dinner.winner else dinner.picks) if pick.place_id in area.rows]
    if not picks:
        raise UserError("That is no longer on this server's list of places.")
    noted = await load_notes(context.db, home.id, [pick.place_id for pick in picks])

    def explanation(pick: Pick) -> Explanation:
        row = area.rows[pick.place_id]
        place, model_row = area.places[row], area.model_row(row)
        notes = [Note(rating.note, rating.stars) for rating in noted if rating.place == place.id]
        stars = None if model_row is None else area.taste.expected_stars(evidence_of(area, profile, ratings), row)
        reasons = _stated_reasons(diner, place, row) + area.taste.reasons(diner.hyperplane, area.features(row), place)
        reasons = reasons or pick.reasons
        order = table_order(area, row, PublicView.unrestricted([diner]), notes, dinner.wishes.craving)
        return Explanation(
            pick, seat.happiness[place.id], stars, reasons, order, doubts(place, diner.preferences.needs)
        )

    return await context.compute(lambda: [explanation(pick) for pick in picks])


def _stated_reasons(diner: Diner, place: Place, row: int) -> list[str]:
    served, cuisines, said = with_parents(place.categories), all_cuisines(), diner.preferences
    reasons = [f"you love {cuisines[name].label}" for name in said.likes if name in served]
    reasons += [f"you would rather not have {cuisines[name].label}" for name in said.dislikes if name in served]
    reasons += [f"meets your {need} need" for need in said.needs if not doubts(place, [need])]
    if row in diner.stars:
        reasons.append(f"you gave it {diner.stars[row]:.2g} stars")
    if 0 < abs(days := diner.days_since_visit.get(row, 0)) < LATELY_DAYS:
        reasons.append(f"marked down because you {'went lately' if days > 0 else 'are going soon'}")
    return reasons
