"""The card and the form for correcting a place."""

from bot import place_wording
from bot.discord.cards.controls import Action, button, custom_id, place_key, select
from bot.discord.cards.layout import GREY, Card, card, row
from bot.discord.cards.place import described
from bot.discord.cards.text import lines, plain
from bot.services.servers import Snapshot
from bot.wording import capitalised, price_signs
from core.places.diets import Need, Support
from core.places.hours.timetable import in_business
from core.places.place import OWN_PREFIX, Kind, Place

_SUPPORTS = {
    f"{need} {level}": capitalised(place_wording.provision(need, level))
    for need in Need
    for level in Support
    if (need, level) != (Need.STEP_FREE, Support.ONLY)
}
REMOVABLE = {"photo_url": "Photo", "phone": "Phone", "booking_url": "Book link", "ordering_url": "Order link"}


def edit_card(server: Snapshot, place: Place, changes: str = "", token: str = "") -> Card:
    """Offer the corrections. After one, say what it changed and offer to undo it."""
    key = place_key(place)
    prices = {str(level): price_signs(level, server.country) for level in range(1, 5)}
    kinds = {kind.value: kind.capitalize() for kind in Kind}
    removable = {field: label for field, label in REMOVABLE.items() if getattr(place, field)}
    is_closed = place.closed or not in_business(place, server.now.date())
    label, status = ("Reopen", "open") if is_closed else ("Closed for good", "closed")
    return card(
        f"### Correct {plain(place.name, 100)}\n-# Changes count for everyone in this server.",
        changes,
        button("Undo", Action.UNDO_PLACE, token) if token else None,
        select(custom_id(Action.SET_FIELD, "supports", key), "Diets and access", _SUPPORTS, most=len(Need)),
        select(custom_id(Action.SET_FIELD, "price", key), "Price", prices),
        select(custom_id(Action.SET_FIELD, "kind", key), "Kind of place", kinds),
        select(custom_id(Action.SET_FIELD, "wrong", key), "Remove what is wrong", removable),
        row(
            button("Name, address, hours", Action.ASK, Action.DETAILS, key),
            button("Give its menu", Action.GIVE_MENU, key),
            button("Remove our menu", Action.REMOVE_MENU, key) if place.id in server.stored.menus else None,
        ),
        row(
            button(label, Action.SET_FIELD, status, key),
            button("Remove", Action.REMOVE_PLACE, key) if place.id.startswith(OWN_PREFIX) else None,
            button("Back", Action.PLACE, key),
        ),
    )


def removed_card(place: Place, token: str) -> Card:
    return card(
        f"Removed **{plain(place.name)}** from this server's places.",
        button("Undo", Action.UNDO_PLACE, token),
        colour=GREY,
    )


def differences(before: Place, after: Place, country: str) -> str:
    """Say what an edit changed."""

    def fields(place: Place) -> dict[str, str]:
        position = "{:.5f}, {:.5f}".format(*place.position) if place.position else ""
        status = "closed for good" if place.closed else "in business"
        stated = {"Status": status, "Kind": place.kind, "Price": price_signs(place.price, country)}
        stated |= {label: "shown" if getattr(place, field) else "none" for field, label in REMOVABLE.items()}
        facts = {"Name": place.name, "Position": position} | dict(described(place, country).values()) | stated
        return {label: plain(words or "unknown", 250) for label, words in facts.items()}

    old, new = fields(before), fields(after)
    changes = (f"{label}: {old[label]} → **{new[label]}**" for label in new if old[label] != new[label])
    return lines(*changes) or "That is what I had already."
