"""Giving a place its menu for a whole area."""

from collections.abc import Collection
from datetime import date
from pathlib import Path

from bot.services.areas import existing_area
from bot.services.background import Report
from bot.services.branches import PlaceNotFoundError
from bot.services.places.documents import read_menu_file
from core.errors import UserError
from core.menus.published import MenuSource, Provider, PublishedMenu
from core.places.finder import Finder
from core.places.place import Place
from core.places.regions import currency_in
from storage.areas.catalogue import Catalogue
from storage.areas.menus import save_menu
from storage.files import DataFolder


def save_area_menu(folder: DataFolder, area: str, places: Collection[Place], menu: PublishedMenu) -> None:
    """Give the places one menu to share, in every server that uses the area."""
    save_menu(folder.menus(area), [place.id for place in places], menu)


def import_menu(
    folder: DataFolder, area: str, name: str, file: Path, today: date, warn: Report
) -> tuple[list[Place], PublishedMenu]:
    """Give the menu in a file to the place with this ID, or to every branch with this name."""
    with Catalogue(folder.catalogue(existing_area(folder, area))) as catalogue:
        listed, currency = catalogue.places(), currency_in(catalogue.info.timezone)
    finder = Finder.of(listed)
    is_found, rows = finder.resolve(f"yelp:{name}" if finder.chosen(f"yelp:{name}") else name, any_branch=True)
    places = [listed[row] for row in rows or finder.search(name)]
    if not is_found:
        raise PlaceNotFoundError(f"“{name}” is not one place.", places)
    try:
        menu = PublishedMenu.of(read_menu_file(file, warn).items, MenuSource(Provider.OPERATOR, today), currency)
    except UserError as error:
        raise UserError(f"{file}: {error}") from None
    save_area_menu(folder, area, places, menu)
    return places, menu
