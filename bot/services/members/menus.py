"""What members should order, given their tastes and the notes on the server's ratings."""

from collections.abc import Sequence

from bot.services.branches import find_branches
from bot.services.context import Context
from bot.services.members.diners import diner_for_dishes
from bot.services.places.advice import Advice, advise
from bot.services.servers import Snapshot
from core.area import Area
from core.dishes.extractor import Mention
from core.menus.menu import Note
from core.menus.published import dishes_on
from core.places.place import Place
from core.ranking.diner import Diner, PublicView
from core.requests.request import Preferences
from storage.state.members import Profile, load_profiles


async def advise_members(
    context: Context, server: Snapshot, name: str, caller: int, members: Sequence[int], guest: Preferences | None
) -> Advice:
    """Return a place's menu for the caller, with an order that also suits the others' shared needs and a guest."""
    everyone = {caller, *members}
    profiles = await load_profiles(context.db, server.id, everyone)

    def advice() -> Advice:
        branches = find_branches(server.area, name, server.settings.centre)
        diners = {one: diner_for_dishes(server, one, profiles.get(one, Profile())) for one in everyone}
        party = [diners[member] for member in members] + ([Diner.with_needs(guest)] if guest else [])
        table = PublicView.of(party, diners[caller]) if guest or len(everyone) > 1 else None
        return advise(server.area, branches, [diners[caller]], table, server.notes_at(branches[0]), server.now)

    return await context.compute(advice)


async def dishes_in_note(context: Context, area: Area, place: Place, note: str, stars: int) -> list[Mention]:
    def read() -> list[Mention]:
        published = area.published.menu(area.rows[place.id])
        on_menu = [dish.term for dish in dishes_on(published)] if published else []
        return area.menus.notes.remarks([Note(note, stars)], on_menu)

    return await context.compute(read)
