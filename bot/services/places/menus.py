"""What members should order, given their tastes and the server's notes."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.services.context import Context
from bot.services.members.diners import load_diners
from bot.services.places.advice import Advice, advise
from bot.services.servers import open_server
from core.menus.model import Note, NotedDish
from core.places.finder import PlaceNotFoundError
from core.places.place import Place
from core.ranking.privacy import PublicView
from storage.state.members import load_notes


@dataclass(frozen=True)
class NotFound:
    """Why a name gave no place, and the places that it comes closest to."""

    problem: str
    nearest: list[Place]


async def advise_members(
    context: Context, server: int, name: str, caller: int, members: Sequence[int]
) -> Advice | NotFound:
    """The caller's own data shapes the whole reply. Of the others', only needs that they shared shape the order."""
    home = await open_server(context, server)
    try:
        branches = await context.compute(lambda: home.area.branches(name, home.settings.centre))
    except PlaceNotFoundError as error:
        return NotFound(error.problem, [home.area.places[row] for row in error.nearest])
    everyone = list(dict.fromkeys([caller, *members]))
    diners = dict(zip(everyone, await load_diners(context, home, everyone), strict=True))
    table = PublicView.of([diners[member] for member in members], diners[caller]) if len(everyone) > 1 else None
    place = home.area.places[branches[0]]
    notes = [Note(one.note, one.stars) for one in await load_notes(context.db, server, [place.id])]
    return await context.compute(lambda: advise(home.area, branches, [diners[caller]], table, notes))


async def dishes_in_note(context: Context, server: int, note: str, stars: int) -> list[NotedDish]:
    menus = (await open_server(context, server)).area.menus
    return await context.compute(lambda: menus.understood(Note(note, stars)))
