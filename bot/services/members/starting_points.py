"""A member's private starting point, from which their journey to a meal is measured."""

from functools import partial

import numpy as np

from bot.services.context import Context
from bot.services.geocoding import find_spot
from bot.services.servers import open_server
from core.errors import UserError
from core.geo import Point, distance_km, to_nearest_km
from storage.state.members import changing_profile, load_profile

FARTHEST_KM = 100


async def starting_point(context: Context, server_id: int, member: int) -> Point | None:
    return (await load_profile(context.db, server_id, member)).start


async def set_starting_point(context: Context, server_id: int, member: int, text: str) -> None:
    """Only the rounded point is kept. The text and the exact position are not, even in the address cache."""
    server = await open_server(context, server_id)
    area = server.area
    if area.centre is None:
        raise UserError("The places here have no coordinates, so a starting point would change nothing.")
    geocode = partial(context.maps.nominatim.locate, remember=False) if context.geocoder else None
    start = to_nearest_km((await find_spot(area, text, geocode, server.settings.centre)).point)
    if np.nanmin(distance_km(start, area.table.lat, area.table.lon)) > FARTHEST_KM:
        raise UserError(
            f"I found “{text}” over {FARTHEST_KM} km from every place here. Add the town, or give coordinates."
        )
    await _save(context, server_id, member, start)


async def remove_starting_point(context: Context, server_id: int, member: int) -> None:
    await _save(context, server_id, member, None)


async def _save(context: Context, server_id: int, member: int, start: Point | None) -> None:
    async with changing_profile(context.db, server_id, member) as profile:
        profile.start = start
    await context.db.scrub()
