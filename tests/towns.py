"""Small areas, made in memory or put in a data folder."""

from contextlib import asynccontextmanager

from msgspec.structs import replace

from bot.services.operations.training import train_area
from core.area import Area, AreaFacts
from core.menus.training import fit_menus
from core.places.hours import Timetable
from core.places.place import Place
from core.reviews import Reviews
from core.taste.training import fit_taste
from storage.areas.catalogue import write_catalogue
from storage.files import DataFolder
from tests.harness import running


def place(name, *cuisines, **facts):
    return Place(f"csv:{name[:40]}", name, categories=("Restaurants", *cuisines), **facts)


def at(number, name, *cuisines, **facts):
    """About a kilometre north of the one before."""
    return replace(place(name, *cuisines, lat=50 + number / 100, lon=10.0, **facts), id=f"csv:{number}")


def area_of(places):
    taste, menus = fit_taste(places, Reviews.none()), fit_menus(places, Reviews.none(), lambda start, stop: [])
    return Area.of(AreaFacts("town", "1", "csv"), places, taste, menus, Timetable.build(places))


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
