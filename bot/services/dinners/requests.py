"""Reading a request against a server or an area: its dishes, its places, its spot and the channel's defaults."""

import asyncio
import dataclasses
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from operator import itemgetter

from msgspec.structs import replace

from bot.services.branches import nearest_first
from bot.services.context import Context
from bot.services.geocoding import Geocoder, find_spot
from bot.services.places.editing import km_from_town
from bot.services.servers import Snapshot, open_server
from core.area import Area
from core.errors import UserError
from core.geo import Point
from core.places.cuisines import find_cuisine
from core.places.diets import Need
from core.places.hours.rules import CLOSED
from core.places.hours.timetable import status_of
from core.places.landmarks import Spot, spot_key
from core.places.place import Place
from core.places.table import DIETS
from core.requests.forms import RequestText, read_text, setting_for
from core.requests.reading import ParsedRequest, Setting
from core.requests.request import FOODS, NEAR_KM, ChannelDefaults, Topic, Wish, dish_of, merged
from core.requests.times import usual_time
from storage.state.dinners import last_visits


async def read_server_request(
    context: Context,
    server: Snapshot,
    text: RequestText,
    defaults: ChannelDefaults = ChannelDefaults(),
    instead_of: Sequence[datetime] = (),
    channel: int = 0,
) -> ParsedRequest:
    spots = server.stored.spots
    home = await open_server(context, server.id) if server.town else server
    setting = dataclasses.replace(
        setting_for(server.area, server.now, server.settings.miles),
        is_abroad=server.country != home.country,
        spots=[spot.name for spot in spots.values()],
        instead_of=instead_of,
        usual_time=defaults.usual_time,
    )
    area = server.area
    found = await read_request(area, text, setting, context.geocoder, server.settings.centre, defaults, spots)
    if server.town:
        found.add(Wish(Topic.TOWN, server.town))
    spot = found.request.wish(Topic.SPOT)
    if spot and spot.point and km_from_town(server, spot.point) > max(NEAR_KM, found.request.within_km or 0):
        found.doubts.append(f"“{spot.value}” is far from this town's places. For another town, say “in” and its name.")
    if found.same_place:
        visits = await last_visits(context.db, server.id, channel, server.now)
        here = (visit for visit in visits if visit[0] not in area.rows or not server.place(visit[0]).town)
        last, _ = max(here, key=itemgetter(1), default=("", 0))
        if last in area.rows:
            named = [Wish(Topic.PLACE, server.place(last).name, places=(last,)), Wish(Topic.ONLY_NAMED)]
            found.wishes = list(merged(found.wishes, named))
        else:
            found.problem = "I know of no earlier outing in this channel. Name the place instead."
    if found.request.is_plan and not found.problem:
        [place] = map(server.place, found.request.place_ids(wanted=True))
        if any(status_of(place, at, 1) == CLOSED for at in found.times):
            found.doubts.append(f"{place.name} is shut then, going by its listed hours.")
    return found


async def read_request(
    area: Area,
    text: RequestText,
    setting: Setting,
    geocode: Geocoder | None = None,
    centre: Point | None = None,
    defaults: ChannelDefaults = ChannelDefaults(),
    spots: Mapping[str, Spot] = {},
) -> ParsedRequest:
    """Return a reading that has a time, and whose wishes name things as the area does."""
    found = await asyncio.to_thread(read_text, area, text, setting)
    found.drop_home_address()  # Before it can reach the map service.
    here = next((wish.point for wish in defaults.wishes if wish.point), centre)
    wishes = []
    for wish in found.wishes:
        if wish.topic is not Topic.SPOT:
            wishes += [_broadened(area, known, found) for known in _as_known(area, wish, here, found)]
            continue
        try:
            spot = spots.get(spot_key(wish.value)) or await _spot(area, wish.value, geocode, here, found)
            wishes.append(Wish(Topic.SPOT, spot.name, point=spot.point))
        except UserError as error:
            if text.near:
                found.problem = str(error)
            else:  # In a sentence, the words after "in" or "by" may be no place at all.
                found.doubts.append(f"I can't find “{wish.value}”, so I left it out.")
    found.wishes = list(merged(defaults.wishes, wishes))
    found.drop_home_address()
    found.times = found.times or [usual_time(setting)]
    if found.request.within_km and area.centre is None:
        found.problem = "The places here have no coordinates, so leave the distance out."
    return found


def _as_known(area: Area, wish: Wish, here: Point | None, found: ParsedRequest) -> list[Wish]:
    if wish.topic is Topic.DISH:
        if dish := area.craving_named(wish.value):
            return [replace(wish, value=dish)]
        found.unread.append(wish.value)
        return []
    if wish.topic is Topic.CUISINE and wish.wanted:
        if wish.value in DIETS:
            return [wish, Wish(Topic.NEED, DIETS[wish.value])]
        # A vegan burger may as well come from a vegan cafe as from a burger bar, and a map may list nothing as tacos.
        has_diet = any(one.topic is Topic.NEED and one.value != Need.STEP_FREE for one in found.wishes)
        is_listed = area.table.serving([wish.value]).any()
        if (has_diet or not is_listed) and (dish := area.craving_named(dish_of(wish.value))):
            return [Wish(Topic.DISH, dish)]
    if wish.topic is Topic.PLACE and wish.wanted:
        return [replace(wish, places=(_nearest_branch(area, area.rows_of(wish.places), here, found).id,))]
    return [wish]


def _broadened(area: Area, wish: Wish, found: ParsedRequest) -> Wish:
    """Take the broader cuisine for a food that no place is known to have. A map may list dim sum only as Chinese."""
    cuisine, serving = wish.wanted and wish.topic in FOODS and find_cuisine(wish.value), area.table.serving
    if not (cuisine and cuisine.parent) or serving([cuisine.name]).any() or not serving([cuisine.parent]).any():
        return wish
    if (craving := area.craving(wish.value)) and craving.scores.any():
        return wish
    found.doubts.append(f"No place here is listed as {cuisine.label}, so I took it more broadly.")
    return Wish(Topic.CUISINE, cuisine.parent)


def _nearest_branch(area: Area, rows: list[int], here: Point | None, found: ParsedRequest) -> Place:
    place = area.places[nearest_first(area, rows, here)[0]]
    if len(rows) > 1:
        which = f"the one at {place.address}" if place.address else "the nearest"
        found.doubts.append(f"Of {len(rows)} places called {place.name}, I took {which}.")
    return place


async def _spot(area: Area, name: str, geocode: Geocoder | None, here: Point | None, found: ParsedRequest) -> Spot:
    """Find a spot. The map service finds something for almost any word, such as "work", so that is a guess."""
    try:
        spot = await find_spot(area, name, None, here)
    except UserError:
        spot = await find_spot(area, name, geocode, here)
        if not re.search(r"\d", name):
            found.doubts.append(f"I looked “{name}” up on the map, and may have the wrong spot.")
    branches = await asyncio.to_thread(area.finder.named, name)
    if any(area.places[row].position == spot.point for row in branches):
        return Spot(spot.name, _nearest_branch(area, branches, here, found).position or spot.point)
    return spot
