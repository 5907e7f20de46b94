"""A member's own settings in a server: their vetoes, reminders and starting point."""

from contextlib import AbstractAsyncContextManager
from functools import partial

import numpy as np

from bot.services.context import Context
from bot.services.geocoding import find_spot
from bot.services.places.editing import Editor
from bot.services.servers import open_server, with_places
from core.errors import UserError
from core.geo import distance_km, to_nearest_km
from core.places.place import Place
from storage.state.members import Profile as Profile
from storage.state.members import changing_profile, load_profile

FARTHEST_KM = 100


async def profile_of(context: Context, server_id: int, member: int) -> Profile:
    return await load_profile(context.db, server_id, member)


def own_profile(context: Context, editor: Editor) -> AbstractAsyncContextManager[Profile]:
    """Return the member's profile to change. It is saved at the end of the block."""
    return changing_profile(context.db, editor.server, editor.member)


async def set_veto(context: Context, editor: Editor, place: Place, in_force: bool) -> None:
    async with own_profile(context, editor) as profile:
        profile.vetoes = sorted({*profile.vetoes, place.id} if in_force else {*profile.vetoes} - {place.id})


async def change_profile(context: Context, editor: Editor, **changes: object) -> Profile:
    """Set fields of the member's own profile, and return it."""
    async with own_profile(context, editor) as profile:
        for name, value in changes.items():
            setattr(profile, name, value)
    return profile


async def set_starting_point(context: Context, editor: Editor, text: str) -> None:
    """Set it or, with no text, erase it. Only the rounded point is kept: the text is not, even in the address cache."""
    start = None
    if text:
        server = with_places(await open_server(context, editor.server))
        area = server.area
        if area.centre is None:
            raise UserError("The places here have no coordinates, so a starting point would change nothing.")
        geocode = partial(context.maps.nominatim.locate, remember=False) if context.geocoder else None
        start = to_nearest_km((await find_spot(area, text, geocode, server.settings.centre)).point)
        if np.nanmin(distance_km(start, area.table.lat, area.table.lon)) > FARTHEST_KM:
            raise UserError(f"I found “{text}” over {FARTHEST_KM} km from here. Add the town, or give coordinates.")
    await change_profile(context, editor, start=start)
    await context.db.scrub()
