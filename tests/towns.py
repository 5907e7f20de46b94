"""Small areas, made in memory or put in a data folder."""

from contextlib import asynccontextmanager
from datetime import datetime

from msgspec.structs import replace

from bot.services.operations.training import train_area
from core.area import Area, AreaFacts
from core.menus.training import fit_menus
from core.places.facts import members_facts
from core.places.hours.timetable import Timetable
from core.places.place import Place
from core.places.saves import Save, SaveKind
from core.ranking.context import RankingContext
from core.ranking.opinions import Opinions
from core.ranking.recommend import Selection, recommend
from core.requests.request import DinnerRequest
from core.reviews import Reviews
from core.taste.training import fit_taste
from storage.areas.catalogue import write_catalogue
from storage.files import DataFolder
from tests.harness import running

FRIDAY = datetime(2026, 1, 9, 19)
EVERYTHING = Selection(9999, varied=False)


def place(name, *cuisines, **facts):
    return Place(f"csv:{name[:40]}", name, categories=("Restaurants", *cuisines), **facts)


def at(number, name, *cuisines, **facts):
    """About a kilometre north of the one before."""
    return replace(place(name, *cuisines, lat=50 + number / 100, lon=10.0, **facts), id=f"csv:{number}")


def area_of(places):
    taste, menus = fit_taste(places, Reviews.none()), fit_menus(places, Reviews.none(), lambda start, stop: [])
    return Area.of(AreaFacts("town", "1", "csv"), places, taste, menus, Timetable.build(places))


def edited(area, corrections):
    """The area as a server sees it after its members' edits, which are by place ID."""
    return area.with_facts(members_facts(corrections, []), {})


def ranked(area, diners, *wishes, at=FRIDAY, selection=EVERYTHING, **context):
    """The terminal's recommendation: unless a selection says otherwise, all that fits, best first."""
    return recommend(RankingContext(area, DinnerRequest(at, wishes), **context), diners, selection)


def opinions_of(stars=(), published=(), favourites=(), wanted=()):
    """Each is by row: lists of stars, averages, and lists of names."""
    saved = {SaveKind.FAVOURITE: dict(favourites), SaveKind.WANT_TO_TRY: dict(wanted)}
    saves = [Save(0, name, row, kind, 0) for kind in saved for row, names in saved[kind].items() for name in names]
    ratings = [(row, one) for row, given in dict(stars).items() for one in given]
    return Opinions.of({row: row for row in range(1000)}, saves, ratings, dict(published))


def names(found):
    return [found.ranking.context.area.places[row].name for row in found.rows]


def install(data_dir, name, places, source="osm"):
    folder = DataFolder(data_dir)
    write_catalogue(folder.catalogue(name), source, places)
    train_area(folder, name)


@asynccontextmanager
async def in_town(data_dir, places):
    """The real bot, in a server that has chosen a town of these places."""
    install(data_dir, "town", places)
    async with running(data_dir) as world:
        await world.admin.do("admin setup", area="town")
        yield world
