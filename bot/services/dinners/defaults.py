"""Seeing and changing a channel's defaults and the server's named spots."""

from dataclasses import replace

from bot.services.context import Context
from bot.services.dinners.requests import channel_defaults, read_server_request
from bot.services.geocoding import locate
from bot.services.places.editing import Editor
from bot.services.servers import ServerContext
from core.errors import UserError
from core.places.landmarks import Spot, spot_key
from core.requests.defaults import NO_DEFAULTS, ChannelDefaults
from core.requests.reader import understand
from core.requests.request import RequestOptions
from core.requests.understood import Setting
from core.text import visible
from storage.state.defaults import delete_spot, load_defaults, load_spots, save_defaults, save_spot

MOST_SPOTS = 25
_LONGEST_KEY = 100  # It is a select's value.


async def set_defaults(context: Context, server: ServerContext, editor: Editor, channel: int, text: str) -> str:
    """Change the defaults that the text names, and return a remark on how it was read."""
    _check_editor(server, editor)
    reading = await read_server_request(context, server, channel, RequestOptions(text=text))
    said, request = reading.said, reading.settled()
    if said.mentions or said.guests or said.party or len(said.times) > 1:
        raise UserError("Defaults hold no diners or days. `/weekly start` takes those.")
    earlier, _ = await channel_defaults(context, server.id, channel)
    usual_time = said.times[0].time() if said.times else None if "all" in said.dropped else earlier.usual_time
    defaults = ChannelDefaults.of(request, usual_time)
    async with context.db.transaction() as writing:
        await save_defaults(writing, server.id, channel, defaults)
    return reading.remark


async def clear_defaults(context: Context, server: ServerContext, editor: Editor, channel: int) -> None:
    _check_editor(server, editor)
    async with context.db.transaction() as writing:
        await save_defaults(writing, server.id, channel, NO_DEFAULTS)


async def name_spot(context: Context, server: ServerContext, editor: Editor, name: str, address: str) -> None:
    """Give a spot a name, or move the one that has that name already."""
    _check_editor(server, editor)
    name = visible(name).strip()
    if not await context.compute(lambda: _is_usable(name, Setting(server.now))):
        raise UserError(f"A request could not tell “{name}” from other words. Try a short name such as the office.")
    spot = Spot(name, await locate(server.area, address, context.geocoder))
    async with context.db.transaction() as writing:
        spots = {**await load_spots(writing, server.id), spot_key(name): spot}
        if len(spots) > MOST_SPOTS:
            raise UserError(f"A server can name {MOST_SPOTS} spots. Remove one with `/defaults`.")
        await save_spot(writing, server.id, spot)
        for channel, defaults in (await load_defaults(writing, server.id)).items():
            await save_defaults(writing, server.id, channel, defaults.following(spots))


async def remove_spot(context: Context, server: ServerContext, editor: Editor, key: str) -> None:
    """Remove a named spot. The channels that were measured from it lose their spot and distance."""
    _check_editor(server, editor)
    async with context.db.transaction() as writing:
        await delete_spot(writing, server.id, key)
        for channel, defaults in (await load_defaults(writing, server.id)).items():
            if spot_key(defaults.near) == key:
                await save_defaults(writing, server.id, channel, defaults.without_spot())


def _is_usable(name: str, setting: Setting) -> bool:
    """Whether a sentence finds the name, and it is not a time or a food."""
    alone, as_spot = understand(name, setting), understand(f"near {name}", replace(setting, spots=[name]))
    is_found = as_spot.near == name and not as_spot.unread and 0 < len(spot_key(name)) <= _LONGEST_KEY
    return is_found and bool(alone.unread or not (alone.times or alone.cuisines or alone.dishes))


def _check_editor(server: ServerContext, editor: Editor) -> None:
    if server.settings.only_admins_edit and not editor.is_admin:
        raise UserError("Only admins can change defaults and spots in this server.")
