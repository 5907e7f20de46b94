"""Keeping what a server stored with its places, when the map gives them other IDs."""

from contextlib import suppress

from bot.services.context import Context
from core.area import Area
from core.errors import UserError
from storage.state.place_ids import move_to_current_ids
from storage.state.servers import Server, load_server


async def followed_area(context: Context, server: int, settings: Server) -> Area | None:
    """The server's shared area. The first time that it meets a model, what it stored moves to that model's IDs."""
    if not settings.area:
        return None
    area = await context.areas.get(settings.area, context.now())
    if context.followed.get(server) is not area:
        if current := {other: place.id for place in area.places for other in place.other_ids}:
            async with context.db.transaction() as writing:
                await move_to_current_ids(writing, server, current)
        context.followed[server] = area
    return area


async def follow_places(context: Context, server: int) -> None:
    """For before a dinner is read, which must work without the area's model too."""
    with suppress(UserError):
        await followed_area(context, server, await load_server(context.db, server))
