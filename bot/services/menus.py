"""What members should order, given their tastes and the server's notes."""

from collections.abc import Sequence

from bot.services.advice import Advice, advise
from bot.services.context import Context
from bot.services.diners import load_diners
from bot.services.homes import open_home
from core.errors import UserError
from core.group.candour import candour_for, palates_to_show
from core.menus.model import Note
from storage.state.members import load_notes


async def advise_members(context: Context, server: int, name: str, caller: int, members: Sequence[int]) -> Advice:
    """Only the order follows the others at the table. The rest follows the caller, and so tells nothing about them."""
    home = await open_home(context, server)
    row = await context.compute(lambda: home.area.find(name))
    if caller not in members and len(members) == 1:
        raise UserError("What suits one other person is theirs to see. Include yourself, or name two or more.")
    own, *table = await load_diners(context, home, [caller, *members])
    palates = palates_to_show(table, candour_for(table)) if len(table) > 1 else None
    notes = [Note(one.note, one.stars) for one in await load_notes(context.db, server, [home.area.places[row].id])]
    return await context.compute(lambda: advise(home.area, row, [own], palates, notes))
