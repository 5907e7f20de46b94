"""The fictional town that `fairfork demo` shows."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.services.areas import load_area
from bot.services.operations.training import DEMO_AREA, build_demo_area
from bot.services.status import area_status
from bot.settings import load_settings
from core.area import Area
from core.errors import UserError
from core.ranking.diner import Diner
from storage.files import DataFolder
from storage.sources.demo_town import FRIENDS, TOWN_NAME


class Demo(NamedTuple):
    """The town, trained, and three of its people by name."""

    town: str
    area: Area
    friends: dict[str, Diner]


def load_demo(keep: bool, progress: Callable[[str], None]) -> Demo:
    with TemporaryDirectory() as scratch:
        folder = load_settings().folder if keep else DataFolder(Path(scratch))
        if area_status(folder, DEMO_AREA).source not in ("", "demo"):
            raise UserError("You have a real area called demo, which --keep would replace.")
        build_demo_area(folder, progress)
        area = load_area(folder, DEMO_AREA)
    return Demo(TOWN_NAME, area, {name: Diner.from_yelp(area, FRIENDS[name]) for name in list(FRIENDS)[:3]})
