"""Training an area from its catalogue."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from importlib import import_module
from importlib.metadata import version
from typing import Literal

import msgspec

from bot.services.background import Report
from core.area import Area, AreaFacts
from core.dishes.mining import Texts
from core.menus.model import MenuModel
from core.menus.training import fit_menus
from core.places.hours.timetable import Timetable
from core.places.inference import inferred
from core.places.landmarks import Landmarks
from core.places.place import Place
from core.places.regions import country_of
from core.reviews import Reviews
from core.taste.model import TasteModel
from core.taste.training import fit_taste
from storage.areas.catalogue import Catalogue
from storage.areas.models import UnusableModelError, read_facts, read_method, save_area
from storage.files import DataFolder, exclusively
from storage.sources.osm import stored_places

Method = Literal["fairfork", "paper"]
MOST_WORKERS = 4
_MOST_OVERLAPPED_REVIEWS = 1_000_000
"""Beyond this, tastes and menus are fitted in turn, so that their memory does not add up."""


def train_area(
    folder: DataFolder,
    name: str,
    method: Method | None = None,
    force: bool = False,
    progress: Report = lambda _: None,
) -> bool:
    """Fit and save the area's model, or return False if it is up to date. With no `method`, it keeps its own."""
    path = folder.catalogue(name)
    # An import takes the same lock, so the catalogue cannot change under the workers.
    with (
        exclusively(path, f"The area {name} is being imported or trained right now. Try again when that has finished."),
        Catalogue(path) as catalogue,
    ):
        info, model = catalogue.info, folder.model(name)
        method = method or ("paper" if read_method(model) == "paper" else "fairfork")
        wanted = f"{info.fingerprint}-{method}-{version('fairfork')}"
        with suppress(UnusableModelError):
            if not force and read_facts(model, verify=True).version == wanted:
                return False
        country, reviews = country_of(info.timezone or ""), catalogue.reviews()
        places = [msgspec.structs.replace(one, region=one.region or country) for one in stored_places(catalogue)]
        if not len(reviews):
            places = inferred(places)
        taste, menus = _fit(places, reviews, catalogue.texts, method, progress)
        facts = AreaFacts(name, wanted, info.source, info.reviews, info.timezone, method, datetime.now(UTC))
        area = Area.of(facts, places, taste, menus, Timetable.build(places))
        save_area(model, replace(area, landmarks=Landmarks(catalogue.landmarks())))
    return True


def _fit(
    places: list[Place], reviews: Reviews, texts: Texts, method: Method, progress: Report
) -> tuple[TasteModel, MenuModel]:
    """Fit both models. Parts of the menus' fit leave a core idle, which the tastes' fit takes up."""
    taste: Callable[[], TasteModel] = partial(fit_taste, places, reviews, method=method)
    with ThreadPoolExecutor(1) as pool:
        if 0 < len(reviews) <= _MOST_OVERLAPPED_REVIEWS:
            import_module("core.dishes.learning")  # Two threads must not both be importing scikit-learn.
            taste = pool.submit(taste).result
        menus = fit_menus(places, reviews, texts, workers=min(os.cpu_count() or 1, MOST_WORKERS), progress=progress)
        progress(f"Fitting tastes to {len(reviews):,} ratings of {len(places):,} places")
        return taste(), menus
