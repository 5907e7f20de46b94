"""/place: the server's own places and corrections."""

import secrets
from typing import Literal

from cachetools import TTLCache
from discord import app_commands

from bot.discord.cards.controls import Action
from bot.discord.cards.details import details_card
from bot.discord.cards.layout import acknowledge, show
from bot.discord.cards.place import change_card, question_card, undone_card, veto_reply
from bot.discord.channels import asker_can_see
from bot.discord.client import Fairfork
from bot.discord.commands import completions
from bot.discord.commands.base import PRICES, Cog, Handler, Interaction, Short, at_most, control, editor_of, server_of
from bot.services.members import tastes
from bot.services.places import editing
from bot.services.places.details import load_details
from bot.services.places.editing import Answer, Change, Details, Draft, Question
from core.errors import UserError
from core.places.diets import Need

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


def _restaurant(callback: Handler) -> Handler:
    """Describe and complete a command's `restaurant` option."""
    completed = app_commands.autocomplete(restaurant=completions.restaurants)(callback)
    return app_commands.describe(restaurant="Its name")(completed)


class Places(Cog):
    """The /place commands."""

    place = app_commands.Group(name="place", description="See, save, add or correct a place")

    def __init__(self, bot: Fairfork) -> None:
        super().__init__(bot)
        # What a card's buttons act on is too long for their IDs. By server, member and the token in the ID.
        self._pending = TTLCache[tuple[int, int, str], Change | Question](maxsize=5000, ttl=24 * 60 * 60)

    @place.command(name="show", description="A place's hours, links and facts, and who saved it")
    @_restaurant
    @at_most(20, seconds=60)
    async def describe(self, interaction: Interaction, restaurant: Short) -> None:
        await acknowledge(interaction)
        found = await load_details(self.context, server_of(interaction), interaction.user.id, restaurant)
        seen = [one.at for one in found.visits if one.attended or await asker_can_see(interaction, one.channel)]
        await show(interaction, details_card(found, max(seen, default=None)))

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
        supports = _supports(vegan, vegetarian, halal, kosher, gluten_free, step_free)
        details = Details(name, cuisine, kind, price, address, position, hours, supports)
        await self._submit(interaction, Draft(details))

    @place.command(description="Correct a place, for this server")
    @app_commands.describe(
        restaurant="The place to correct", name="A new name", hours="The days to change, such as Sun 12-9 or Wed closed"
    )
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
        supports = _supports(vegan, vegetarian, halal, kosher, gluten_free, step_free)
        details = Details(name, cuisine, kind, price, address, position, hours, supports)
        await self._submit(interaction, Draft(details, restaurant))

    @place.command(description="Remove a place that a member added")
    @_restaurant
    async def remove(self, interaction: Interaction, restaurant: Short) -> None:
        await acknowledge(interaction)
        await self._show(interaction, await editing.remove(self.context, editor_of(interaction), restaurant))

    @place.command(description="Mark a place as closed for good")
    @_restaurant
    async def close(self, interaction: Interaction, restaurant: Short) -> None:
        await self._set_closed(interaction, restaurant, closed=True)

    @place.command(description="Mark a place as open again")
    @_restaurant
    async def reopen(self, interaction: Interaction, restaurant: Short) -> None:
        await self._set_closed(interaction, restaurant, closed=False)

    @place.command(description="Keep a place out of your own dinners, privately. Again lifts the veto")
    @_restaurant
    async def veto(self, interaction: Interaction, restaurant: Short) -> None:
        await acknowledge(interaction)
        veto = await tastes.toggle_veto(self.context, server_of(interaction), interaction.user.id, restaurant)
        await show(interaction, veto_reply(veto))

    @control(Action.ANSWER_PLACE)
    async def answer(self, interaction: Interaction, token: str, answer: str) -> None:
        question = self._pending.pop(_key(interaction, token), None)
        if not isinstance(question, Question):
            raise UserError("That question has been answered or has expired. Run the command again.")
        await interaction.response.defer()
        if answer in Answer.__members__:
            await self._submit(interaction, question.answers[Answer[answer]])
        else:
            await show(interaction, "Nothing was changed.")

    @control(Action.UNDO_PLACE)
    async def undo(self, interaction: Interaction, token: str) -> None:
        change = self._pending.get(_key(interaction, token))
        if not isinstance(change, Change):
            raise UserError("That can no longer be undone here. Use `/place edit`, `/place remove` or `/place add`.")
        await interaction.response.defer()
        await editing.undo(self.context, editor_of(interaction), change)
        self._pending.pop(_key(interaction, token), None)
        await show(interaction, undone_card(change))

    async def _set_closed(self, interaction: Interaction, restaurant: str, closed: bool) -> None:
        await acknowledge(interaction)
        change = await editing.set_closed(self.context, editor_of(interaction), restaurant, closed)
        await self._show(interaction, change)

    async def _submit(self, interaction: Interaction, draft: Draft) -> None:
        await self._show(interaction, await editing.submit(self.context, editor_of(interaction), draft))

    async def _show(self, interaction: Interaction, result: Change | Question) -> None:
        token = secrets.token_hex(8)
        self._pending[_key(interaction, token)] = result
        reply = change_card(result, token) if isinstance(result, Change) else question_card(result, token)
        await show(interaction, reply)


def _key(interaction: Interaction, token: str) -> tuple[int, int, str]:
    return server_of(interaction), interaction.user.id, token


def _supports(*levels: Level | None) -> dict[Need, str]:
    return {need: level for need, level in zip(_NEEDS, levels, strict=True) if level}
