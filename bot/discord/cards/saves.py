"""The cards and forms for saving places."""

from collections.abc import Sequence

from bot import wording
from bot.discord.cards.text import clip
from bot.wording import dotted
from core.places.place import Place


def place_options(places: Sequence[Place]) -> dict[str, str]:
    """Return a select's labels by place ID, with enough to tell branches apart."""
    return {place.id: dotted(clip(place.name, 55), place.address or wording.cuisine(place)) for place in places}
