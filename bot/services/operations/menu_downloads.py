"""Fetching menus and facts from an area's websites. Each visit is stored as it ends, so a restart loses no work."""

import asyncio
import logging
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec
from msgspec.structs import replace

from bot.clients.websites import GoneError, UnreachableError
from bot.services.areas import existing_area
from bot.services.background import Report
from bot.services.context import Context
from bot.services.places.menu_search import MenuSearch, NoMenuError, is_unchanged
from core.errors import UserError
from core.menus.published import MenuSource, Provider, PublishedMenu
from core.places.hours.writing import edit_hours
from core.places.place import Kind, Place
from core.places.regions import currency_in
from core.places.websites import group_by_website
from core.text import fold
from storage.areas.catalogue import Catalogue
from storage.areas.menus import Record, Visit, load_records, save_menu
from storage.files import exclusively
from storage.sources.osm import stored_places
from storage.state.dinners import revisit_dinners
from storage.state.interest import interest_in_places, places_on_cards

log = logging.getLogger(__name__)
REFRESH_AFTER_DAYS = 30
READER = 4
"""Raise this when menus are read better, so that pages which have not changed are read again."""
_SITES_AT_ONCE = 4
NEVER = datetime.min.replace(tzinfo=UTC)
Site = list[Place]
"""The places that share a website. The first has its addresses."""


class Progress(msgspec.Struct):
    """How far the search of an area's websites has come."""

    sites: int = 0
    checked: int = 0
    with_menus: set[str] = set()
    """The IDs of places."""


class _Download:
    """One pass over the websites of an area that are due."""

    def __init__(self, context: Context, area: str, progress: Progress) -> None:
        self._context, self._area, self._file = context, area, context.settings.folder.menus(area)
        with Catalogue(context.settings.folder.catalogue(area)) as catalogue:
            places = [] if catalogue.info.source == "demo" else stored_places(catalogue)
            self._currency = currency_in(catalogue.info.timezone)
        self._names = {fold(place.name) for place in places}
        self._records = defaultdict(Record, load_records(self._file))
        sites = group_by_website(place for place in places if not place.closed)
        self._due = [site for site in sites if self._last_visit(site).due <= context.now()]
        progress.sites, progress.checked = len(sites), len(sites) - len(self._due)
        progress.with_menus = {place.id for place in places if self._records[place.id].menu}
        self._progress, self._unread = progress, {place.id for site in self._due for place in site}

    async def fetch(self, most: int | None, report: Report) -> None:
        """Visit so many sites, always the one next that matters most to the area's servers."""
        turns = asyncio.Semaphore(_SITES_AT_ONCE)

        async def visit_next() -> None:
            async with turns:
                interest = await interest_in_places(self._context.db, self._area, self._context.now().date())
                site = max(
                    self._due,
                    key=lambda site: (
                        sum(interest[one.id] for one in site),
                        site[0].kind is Kind.RESTAURANT,
                        len(site),
                    ),
                )
                self._due.remove(site)
                report(f"{site[0].name}: {await self._visit(site)}")
                self._progress.checked += 1
                await self._redraw_cards({place.id for place in site})

        for outcome in await asyncio.gather(*(visit_next() for _ in self._due[:most]), return_exceptions=True):
            if outcome:
                raise outcome

    async def _redraw_cards(self, read: set[str]) -> None:
        """Have a server's open cards drawn again, once the last of their places has been read."""
        cards = await places_on_cards(self._context.db, self._area)
        self._unread -= read
        for server, places in cards.items():
            if places & read and not places & self._unread:
                async with self._context.db.transaction() as writing:
                    await revisit_dinners(writing, server)

    def _last_visit(self, site: Site) -> Visit:
        """A site that has a new address, or a new branch, counts as never visited."""
        addresses = tuple(dict.fromkeys(filter(None, (site[0].website, site[0].menu_url))))
        first, *others = (self._records[place.id].visit for place in site)
        return first if first and all(others) and first.addresses == addresses else Visit(addresses, NEVER)

    async def _visit(self, site: Site) -> str:
        """Store what the site gives and when to come back, and say how it went. A failure keeps the last good menu."""
        last, now, places = self._last_visit(site), self._context.now(), [place.id for place in site]
        search, menu = MenuSearch(self._context, site[0], self._names, last.pages), None
        visit = replace(last, due=now + timedelta(REFRESH_AFTER_DAYS), failures=0, read=now.date(), reader=READER)
        try:
            menu = await self._menu(search, last)
            visit, outcome = replace(visit, pages=search.pages or last.pages), f"{len(menu.items):,} items."
            self._progress.with_menus.update(places)
        except NoMenuError as error:
            visit, outcome = replace(visit, facts={}), str(error)
        except Exception as error:
            if not isinstance(error, UserError):  # No one site may hold up the rest.
                log.exception("The menu at %s could not be read.", last.addresses[0])
            wait = timedelta(min(2**last.failures, REFRESH_AFTER_DAYS))
            visit, outcome = replace(last, due=now + wait, failures=last.failures + 1), str(error)
            # The first failure to connect may be the bot's own.
            if isinstance(error, GoneError) or (isinstance(error, UnreachableError) and last.failures):
                visit = replace(visit, facts={"site_is_down": True}, read=now.date())
        if search.pages:
            visit = replace(visit, facts=_place_facts(site, search.facts), read=now.date())
        await asyncio.to_thread(save_menu, self._file, places, menu, visit)
        return outcome

    async def _menu(self, search: MenuSearch, last: Visit) -> PublishedMenu:
        today, stored = self._context.now().date(), self._records[search.place.id].menu
        kept = await asyncio.to_thread(stored.load) if stored else None
        # A failure may have taken the site's facts away.
        pages = {} if last.failures or last.reader != READER else last.pages
        if kept and kept.source.provider is Provider.WEBSITE and await is_unchanged(self._context, pages):
            return replace(kept, source=replace(kept.source, read=today))
        items, url = await search.find(*last.addresses)
        return await asyncio.to_thread(
            PublishedMenu.of, items, MenuSource(Provider.WEBSITE, today, url), self._currency
        )


def _place_facts(site: Site, found: dict[str, Any]) -> dict[str, Any]:
    """Return a site's facts as a place's fields. A chain's site speaks for no one branch, so it gives only a photo."""
    facts = {"photo_url": found.get("photo")}
    if len(site) == 1:
        days = "; ".join(f"{day} {hours or 'off'}" for day, hours in found.get("hours", {}).items())
        facts |= {
            "hours": edit_hours(site[0], days).get("hours"),  # The days that it leaves unknown stay as listed.
            "phone": found.get("phone"),
            "booking_url": found.get("booking"),
            "ordering_url": found.get("ordering"),
            "closed": found.get("has_closed") and found.keys().isdisjoint({"hours", "booking", "ordering"}),
            "site_is_down": found.get("is_out_of_season"),
        }
    return {name: value for name, value in facts.items() if value}


async def fetch_menus(
    context: Context, name: str, progress: Progress, report: Report = log.debug, most: int | None = None
) -> None:
    """Visit the sites of an area that are due, or the `most` wanted. The bot and the terminal cannot both do so."""
    context.need_websites()
    area = existing_area(context.settings.folder, name)
    busy = f"The menus of {area} are being fetched right now. `/admin status` shows how far that is."
    with exclusively(context.settings.folder.menus(area), busy):
        download = await asyncio.to_thread(_Download, context, area, progress)
        await download.fetch(most, report)
