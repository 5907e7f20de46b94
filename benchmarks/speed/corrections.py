"""Servers with places of their own: many such servers beside a few, and many such places beside a few."""

import tracemalloc
from collections.abc import Iterator
from datetime import datetime
from random import Random
from statistics import median
from typing import Any

import msgspec

from benchmarks.speed.measure import seconds_for
from benchmarks.speed.report import Baseline, Figure
from benchmarks.speed.workspace import PAPER, Workspace
from bot.services.areas import AreaCache, load_area
from core.area import Area
from core.ranking.diner import Diner
from core.ranking.recommend import Selection, recommend
from core.requests.request import DinnerRequest

_FEW = 10
_FRIDAY = datetime.fromisoformat("2027-01-08T19:00")


def many_servers_and_places(workspace: Workspace) -> Iterator[Figure]:
    folder, many = workspace.folder(PAPER), workspace.scaled(1000, least=20)
    town = load_area(folder, PAPER).warmed()
    for kind, area in (("on an area", town), ("own list", None)):
        few, crowded = (_look_up(AreaCache(folder), area, town, servers) for servers in (_FEW, many))
        yield Figure(f"A look-up among {many:,} servers, {kind}", crowded, Baseline(f"among {_FEW}", few), within=2)
        yield Figure(f"A server with {_FEW} added places, {kind}", _kilobytes(AreaCache(folder), area, town), unit="kB")
        first, edit = _first_and_edit(AreaCache(folder), area, _added(town, 0, many))
        yield Figure(f"Picks after editing 1 of {many:,} places, {kind}", edit, Baseline("building them all", first))


def _added(town: Area, server: int, count: int) -> dict[str, dict[str, Any]]:
    """Copies of the town's places, as if members had typed them in."""
    facts = "name", "categories", "address", "lat", "lon", "hours"
    places = Random(server).choices(town.places, k=count)
    return {f"own:{number}": {fact: getattr(place, fact) for fact in facts} for number, place in enumerate(places)}


def _stored(corrections: dict[str, dict[str, Any]]) -> str:
    return msgspec.json.encode(corrections).decode()


def _look_up(areas: AreaCache, area: Area | None, town: Area, servers: int) -> float:
    """The servers take turns, which is the worst case for a cache. The first round is not timed."""

    def search(server: int) -> None:
        areas.corrected(server, area, lists[server]).finder.search("saffron")

    lists = [_stored(_added(town, server, _FEW)) for server in range(servers)]
    return [median(seconds_for(search, server) for server in range(servers)) for _ in range(2)][-1]


def _use(areas: AreaCache, server: int, area: Area | None, corrections: str) -> None:
    seen = areas.corrected(server, area, corrections)
    seen.finder.search("saffron")
    seen.craving("pizza")
    recommend(seen, DinnerRequest(_FRIDAY, seen.centre), [Diner.from_yelp(seen)], Selection())


def _kilobytes(areas: AreaCache, area: Area | None, town: Area, servers: int = 20) -> float:
    _use(areas, servers, area, _stored(_added(town, servers, _FEW)))
    tracemalloc.start()
    for server in range(servers):
        _use(areas, server, area, _stored(_added(town, server, _FEW)))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return held / servers / 1000


def _first_and_edit(areas: AreaCache, area: Area | None, added: dict[str, dict[str, Any]]) -> tuple[float, float]:
    first, edits = seconds_for(_use, areas, 0, area, _stored(added)), []
    for fields in list(added.values())[:9]:
        fields["price"] = 4
        edits.append(seconds_for(_use, areas, 0, area, _stored(added)))
    return first, median(edits)
