"""What members should order, given their tastes and the notes on the server's ratings."""

from collections.abc import Sequence

from bot.services.branches import find_branches
from bot.services.context import Context
from bot.services.members.diners import load_diners
from bot.services.places.advice import Advice, advise
from bot.services.servers import Snapshot
from core.area import Area
from core.dishes.extractor import Mention
from core.menus.menu import Note
from core.menus.published import dishes_on
from core.places.place import Place
from core.ranking.diner import Diner, PublicView
from core.requests.request import Preferences


async def advise_members(
    context: Context, server: Snapshot, name: str, caller: int, members: Sequence[int], guest: Preferences | None = None
) -> Advice:
    """Return a place's menu for the caller, with an order that also suits the others' shared needs and a guest."""
    branches = await context.compute(lambda: find_branches(server.area, name, server.settings.centre))
    everyone = list(dict.fromkeys([caller, *members]))
    diners = dict(zip(everyone, await load_diners(context, server, everyone), strict=True))
    party = [diners[member] for member in members]
    if guest:
        party.append(Diner.from_yelp(server.area, preferences=guest))
    table = PublicView.of(party, diners[caller]) if guest or len(everyone) > 1 else None
    return await context.compute(
        lambda: advise(server.area, branches, [diners[caller]], table, server.notes_at(branches[0]), server.now)
    )


async def dishes_in_note(context: Context, area: Area, place: Place, note: str, stars: int) -> list[Mention]:
    def read() -> list[Mention]:
        published = area.published.menu(area.rows[place.id])
        on_menu = [dish.term for dish in dishes_on(published)] if published else []
        return area.menus.notes.remarks([Note(note, stars)], on_menu)

    return await context.compute(read)
