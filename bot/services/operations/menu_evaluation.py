"""Measuring menus on an area's own reviews."""

from collections.abc import Callable

from bot.services.areas import existing_area
from core.evaluation.menus import MenuReport, evaluate_menus
from storage.areas.catalogue import Catalogue
from storage.files import DataFolder


def measure_menus(folder: DataFolder, area: str, progress: Callable[[str], None]) -> MenuReport:
    with Catalogue(folder.catalogue(existing_area(folder, area))) as catalogue:
        return evaluate_menus(catalogue.places(), catalogue.reviews(), catalogue.texts, progress)
