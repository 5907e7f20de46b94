"""Changing a channel's defaults and the server's named spots."""

from dataclasses import replace

from bot.services.context import Context
from bot.services.geocoding import find_spot
from bot.services.places.editing import Editor, server_to_edit
from core.errors import UserError
from core.places.landmarks import Spot, spot_key
from core.requests.reader import understand
from core.requests.reading import Setting
from core.requests.request import FOODS, ChannelDefaults, Topic, Wish, merged
from core.text import visible
from storage.state.defaults import delete_spot, save_defaults, save_spot
from storage.state.dinners import revisit_dinners
from storage.state.servers import load_stored_server

MOST_SPOTS = 25
_LONGEST_KEY = 100  # It is a select's value.


async def set_defaults(context: Context, editor: Editor, channel: int, defaults: ChannelDefaults) -> None:
    await server_to_edit(context, editor)
    async with context.db.transaction() as writing:
        await save_defaults(writing, editor.server, channel, defaults)


async def name_spot(context: Context, editor: Editor, name: str, address: str) -> None:
    """Give a spot a name, or move the one that has that name already."""
    server = await server_to_edit(context, editor)
    name = visible(name).strip()
    if not await context.compute(lambda: _is_usable(name, Setting(server.now))):
        raise UserError(f"A request could not tell “{name}” from other words. Try a short name such as the office.")
    spot = Spot(name, (await find_spot(server.area, address, context.geocoder)).point)
    async with context.db.transaction() as writing:
        spots = {*(await load_stored_server(writing, server.id)).spots, spot_key(name)}
        if len(spots) > MOST_SPOTS:
            raise UserError(f"A server can name {MOST_SPOTS} spots. Remove one first.")
        await save_spot(writing, server.id, spot)
        await revisit_dinners(writing, server.id)


async def remove_spot(context: Context, editor: Editor, key: str) -> None:
    """Remove a named spot. The channels that were measured from it lose their spot and distance."""
    server = await server_to_edit(context, editor)
    async with context.db.transaction() as writing:
        await delete_spot(writing, server.id, key)
        for channel, defaults in (await load_stored_server(writing, server.id)).defaults.items():
            if any(wish.topic is Topic.SPOT and spot_key(wish.value) == key for wish in defaults.wishes):
                anywhere = merged(defaults.wishes, [Wish(Topic.NO_LIMIT, "distance")])
                await save_defaults(writing, server.id, channel, ChannelDefaults(defaults.usual_time, anywhere))


def _is_usable(name: str, setting: Setting) -> bool:
    """Whether a sentence finds the name, and it is not a time or a food."""
    alone, as_spot = understand(name, setting), understand(f"near {name}", replace(setting, spots=[name]))
    is_found = as_spot.wishes == [Wish(Topic.SPOT, name)] and as_spot.is_certain and len(spot_key(name)) <= _LONGEST_KEY
    return is_found and bool(alone.unread or not (alone.times or alone.has(*FOODS)))
