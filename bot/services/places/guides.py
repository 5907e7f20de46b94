"""Reading a server's guide."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from bot.services.context import Context
from bot.services.servers import open_server
from core.places.guide import Entry, Section, sections


class GuideFilter(NamedTuple):
    """The part of the guide that was asked for. Whatever is empty leaves it whole."""

    cuisines: tuple[str, ...] = ()
    member: int | None = None


class Guide(NamedTuple):
    """A server's lists, with what they were narrowed to and where the places came from."""

    sections: Mapping[Section, Sequence[Entry]]
    asked: GuideFilter
    sources: set[str]


async def load_guide(context: Context, server_id: int, asked: GuideFilter) -> Guide:
    """One member's guide holds their saves and no stars, since their ratings are private."""
    server = await open_server(context, server_id)
    area, stars = server.area, {} if asked.member else server.opinions.published_stars

    def compile_guide() -> Guide:
        saves = defaultdict(list)
        for save in server.saves[asked.member] if asked.member else chain(*server.saves.values()):
            if save.place in area.rows:
                saves[area.rows[save.place]].append(save)
        serves = area.table.serving(asked.cuisines)
        rows = (row for row in {*saves, *stars} if not area.places[row].closed and (serves[row] or not asked.cuisines))
        entries = [Entry(area.places[row], saves[row], stars.get(row)) for row in rows]
        elsewhere = (one.place.id.partition(":")[0] for one in entries if one.place.town)
        return Guide(sections(entries), asked, {area.facts.source, *elsewhere})

    return await context.compute(compile_guide)
