"""Measuring the taste model, the group rules, the menus and small servers on an area's own reviews."""

from pathlib import Path

from bot.services.areas import existing_area
from core.evaluation.charts import group_charts, taste_charts
from core.evaluation.experiment import Progress
from core.evaluation.groups import GroupsReport, evaluate_groups
from core.evaluation.menus import MenuReport, evaluate_menus
from core.evaluation.servers import ServersReport, evaluate_servers
from core.evaluation.taste import TasteReport, evaluate_taste
from core.places.place import Place
from core.reviews import Reviews
from storage.areas.catalogue import Catalogue
from storage.files import DataFolder


def places_and_reviews(folder: DataFolder, name: str) -> tuple[list[Place], Reviews]:
    with Catalogue(folder.catalogue(existing_area(folder, name))) as catalogue:
        return catalogue.places(), catalogue.reviews()


def measure_taste(folder: DataFolder, name: str, progress: Progress) -> TasteReport:
    return evaluate_taste(*places_and_reviews(folder, name), progress)


def measure_groups(folder: DataFolder, name: str, progress: Progress) -> GroupsReport:
    return evaluate_groups(*places_and_reviews(folder, name), progress)


def measure_servers(folder: DataFolder, name: str, progress: Progress) -> ServersReport:
    return evaluate_servers(*places_and_reviews(folder, name), progress)


def measure_menus(folder: DataFolder, name: str, progress: Progress) -> MenuReport:
    with Catalogue(folder.catalogue(existing_area(folder, name))) as catalogue:
        return evaluate_menus(catalogue.places(), catalogue.reviews(), catalogue.texts, progress)


def save_charts(report: TasteReport | GroupsReport, folder: Path) -> None:
    charts = taste_charts(report) if isinstance(report, TasteReport) else group_charts(report)
    folder.mkdir(parents=True, exist_ok=True)
    for name, figure in charts:
        figure.savefig(folder / f"{name}.png", dpi=120)
