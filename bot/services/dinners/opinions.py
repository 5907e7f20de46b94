"""What a server thinks of its places, and where a channel has been, in the form that ranking takes."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from weakref import WeakKeyDictionary

from bot.services.context import Context
from bot.services.servers import ServerContext
from core.places.saves import Save
from core.ranking.opinions import Opinions
from core.taste.model import TasteModel
from storage.state.dinners import last_visits
from storage.state.saves import load_saves
from storage.state.stars import opinions_version, published_stars, star_totals

_LOADED: WeakKeyDictionary[TasteModel, dict[int, tuple[object, Opinions]]] = WeakKeyDictionary()
"""For each server, the version that was read and its opinions. They go when their area is unloaded."""


async def load_opinions(context: Context, server: ServerContext) -> Opinions:
    """They are read again only after a rating, a save or the server's list of places has changed."""
    db, area, loaded = context.db, server.area, _LOADED.setdefault(server.area.taste, {})
    version = await opinions_version(db, server.id), area.facts.version
    if server.id not in loaded or loaded[server.id][0] != version:
        stored = await star_totals(db, server.id), await published_stars(db, server.id), await load_saves(db, server.id)
        loaded[server.id] = version, await context.compute(lambda: opinions_by_row(area.rows, *stored))
    return loaded[server.id][1]


async def load_visits(context: Context, server: ServerContext, channel: int) -> dict[int, date]:
    """Only the channel's own outings count, since its readers may not be able to see the others."""
    rows, zone = server.area.rows, server.now.tzinfo
    visits = await last_visits(context.db, server.id, channel, server.now)
    return {rows[place]: datetime.fromtimestamp(at, zone).date() for place, at in visits if place in rows}


def opinions_by_row(
    rows: Mapping[str, int],
    totals: Sequence[tuple[str, float, int]],
    published: Mapping[str, float],
    saves: Sequence[Save],
) -> Opinions:
    favourites: dict[int, list[str]] = {}
    wanted: dict[int, list[str]] = {}
    for save in saves:
        if (row := rows.get(save.place)) is not None:
            (favourites if save.is_favourite else wanted).setdefault(row, []).append(save.member_name)
    return Opinions(
        {rows[place]: (total, raters) for place, total, raters in totals if place in rows},
        {rows[place]: stars for place, stars in published.items() if place in rows},
        favourites,
        wanted,
    )
