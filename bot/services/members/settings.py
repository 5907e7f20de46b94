"""A member's own settings in a server: their vetoes, reminders and starting point."""

from functools import partial

import numpy as np

from bot.services.context import Context
from bot.services.geocoding import find_spot
from bot.services.servers import open_server, with_places
from core.errors import UserError
from core.geo import distance_km, to_nearest_km
from core.places.place import Place
from storage.state.members import Profile as Profile
from storage.state.members import changing_profile, load_profile

FARTHEST_KM = 100


async def profile_of(context: Context, server_id: int, member: int) -> Profile:
    return await load_profile(context.db, server_id, member)


async def set_veto(context: Context, server_id: int, member: int, place: Place, in_force: bool) -> None:
    async with changing_profile(context.db, server_id, member) as profile:
        profile.vetoes = sorted({*profile.vetoes, place.id} if in_force else {*profile.vetoes} - {place.id})


async def set_reminders(context: Context, server_id: int, member: int, wanted: bool) -> None:
    async with changing_profile(context.db, server_id, member) as profile:
        profile.wants_reminders = wanted


async def set_starting_point(context: Context, server_id: int, member: int, text: str) -> None:
    """Set it or, with no text, erase it. Only the rounded point is kept: the text is not, even in the address cache."""
    start = None
    if text:
        server = with_places(await open_server(context, server_id))
        area = server.area
        if area.centre is None:
            raise UserError("The places here have no coordinates, so a starting point would change nothing.")
        geocode = partial(context.maps.nominatim.locate, remember=False) if context.geocoder else None
        start = to_nearest_km((await find_spot(area, text, geocode, server.settings.centre)).point)
        if np.nanmin(distance_km(start, area.table.lat, area.table.lon)) > FARTHEST_KM:
            raise UserError(f"I found “{text}” over {FARTHEST_KM} km from here. Add the town, or give coordinates.")
    async with changing_profile(context.db, server_id, member) as profile:
        profile.start = start
    await context.db.scrub()
