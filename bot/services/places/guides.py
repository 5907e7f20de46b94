"""Reading a server's guide."""

from dataclasses import dataclass

import numpy as np

from bot.services.context import Context
from bot.services.servers import open_server
from core.area import Area
from core.places.guide import Guide
from core.places.place import Place
from storage.state.saves import load_saves
from storage.state.stars import published_stars


@dataclass(frozen=True)
class GuideFilter:
    """The part of the guide that was asked for. Whatever is empty leaves it whole."""

    cuisines: tuple[str, ...] = ()
    member: int | None = None


@dataclass(frozen=True)
class ServerGuide:
    """A guide, with what it was narrowed to and where its places came from."""

    guide: Guide
    asked: GuideFilter
    source: str


async def load_guide(context: Context, server_id: int, asked: GuideFilter) -> ServerGuide:
    """One member's guide holds their saves and no stars, since their ratings are private."""
    area = (await open_server(context, server_id, needs_places=False)).area
    saves = await load_saves(context.db, server_id, [asked.member] if asked.member else None)
    stars = {} if asked.member else await published_stars(context.db, server_id)

    def compile_guide() -> Guide:
        return Guide.of(_open_places(area, {*stars, *(save.place for save in saves)}, asked.cuisines), saves, stars)

    return ServerGuide(await context.compute(compile_guide), asked, area.facts.source)


def _open_places(area: Area, place_ids: set[str], cuisines: tuple[str, ...]) -> dict[str, Place]:
    wanted = ~area.table.closed & area.table.offering(cuisines) if cuisines else ~area.table.closed
    rows = np.array(area.rows_of(place_ids), np.intp)
    return {place.id: place for place in map(area.places.__getitem__, rows[wanted[rows]].tolist())}
