"""/place: the server's own places and corrections."""

from typing import Literal

from discord import app_commands

from bot.cogs import completions
from bot.cogs.base import PRICES, Cog, Interaction, Short, at_most, editor_of, server_of
from bot.services import places
from bot.services.places import Details
from bot.views.cards import acknowledge, card, show, small
from bot.views.menu import place_summary
from bot.views.text import plain
from core.diets import Need
from core.places import Place

KindChoice = Literal["restaurant", "fast food", "cafe", "pub", "sweets"]
Level = Literal["yes", "limited", "no", "only"]
Long = app_commands.Range[str, 1, 200]
_NEEDS = (Need.VEGAN, Need.VEGETARIAN, Need.HALAL, Need.KOSHER, Need.GLUTEN_FREE, Need.STEP_FREE)
_described = app_commands.describe(
    name="Its name",
    cuisine="One or more, such as thai, noodles",
    kind="What sort of place it is",
    price="How dear it is",
    address="Its street address",
    position="Coordinates, an address or a place next door, for distances",
    hours="Such as Mon-Fri 11-22, Sat 12pm-11pm",
    vegan="Does it have vegan food?",
    vegetarian="Does it have vegetarian food?",
    halal="Does it have halal food?",
    kosher="Does it have kosher food?",
    gluten_free="Does it have gluten-free food?",
    step_free="Can a wheelchair get in?",
)


class Places(Cog):
    place = app_commands.Group(name="place", description="Add, correct or veto a place")

    @place.command(description="Add a place that I don't know")
    @_described
    @app_commands.choices(price=PRICES)
    @app_commands.autocomplete(cuisine=completions.cuisines)
    @at_most(30, seconds=60)
    async def add(
        self,
        interaction: Interaction,
        name: Short,
        cuisine: Short = "",
        kind: KindChoice | None = None,
        price: int | None = None,
        address: Long = "",
        position: Long = "",
        hours: Long = "",
        vegan: Level | None = None,
        vegetarian: Level | None = None,
        halal: Level | None = None,
        kosher: Level | None = None,
        gluten_free: Level | None = None,
        step_free: Level | None = None,
    ) -> None:
        await acknowledge(interaction)
        supports = dict(zip(_NEEDS, (vegan, vegetarian, halal, kosher, gluten_free, step_free), strict=True))
        details = Details(name, cuisine, kind, price, address, position, hours, supports)
        await _confirm(interaction, await places.add(self.context, editor_of(interaction), details), "Added")

    @place.command(description="Correct a place, for this server")
    @app_commands.describe(restaurant="The place to correct", name="A new name")
    @_described
    @app_commands.choices(price=PRICES)
    @app_commands.autocomplete(restaurant=completions.restaurants, cuisine=completions.cuisines)
    @at_most(30, seconds=60)
    async def edit(
        self,
        interaction: Interaction,
        restaurant: Short,
        name: Short = "",
        cuisine: Short = "",
        kind: KindChoice | None = None,
        price: int | None = None,
        address: Long = "",
        position: Long = "",
        hours: Long = "",
        vegan: Level | None = None,
        vegetarian: Level | None = None,
        halal: Level | None = None,
        kosher: Level | None = None,
        gluten_free: Level | None = None,
        step_free: Level | None = None,
    ) -> None:
        await acknowledge(interaction)
        supports = dict(zip(_NEEDS, (vegan, vegetarian, halal, kosher, gluten_free, step_free), strict=True))
        details = Details(name, cuisine, kind, price, address, position, hours, supports)
        await _confirm(
            interaction, await places.edit(self.context, editor_of(interaction), restaurant, details), "Changed"
        )

    @place.command(description="Mark a place as closed for good")
    @app_commands.describe(restaurant="Its name")
    @app_commands.autocomplete(restaurant=completions.restaurants)
    async def close(self, interaction: Interaction, restaurant: Short) -> None:
        await self._set_closed(interaction, restaurant, closed=True)

    @place.command(description="Mark a place as open again")
    @app_commands.describe(restaurant="Its name")
    @app_commands.autocomplete(restaurant=completions.restaurants)
    async def reopen(self, interaction: Interaction, restaurant: Short) -> None:
        await self._set_closed(interaction, restaurant, closed=False)

    @place.command(description="Keep a place out of your own dinners, privately. Again lifts the veto")
    @app_commands.describe(restaurant="Its name")
    @app_commands.autocomplete(restaurant=completions.restaurants)
    async def veto(self, interaction: Interaction, restaurant: Short) -> None:
        await acknowledge(interaction)
        place, vetoed = await places.toggle_veto(self.context, server_of(interaction), interaction.user.id, restaurant)
        effect = (
            "stays out of your dinners. The same command lifts the veto" if vetoed else "can be picked for you again"
        )
        await show(interaction, f"**{plain(place.name)}** {effect}.")

    async def _set_closed(self, interaction: Interaction, restaurant: str, closed: bool) -> None:
        await acknowledge(interaction)
        place = await places.correct(self.context, editor_of(interaction), restaurant, {"closed": closed})
        await _confirm(interaction, place, "Closed" if closed else "Reopened")


async def _confirm(interaction: Interaction, place: Place, done: str) -> None:
    hours = place.hours and f"Hours: {plain(place.hours, 300)}"
    await show(
        interaction, card(place_summary(place), hours, small(f"{done} for this server, from the next dinner on."))
    )
