"""Finding the place that a member wants to add to a vote."""

from bot.services.context import Context
from bot.services.places.editing import Editor
from bot.services.places.resolving import NewPlace, Resolved, add_place, resolve
from bot.services.servers import open_server
from core.dinner.model import Dinner
from core.dinner.voting import check_suggesting
from core.errors import UserError
from core.places.place import Place


async def find(context: Context, dinner: Dinner, member: int, text: str) -> Resolved:
    check_suggesting(dinner, member)
    return await resolve(context, await open_server(context, dinner.server, needs_places=False), text)


async def find_chosen(context: Context, dinner: Dinner, member: int, place_id: str) -> Place:
    check_suggesting(dinner, member)
    area = (await open_server(context, dinner.server)).area
    if place_id not in area.rows:
        raise UserError("That is no longer on this server's list of places.")
    return area.places[area.rows[place_id]]


async def add(context: Context, dinner: Dinner, editor: Editor, new: NewPlace) -> Place:
    """Add a place that the server lacks, unless the suggestion would then be refused."""
    check_suggesting(dinner, editor.member)
    return await add_place(context, editor, new)
