"""Members' standing vetoes."""

from dataclasses import dataclass

from bot.services.context import Context
from bot.services.members.diners import load_diners
from bot.services.places.lookup import identify
from bot.services.servers import open_server
from core.places.hours import in_business
from core.places.place import Place
from core.ranking.context import RankingContext
from core.ranking.limits import Limit, ruled_out
from core.requests.request import DinnerRequest
from storage.state.members import load_profile, save_profile


@dataclass(frozen=True)
class Veto:
    place: Place
    in_force: bool
    obstacles: frozenset[Limit] = frozenset()
    """Once the veto is lifted, what still keeps the place out of the member's dinners at any hour."""


async def toggle_veto(context: Context, server: int, member: int, name: str) -> Veto:
    home = await open_server(context, server)
    place = await identify(context, home, name)
    async with context.db.transaction() as writing:
        profile = await load_profile(writing, server, member)
        others = set(profile.vetoes) - {place.id, *place.other_ids}
        lifted = len(others) < len(set(profile.vetoes))
        profile.vetoes = sorted(others if lifted else {*others, place.id})
        await save_profile(writing, server, member, profile)
    if not lifted:
        return Veto(place, in_force=True)
    diners, wishes = await load_diners(context, home, [member]), DinnerRequest(home.now.replace(tzinfo=None))
    limits = await context.compute(lambda: ruled_out(RankingContext.for_meal(home.area, wishes), diners))
    obstacles = {limit for limit, out in limits.items() if out[home.area.rows[place.id]]} - {Limit.HOURS}
    if not in_business(place, home.now.date()):
        obstacles.add(Limit.CLOSED)
    return Veto(place, in_force=False, obstacles=frozenset(obstacles))
