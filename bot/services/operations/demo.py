"""The fictional town, put through the real import and training."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.services.operations.importing import import_yelp
from bot.services.operations.training import train_area
from storage.files import DataFolder
from storage.sources.demo_town import write_demo_town

AREA = "demo"


def build_demo_area(folder: DataFolder, progress: Callable[[str], None] = lambda _: None) -> None:
    with TemporaryDirectory() as files:
        write_demo_town(Path(files))
        import_yelp(folder, AREA, Path(files), progress=progress, source="demo")
    train_area(folder, AREA, progress=progress)
