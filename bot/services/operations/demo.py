"""The fictional towns that `fairfork demo` shows: one with a map and menus, and one with Yelp reviews."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.services.areas import load_area
from bot.services.background import Report
from bot.services.dinners.suggestions import read
from bot.services.importing import import_yelp, save_listing
from bot.services.members.diners import evidence_of
from bot.services.operations.training import train_area
from bot.services.places.advice import Advice, advise
from bot.services.places.menu_storing import save_area_menu
from bot.services.status import area_status
from bot.settings import load_settings
from core.area import Area
from core.days import day_number
from core.errors import UserError
from core.menus.published import MenuSource, Provider, PublishedMenu
from core.money import Money, divide
from core.places.saves import Save
from core.ranking.context import RankingContext
from core.ranking.diner import Diner, PublicView
from core.ranking.opinions import NO_OPINIONS, Opinions
from core.ranking.recommend import Recommendation, Selection, recommend
from core.requests.forms import RequestText
from storage.files import DataFolder
from storage.sources.demo_town import FRIENDS, TOWN_NAME, write_demo_town
from storage.sources.demo_town.map_town import MAP_TOWN_NAME, SAVES, SENTENCE, map_elements, menu_pages
from storage.sources.menu_documents.reading import read_document
from storage.sources.osm import listing_of
from storage.state.members import Profile

DEMO_AREA = "demo"
MAP_AREA = "demo-map"


class DemoDinner(NamedTuple):
    """A request in a fictional town, its picks, and what to order at the first of them."""

    town: str
    friends: list[str]
    sentence: str

    found: Recommendation
    advice: Advice


@contextmanager
def demo_folder(keep: bool) -> Iterator[DataFolder]:
    """The data folder if the towns are to be kept, and otherwise a temporary one."""
    with TemporaryDirectory() as scratch:
        folder = load_settings().folder if keep else DataFolder(Path(scratch))
        for name in (DEMO_AREA, MAP_AREA):
            if area_status(folder, name).source not in ("", "demo"):
                raise UserError(f"You have a real area called {name}, which --keep would replace.")
        yield folder


def build_map_area(folder: DataFolder, now: datetime, progress: Report = lambda _: None) -> None:
    listing, pages = listing_of(map_elements()), menu_pages()
    save_listing(folder, MAP_AREA, "demo", listing)
    progress(f"Reading the menus of {len(pages)} of the map's {len(listing.places)} places")
    for place in listing.places:
        if place.name in pages:
            menu = PublishedMenu.of(read_document(pages[place.name]), MenuSource(Provider.OPERATOR, now.date()))
            save_area_menu(folder, MAP_AREA, [place], menu)
    train_area(folder, MAP_AREA)


def map_dinner(folder: DataFolder, progress: Report) -> DemoDinner:
    """The friends are known only by the places that they have saved."""
    now = datetime.now(UTC)
    build_map_area(folder, now, progress)
    area, day = load_area(folder, MAP_AREA), day_number(now.date())
    ids = {place.name: place.id for place in area.places}
    diners, all_saves = [], []
    for member, (friend, saved) in enumerate(SAVES.items()):
        saves = [Save(member, friend, ids[name], kind, day) for kind, names in saved.items() for name in names]
        diners.append(Diner(area.taste.hyperplane(evidence_of(area, Profile(), [], saves))))
        all_saves += saves
    return _dinner(MAP_TOWN_NAME, area, diners, Selection(), Opinions.of(area.rows, all_saves))


def split_bill(dinner: DemoDinner) -> tuple[Money, list[tuple[str, str, Money]]]:
    """Return the total, with a tip of 18%, and each friend's dish and share, if each has one dish of the order."""
    dishes = list(islice(cycle(dinner.advice.order.dishes), len(SAVES)))
    prices = {number: Fraction(dish.price or 0) for number, dish in enumerate(dishes)}
    total = Money.of(float(sum(prices.values())) * 1.18, "USD")
    shares = [Money(amount, total.currency) for amount in divide(total.amount, prices).values()]
    return total, list(zip(SAVES, (dish.name for dish in dishes), shares, strict=True))


def build_demo_area(folder: DataFolder, progress: Report = lambda _: None) -> None:
    """Import and train the town that has reviews."""
    with TemporaryDirectory() as files:
        write_demo_town(Path(files))
        import_yelp(folder, DEMO_AREA, Path(files), progress=progress, source="demo")
    train_area(folder, DEMO_AREA, progress=progress)


def yelp_dinner(folder: DataFolder, progress: Report) -> DemoDinner:
    """The same friends are known only by their reviews."""
    build_demo_area(folder, progress)
    area = load_area(folder, DEMO_AREA)
    return _dinner(TOWN_NAME, area, [Diner.from_yelp(area, FRIENDS[friend]) for friend in SAVES], Selection(2))


def _dinner(
    town: str, area: Area, diners: list[Diner], selection: Selection, opinions: Opinions = NO_OPINIONS
) -> DemoDinner:
    request = read(area, RequestText(SENTENCE)).request
    found = recommend(RankingContext(area, request, area.centre, opinions), diners, selection)
    advice = advise(area, found.rows[:1], diners, PublicView.unrestricted(diners))
    return DemoDinner(town, list(SAVES), SENTENCE, found, advice)
