"""Autocomplete. People can still submit any text, so every command checks what it gets."""

from bot.discord.commands.base import Choices, Interaction, choices, snapshot_of
from core.area import Area
from core.errors import UserError
from core.places.cuisines import all_cuisines
from core.text import fold


async def _area(interaction: Interaction, place: str = "") -> Area | None:
    try:
        return (await snapshot_of(interaction, place)).area
    except UserError:
        return None


async def restaurants(interaction: Interaction, typed: str) -> Choices:
    area = await _area(interaction, typed)
    if area is None or "://" in typed:  # Enter would take the first suggestion in place of a pasted link.
        return []

    def suggestions() -> Choices:
        rows = area.finder.suggest(typed) if typed.strip() else area.favourites
        rows = sorted(rows, key=lambda row: area.places[row].closed)
        return choices((area.finder.label(row), area.places[row].id) for row in rows)

    return await interaction.client.context.compute(suggestions)


async def cuisines(interaction: Interaction, typed: str) -> Choices:
    """Complete the last item of a list."""
    area = await _area(interaction)
    serves = area.table.serves if area else {}
    *done, last = (part.strip() for part in typed.split(","))
    matching = [one for one in all_cuisines().values() if fold(last) in fold(f"{one.label} {one.name}")]
    matching.sort(key=lambda cuisine: -len(serves.get(cuisine.name, ())))
    return choices((text := ", ".join([*done, cuisine.label]), text) for cuisine in matching)


async def dishes(interaction: Interaction, typed: str) -> Choices:
    area = await _area(interaction)
    if area is None:
        return []
    return choices(
        (name, name)
        for name in await interaction.client.context.compute(lambda: area.menus.cravings.complete(typed, 25))
    )
