"""A server's own places and corrections."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import msgspec
import numpy as np

from bot.services.context import Context
from bot.services.geocoding import find_spot
from bot.services.servers import Snapshot, open_server
from core.area import ANOTHER_TOWN_KM
from core.dinner.model import Rating
from core.errors import UserError
from core.geo import Point, distance_km, parse_point
from core.places.facts import Correction, edited_facts, with_facts
from core.places.hours.timetable import in_business
from core.places.hours.writing import edit_hours
from core.places.names import MAX_NAME_WORDS
from core.places.place import NEED_NAMES, OWN_PREFIX, Place, kind_serving
from core.places.saves import Save
from core.requests.forms import read_cuisines
from core.text import words_of
from storage.state.corrections import UNLISTED, combined, dated, load_correction, load_corrections, save_correction
from storage.state.database import Session
from storage.state.dinners import dinners_at, revisit_dinners
from storage.state.members import load_profiles
from storage.state.weeklies import reschedule_weeklies

MOST_CORRECTIONS = 500
_HOURS_HINT = "Name the days, and say am or pm where it could be either: Mon-Fri 11-22, Sat 6pm-10pm."
FAR_KM = 30
"""A link's position this far from every known place is in another town."""


@dataclass(frozen=True)
class Editor:
    """A member who is changing something in a server."""

    server: int
    member: int
    is_admin: bool
    name: str = ""
    town: str = ""
    """The area that they are working in, if it is not the server's own."""


class Edit(NamedTuple):
    """A saved change to a place, with what it takes to undo it."""

    before: Place
    after: Place | None
    """None if it was removed."""
    old: Correction
    new: Correction


async def server_to_edit(context: Context, editor: Editor) -> Snapshot:
    server = await open_server(context, editor.server, editor.town)
    if server.settings.only_admins_edit and not editor.is_admin:
        raise UserError("Only admins can change places, menus, defaults, spots and towns in this server.")
    return server


async def add(context: Context, editor: Editor, new: Place) -> Place:
    """Add a place of the server's own. Two members who add it at once get the same place."""
    async with context.lock("new place", editor.server):
        server, changes = await server_to_edit(context, editor), _name_and_address(new.name, new.address)
        for place in (server.area.places[row] for row in server.area.finder.named(new.name)):
            if place.id.startswith(OWN_PREFIX) and place.position == new.position and not place.closed:
                return place
        if server.town:
            changes["town"] = server.town
        if new.position:
            changes |= new.position._asdict()
        if not await context.compute(lambda: server.area.finder.duplicates_of(new)):
            changes[UNLISTED] = True
        new = msgspec.structs.replace(new, id=f"{OWN_PREFIX}{secrets.token_hex(5)}")
        await _save(context, server, new, changes, is_new=True)
    return new


async def edit_details(context: Context, editor: Editor, place: Place, typed: Mapping[str, str]) -> Edit:
    """Change the name, cuisine, address, position and hours, as far as they were typed."""
    server, changes = await server_to_edit(context, editor), _name_and_address(typed["name"], typed["address"])
    if typed["cuisine"]:
        changes["categories"] = ("Restaurants", *read_cuisines(typed["cuisine"]))
        if place.kind is kind_serving(place.categories):  # Nobody has chosen another kind.
            changes["kind"] = kind_serving(changes["categories"])
    if typed["hours"]:
        changes |= edit_hours(place, typed["hours"])
        if not changes.get("hours"):
            raise UserError(f"I can't read “{typed['hours']}” as opening hours. {_HOURS_HINT}")
    if typed["position"]:
        changes |= (await _position(context, server, typed["position"]))._asdict()
    if not changes:
        raise UserError("Fill in at least one thing to change.")
    return await _save(context, server, place, changes)


async def edit_fields(context: Context, editor: Editor, place: Place, changes: Correction) -> Edit:
    """Change fields whose values were chosen from a list, and so need no reading."""
    server = await server_to_edit(context, editor)
    if changes.get("closed") is False and not in_business(place, server.now.date()):
        changes = {**changes, "first_day": None, "last_day": None}
    return await _save(context, server, place, changes)


async def remove(context: Context, editor: Editor, place: Place) -> Edit:
    """Remove an added place. One that anybody else has a record of, or that a dinner went to, is closed instead."""
    server = await server_to_edit(context, editor)
    records = chain[Rating | Save](*server.ratings.values(), *server.saves.values())
    members = {one.member for one in records if one.place == place.id}
    members |= {
        member for member, one in (await load_profiles(context.db, server.id)).items() if place.id in one.vetoes
    }
    is_visited = any(dinner.went_to for dinner in await dinners_at(context.db, server.id, [place.id]))
    if members - {editor.member} or is_visited or not place.id.startswith(OWN_PREFIX):
        return await _save(context, server, place, {"closed": True})
    async with context.db.transaction() as writing:
        old = await load_correction(writing, server.id, place.id)
        await _write(writing, server, place, old, {})
    return Edit(place, None, old, {})


async def undo(context: Context, editor: Editor, edit: Edit) -> None:
    """Put back the fields that the edit touched, unless somebody has changed them since."""
    server, place = await server_to_edit(context, editor), edit.before
    old, new = _flat(edit.old), _flat(edit.new)
    touched = {name for name in {*old, *new} if old.get(name, ...) != new.get(name, ...)}
    async with context.db.transaction() as writing:
        current = await load_correction(writing, server.id, place.id)
        fields = _flat(current)
        if any(fields.pop(name, None) != new.get(name) for name in touched):
            raise UserError("That has been changed again since. Press Edit on the place's card in `/place`.")
        fields |= {name: old[name] for name in touched & old.keys()}
        supports = {need: fields.pop(need) for need in NEED_NAMES & fields.keys()}
        await _write(writing, server, place, current, fields | {"supports": supports} if supports else fields)


def _flat(correction: Correction) -> dict[str, Any]:
    """Return a correction with each need as a field of its own."""
    fields = dict(correction)
    return fields.pop("supports", {}) | fields


def _name_and_address(name: str, address: str) -> dict[str, Any]:
    if len(words_of(name)) > MAX_NAME_WORDS:
        raise UserError(f"A name can have at most {MAX_NAME_WORDS} words, and an emoji counts as the words for it.")
    return {field: " ".join(text.split()) for field, text in (("name", name), ("address", address)) if text}


async def _position(context: Context, server: Snapshot, text: str) -> Point:
    swapped = parse_point(" ".join(reversed(re.findall(r"[^\s,;()]+", text))))
    point = parse_point(text) if swapped else (await find_spot(server.area, text, context.geocoder)).point
    km = km_from_town(server, point) if point else np.inf
    if swapped and km > FAR_KM >= km_from_town(server, swapped):
        raise UserError(f"Did you mean {swapped.lat}, {swapped.lon}? Latitude comes first. Nothing was changed.")
    if point is None or (server.shared and km > ANOTHER_TOWN_KM):
        raise UserError("That position is too far from the places here to be offered. Nothing was changed.")
    return point


def km_from_town(server: Snapshot, point: Point) -> float:
    """Return the distance to the nearest known place or the server's centre, or 0 if there is neither."""
    table, centre = (server.shared or server.area).table, server.settings.centre
    km = np.append(distance_km(point, table.lat, table.lon), distance_km(point, *centre) if centre else np.nan)
    return 0 if np.isnan(km).all() else float(np.nanmin(km))


async def _save(context: Context, server: Snapshot, place: Place, changes: Correction, is_new: bool = False) -> Edit:
    if not place.region and (is_new or "price" in changes):  # A dinner's card tells the money from it.
        changes = {**changes, "region": server.country}
    stored = msgspec.json.decode(msgspec.json.encode(dated(changes, server.now.date())))  # As it will be read back.
    async with context.db.transaction() as writing:
        old = await load_correction(writing, server.id, place.id)
        if place.id.startswith(OWN_PREFIX) and not (old or is_new):
            raise UserError("That place has just been removed.")
        await _write(writing, server, place, old, new := combined(old, stored))
    return Edit(place, with_facts(place, edited_facts(stored)), old, new)


async def _write(writing: Session, server: Snapshot, place: Place, old: Correction, new: Correction) -> None:
    if new and not old and len(await load_corrections(writing, server.id)) >= MOST_CORRECTIONS:
        raise UserError(f"A server can add or change {MOST_CORRECTIONS:,} places. The operator can import a CSV.")
    await save_correction(writing, server.id, place.id, new)
    if server.zone_is_guessed and new.get("lat") != old.get("lat"):  # The first position settles the time zone.
        await reschedule_weeklies(writing, server.id)
    await revisit_dinners(writing, server.id)
