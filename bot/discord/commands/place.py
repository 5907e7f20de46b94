"""/place and /rate, and what a member can say of a place on its card."""

from functools import partial

from discord import app_commands

from bot.discord.cards.controls import Action, chosen_values, form_texts
from bot.discord.cards.layout import card
from bot.discord.cards.place import offer_to_unsave, place_card
from bot.discord.cards.questions import could_eat_parts
from bot.discord.cards.taste import noted_dishes
from bot.discord.cards.text import lines, plain
from bot.discord.channels import asker_can_see
from bot.discord.commands import completions
from bot.discord.commands.base import (
    Cog,
    Interaction,
    Short,
    at_most,
    control,
    editor_of,
    place_of,
    snapshot_of,
)
from bot.discord.commands.which_place import with_place
from bot.discord.replies import Reply, show
from bot.services.dinners import outings, questions
from bot.services.members import ratings, settings
from bot.services.members.menus import dishes_in_note
from bot.services.members.ratings import LONGEST_NOTE
from bot.services.places import saves
from bot.services.places.resolving import LONGEST_TEXT
from core.places.place import Place
from core.places.saves import SaveKind
from core.ranking.opinions import NEVER_AGAIN_STARS


async def place_reply(interaction: Interaction, place: Place, remark: str = "") -> Reply:
    context, viewer = interaction.client.context, interaction.user.id
    server = await snapshot_of(interaction)
    visits = await outings.visits(context, server, place, viewer)
    seen = [one.at for one in visits if one.attended or await asker_can_see(interaction, one.channel)]
    is_vetoed = place.id in (await settings.profile_of(context, server.id, viewer)).vetoes
    question, last = await questions.could_eat(context, editor_of(interaction), [place.id]), max(seen, default=None)
    return place_card(server, server.place(place.id), viewer, is_vetoed, last, remark, question)


class Places(Cog):
    """The /place and /rate commands, and the controls on a place's card."""

    @app_commands.command(description="One place: its facts, and save, rate, veto or correct it. Or add a new one")
    @app_commands.describe(restaurant="Its name, or a link from a map, from Yelp or to its own site")
    @app_commands.autocomplete(restaurant=completions.restaurants)
    @at_most(30, seconds=60)
    async def place(self, interaction: Interaction, restaurant: app_commands.Range[str, 1, LONGEST_TEXT]) -> None:
        await show(interaction, await with_place(interaction, restaurant, place_reply))

    @app_commands.command(description="Rate a place, privately")
    @app_commands.describe(
        restaurant="Its name",
        stars="1 or 2 keeps it out of your dinners",
        note="Which dishes were good or bad. They show in /menu, without your name",
    )
    @app_commands.choices(stars=[app_commands.Choice(name="★" * stars, value=stars) for stars in range(5, 0, -1)])
    @app_commands.autocomplete(restaurant=completions.restaurants)
    @at_most(30, seconds=60)
    async def rate(
        self,
        interaction: Interaction,
        restaurant: Short,
        stars: int,
        note: app_commands.Range[str, 1, LONGEST_NOTE] = "",
    ) -> None:
        await show(interaction, await with_place(interaction, restaurant, partial(self._rate, stars=stars, note=note)))

    async def _rate(self, interaction: Interaction, place: Place, stars: int, note: str) -> Reply:
        server, member = await snapshot_of(interaction), interaction.user.id
        await ratings.rate(self.context, server, member, place, stars, note)
        effect = "It stays out of your dinners." if stars <= NEVER_AGAIN_STARS else "It counts from your next dinner."
        understood = note and noted_dishes(await dishes_in_note(self.context, server.area, place, note, stars))
        thanks = lines(f"{stars}★ for **{plain(place.name)}**. {effect}", understood)
        question = could_eat_parts(await questions.could_eat(self.context, editor_of(interaction), [place.id]))
        return card(thanks, *offer_to_unsave(server, member, place.id, stars), *question)

    @control(Action.COULD_EAT, per_minute=30)
    async def could_eat(self, interaction: Interaction, in_public: bool, answer: str, key: str = "") -> Reply:
        places = chosen_values(interaction) or [(await place_of(interaction, key)).id]
        await questions.say_could_eat(self.context, editor_of(interaction), places, answer == "yes", in_public)
        return "Thank you. That counts from now on."

    @control(Action.PLACE)
    async def back(self, interaction: Interaction, place: Place) -> Reply:
        return await place_reply(interaction, place)

    @control(Action.SAVE, per_minute=30)
    async def save(self, interaction: Interaction, kind: SaveKind, place: Place) -> Reply:
        await saves.save(self.context, editor_of(interaction), [place.id], kind)
        return await place_reply(interaction, place)

    @control(Action.UNSAVE)
    async def unsave(self, interaction: Interaction, kind: SaveKind, place: Place) -> Reply:
        await saves.unsave(self.context, editor_of(interaction), place.id, kind)
        return await place_reply(interaction, place)

    @control(Action.SAY_WHY, per_minute=30)
    async def say_why(self, interaction: Interaction, place: Place) -> Reply:
        await saves.save(self.context, editor_of(interaction), [place.id], why=form_texts(interaction)["text"])
        return await place_reply(interaction, place)

    @control(Action.RATE, per_minute=30)
    async def rate_from_form(self, interaction: Interaction, place: Place) -> Reply:
        typed = form_texts(interaction)
        return await self._rate(interaction, place, int(typed["stars"]), typed["note"])

    @control(Action.VETO_PLACE)
    async def veto(self, interaction: Interaction, in_force: bool, place: Place) -> Reply:
        await settings.set_veto(self.context, editor_of(interaction), place, in_force)
        return await place_reply(interaction, place)
