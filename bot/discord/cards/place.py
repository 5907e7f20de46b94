"""One place's card: its facts with their sources, what the server thinks of it, and what a member can do about it."""

from collections import defaultdict
from datetime import datetime
from itertools import chain

from discord import ButtonStyle
from discord.utils import format_dt

from bot import menu_wording, place_wording
from bot.discord.cards.controls import Action, Button, button, place_key
from bot.discord.cards.guide import savers
from bot.discord.cards.layout import Card, Part, beside_photo, card, link_buttons, row, ruled, small
from bot.discord.cards.questions import could_eat_parts
from bot.discord.cards.text import lines, links, plain
from bot.services.dinners.questions import CouldEat
from bot.services.servers import Snapshot
from bot.wording import attribution, calendar_day, counted, dotted, half_stars, listed, price_signs, town_title
from core.places.cuisines import cuisines_of
from core.places.diets import Need
from core.places.guide import Entry
from core.places.hours.writing import tidy_hours
from core.places.place import Kind, Place, Source
from core.places.saves import SaveKind
from core.places.table import DIETS
from core.ranking.opinions import NEVER_AGAIN_STARS

_LISTINGS = {"osm": "From OpenStreetMap", "yelp": "From Yelp", "demo": "From the demo town"}
_SOURCES = {
    Source.EDIT: "From a member",
    Source.DINERS: "From diners, after a meal",
    Source.WEBSITE: "From its own site or menu",
    Source.GUESS: "Guessed",
}
_OFFERS = {"RestaurantsTakeOut": "takeaway", "RestaurantsDelivery": "delivery", "OutdoorSeating": "outdoor seats"}
_QUOTES = 3


def place_card(
    server: Snapshot,
    place: Place,
    viewer: int,
    is_vetoed: bool,
    last_outing: datetime | None,
    remark: str,
    question: CouldEat,
) -> Card:
    row_number, key, source = server.area.rows[place.id], place_key(place), server.area.facts.source
    saves = [save for save in chain(*server.saves.values()) if save.place == place.id]
    entry = Entry(place, saves, server.opinions.published_stars.get(row_number))
    own_kind = next((save.kind for save in saves if save.member == viewer), None)
    own_stars = next((one.stars for one in server.ratings[viewer] if one.place == place.id), None)
    menu = server.area.published.summary(row_number)

    def save_button(label: str, kind: SaveKind) -> Button:
        if kind is own_kind:
            return button(f"{label} ✓", Action.UNSAVE, kind, key, style=ButtonStyle.success)
        return button(label, Action.SAVE, kind, key)

    is_ruled_out = is_vetoed or (own_stars and own_stars <= NEVER_AGAIN_STARS)
    private = dotted(
        own_stars and f"You gave it {own_stars:g}★",
        is_vetoed and "You have vetoed it",
        is_ruled_out and "It stays out of your dinners",
        is_ruled_out and own_kind is SaveKind.FAVOURITE and "Others still see it as your favourite",
    )
    diets = any(map(place.support, DIETS.values()))
    known = {"address": place.address, "hours": place.hours, "diets": diets, "access": place.support(Need.STEP_FREE)}
    unknown = ", ".join(name for name, value in known.items() if not value)
    town = plain(town_title(place.town or server.town))
    return card(
        remark,
        beside_photo(
            lines(f"### {plain(place.name, 100)}", dotted(town, plain(place.phone, 30), *links(place))), place
        ),
        row(*link_buttons(place)),
        *ruled(
            lines(_opinions(entry), last_outing and f"Last outing: {format_dt(last_outing, 'D')}", small(private)),
            *_by_source(place, server.country, _LISTINGS.get(source, "From the imported list")),
        ),
        lines(
            menu and small(f"Menu {menu_wording.provenance(menu.source)}"),
            small(unknown and f"Not known: {unknown}"),
            small("Everyone here sees your saves. Ratings and vetoes are private", attribution(source)),
        ),
        row(
            save_button("Favourite", SaveKind.FAVOURITE),
            save_button("Want to try", SaveKind.WANT_TO_TRY),
            button("Say why", Action.ASK, Action.SAY_WHY, key) if own_kind else None,
        ),
        row(
            button("Rate", Action.ASK, Action.RATE, key),
            button("Lift veto" if is_vetoed else "Veto", Action.VETO_PLACE, int(not is_vetoed), key),
            button("Menu", Action.MENU, key),
            button("Edit", Action.EDIT_PLACE, key),
        ),
        *(could_eat_parts(question) if own_kind or own_stars else ()),
    )


def _opinions(entry: Entry) -> str:
    fans, keen = entry.saved_as(SaveKind.FAVOURITE), entry.saved_as(SaveKind.WANT_TO_TRY)
    quotes = [f"> {plain(save.why, 200)} ({savers([save])})" for save in (*fans, *keen) if save.why]
    return lines(
        entry.stars and f"{half_stars(entry.stars)}★ from this server",
        fans and f"A favourite of {savers(fans, 6)}",
        keen and f"{savers(keen, 6)} {'wants' if len(keen) == 1 else 'want'} to try it",
        *quotes[:_QUOTES],
    )


def described(place: Place, country: str) -> dict[str, tuple[str, str]]:
    """Return a label and words for each fact, by topic. The words are empty for one that is unknown."""
    guess = "" if place.mains else f"probably {price_signs(place.likely_price, country)}"
    stars = place.stars and f"{place.stars:g}, in {counted(place.review_count, 'review')}"
    return {
        "closed": ("Status", "closed for good" if place.closed else ""),
        "site_is_down": ("Website", "it seems to be gone, or closed for the season" if place.site_is_down else ""),
        "first_day": ("First day", calendar_day(place.first_day) if place.first_day else ""),
        "last_day": ("Last day", calendar_day(place.last_day) if place.last_day else ""),
        "kind": ("Kind", "" if place.kind is Kind.RESTAURANT else place.kind),
        "categories": ("Cuisine", listed([one.label for one in cuisines_of(place.likely_categories)], 5)),
        "price": ("Price", price_signs(place.price, country) or guess),
        "mains": ("Prices", menu_wording.mains(place.mains)),
        "address": ("Address", place.address),
        "hours": ("Hours", tidy_hours(place.hours)),
        "kitchen_hours": ("Kitchen", tidy_hours(place.kitchen_hours)),
        "takeaway_only": ("Seats", "takeaway only" if place.takeaway_only else ""),
        "attributes": ("Offers", listed([word for name, word in _OFFERS.items() if place.attributes.get(name)])),
        "stars": ("Stars", stars or ""),
    } | {need: (place_wording.NEEDS[need].capitalize(), place.support(need) or "") for need in Need}


def _by_source(place: Place, country: str, listing: str) -> list[str]:
    """Return the facts under a heading for each source, the most trusted first."""
    facts = defaultdict(list)
    for topic, (label, words) in described(place, country).items():
        if words and (fact := place.fact(topic)):
            # An answer gets only its month, since the day would point to one table.
            day = fact.day and (f"{fact.day:%B %Y}" if fact.source is Source.DINERS else calendar_day(fact.day))
            is_dated = fact.source > Source.WEBSITE or topic in ("hours", "closed", "site_is_down")
            facts[fact.source].append(dotted(f"{label}: {plain(words, 300)}", is_dated and day))
    return [lines(f"**{_SOURCES.get(source, listing)}**", *facts[source]) for source in sorted(facts, reverse=True)]


def offer_to_unsave(server: Snapshot, member: int, place_id: str, stars: int) -> list[Part]:
    """After a low rating of the member's own favourite, which would go on leading the others' cards."""
    if stars > NEVER_AGAIN_STARS or place_id not in server.favourites_of(member) or place_id not in server.area.rows:
        return []
    unsave = button("Unsave it", Action.UNSAVE, SaveKind.FAVOURITE, place_key(server.place(place_id)))
    return ["Others still see it as your favourite.", unsave]
