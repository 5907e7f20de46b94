"""A server's own places and corrections, and members' standing vetoes."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.services.context import Context
from bot.services.homes import Home, open_home
from bot.services.lookup import identify
from bot.services.wishes import locate, read_cuisines
from core.area import corrected_place
from core.diets import Need
from core.errors import UserError
from core.hours import read_hours
from core.places import OWN_PREFIX, Place, kind_serving
from core.text import fold
from storage.state.corrections import correct_place, count_corrections
from storage.state.dinners import revisit_votes
from storage.state.members import load_profile, save_profile
from storage.state.weeklies import reschedule_weeklies

MOST_CORRECTIONS = 1000


@dataclass(frozen=True)
class Editor:
    server: int
    member: int
    is_admin: bool


@dataclass(frozen=True)
class Details:
    """As typed. Whatever is empty stays as it was."""

    name: str = ""
    cuisine: str = ""
    kind: str | None = None
    price: int | None = None
    address: str = ""
    position: str = ""
    hours: str = ""
    supports: Mapping[Need, str | None] = field(default_factory=dict)


async def add(context: Context, editor: Editor, details: Details) -> Place:
    home = await _home_to_edit(context, editor)
    if not details.name.strip():
        raise UserError("A place needs a name.")
    for row in await context.compute(lambda: home.area.search(details.name)):
        twin = home.area.places[row]
        if fold(twin.name) == fold(details.name) and fold(details.address) in ("", fold(twin.address)):
            raise UserError(
                "There is already a place of that name. Change it with `/place edit` or `/place reopen`, "
                "or give an address to add another branch."
            )
    place = Place(f"{OWN_PREFIX}{secrets.token_hex(5)}", "")
    return await _save(context, home, place, await _changes(context, home, details))


async def edit(context: Context, editor: Editor, name: str, details: Details) -> Place:
    home = await _home_to_edit(context, editor)
    place = await identify(context, home, name)
    if changes := await _changes(context, home, details):
        return await _save(context, home, place, changes)
    raise UserError("Fill in at least one option to change, such as `price` or `hours`.")


async def correct(context: Context, editor: Editor, name: str, changes: Mapping[str, Any]) -> Place:
    home = await _home_to_edit(context, editor)
    return await _save(context, home, await identify(context, home, name), changes)


async def toggle_veto(context: Context, server: int, member: int, name: str) -> tuple[Place, bool]:
    """Return the place, and whether it is now vetoed."""
    place = await identify(context, await open_home(context, server), name)
    async with context.db.transaction() as writing:
        profile = await load_profile(writing, server, member)
        profile.vetoes = sorted(set(profile.vetoes) ^ {place.id})
        await save_profile(writing, server, member, profile)
    return place, place.id in profile.vetoes


async def _home_to_edit(context: Context, editor: Editor) -> Home:
    home = await open_home(context, editor.server, needs_places=False)
    if home.settings.only_admins_edit and not editor.is_admin:
        raise UserError("Only admins can change places in this server.")
    return home


async def _changes(context: Context, home: Home, details: Details) -> dict[str, Any]:
    changes: dict[str, Any] = {
        "name": " ".join(details.name.split()),
        "kind": details.kind,
        "price": details.price,
        "address": " ".join(details.address.split()),
        "supports": {need: level for need, level in details.supports.items() if level},
    }
    if details.cuisine:
        changes["categories"] = ("Restaurants", *read_cuisines(details.cuisine))
    if details.hours:
        changes["hours"] = read_hours(details.hours)
        if not changes["hours"]:
            raise UserError(f"I can't read “{details.hours}” as opening hours. Try: Mon-Fri 11-22, Sat 12pm-11pm.")
    if details.position:
        changes["lat"], changes["lon"] = await locate(home.area, details.position, context.geocoder)
    return {name: value for name, value in changes.items() if value or name in ("lat", "lon")}


async def _save(context: Context, home: Home, place: Place, changes: Mapping[str, Any]) -> Place:
    if "categories" in changes and place.kind is kind_serving(place.categories):  # Nobody has chosen another kind.
        changes = {"kind": kind_serving(changes["categories"]), **changes}
    corrected = corrected_place(place, changes)
    async with context.db.transaction() as writing:
        await correct_place(writing, home.id, place.id, changes)
        if await count_corrections(writing, home.id) > MOST_CORRECTIONS:
            raise UserError(f"A server can add or change {MOST_CORRECTIONS:,} places. The operator can import a CSV.")
        if home.zone_is_guessed and "lat" in changes:  # The first position settles the time zone.
            await reschedule_weeklies(writing, home.id)
            await revisit_votes(writing, home.id)
    return corrected
