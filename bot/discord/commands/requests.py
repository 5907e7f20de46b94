"""/dinner, the preview of a request that was not read with certainty, and the Edit form."""

from dataclasses import replace
from functools import partial

from discord import app_commands

from bot.discord.cards.controls import Action, form_texts
from bot.discord.cards.dinner import ZONE_REMARK
from bot.discord.cards.request import edit_form, preview_card
from bot.discord.cards.text import lines
from bot.discord.channels import check_can_post
from bot.discord.commands import completions
from bot.discord.commands.base import (
    PRICES,
    Cog,
    Interaction,
    Short,
    actor_of,
    at_most,
    change_in_private,
    control,
    editor_of,
    form_for,
    recall,
    remember,
    server_of,
    snapshot_of,
)
from bot.discord.commands.plans import plans_reply, tell_regulars
from bot.discord.commands.who import chosen_people, find_people
from bot.discord.delivery import first_message
from bot.discord.drafts import Draft, Purpose, edited
from bot.discord.replies import Reply, acknowledge_privately, confirm, follow_up, make_public, respond, send_card, show
from bot.discord.sending import unless_refused
from bot.services.dinners import defaults, lifecycle, weeklies
from bot.services.dinners.requests import read_server_request
from bot.services.operations import trips
from bot.services.servers import open_server
from core.dinner import rules, voting
from core.dinner.events import card_shown
from core.dinner.model import Dinner, Party
from core.errors import UserError
from core.requests.forms import RequestText
from core.requests.reading import ParsedRequest
from core.requests.request import MAX_DINERS, ChannelDefaults, check_party_size, town_of


class Requests(Cog):
    """Reads requests. It acts on one at once only if every word was read and nothing was guessed."""

    @app_commands.command(description="Pick where to eat, and put it to a vote")
    @app_commands.describe(
        who="Who, when and what: @ben @chi fri 7, cheap, not pizza. Or: me, again, pick, every thu",
        when="7, 19:30, tomorrow, fri 8pm, lunch, now. The next dinner time if left out",
        near="A restaurant, an address or coordinates",
        within="How far, such as 3, 800 m or 2 mi",
        price="The most to pay",
        cuisine="One or more, such as thai, sushi",
        craving="A dish, such as ramen",
        guests="How many are coming who are not in this server",
        deadline="Minutes until the vote closes. An hour before the meal if left out",
        title="Makes it a meet-up, with a thread. Say 12 seats for a waiting list",
    )
    @app_commands.choices(price=PRICES)
    @app_commands.autocomplete(near=completions.restaurants, cuisine=completions.cuisines, craving=completions.dishes)
    @at_most(20, seconds=60)
    async def dinner(
        self,
        interaction: Interaction,
        who: app_commands.Range[str, 1, 1500],
        when: Short = "",
        near: Short = "",
        within: Short = "",
        price: int | None = None,
        cuisine: Short = "",
        craving: Short = "",
        guests: app_commands.Range[int, 0, MAX_DINERS] = 0,
        deadline: app_commands.Range[int, 1, 10080] = 0,
        title: app_commands.Range[str, 2, 60] = "",
    ) -> None:
        text = RequestText(who, when, "$" * (price or 0), near, within, cuisine, craving, title=title)
        draft = await self._draft(interaction, text, guests, deadline)
        if draft.is_ready and not draft.reading.is_regular:
            make_public(interaction)
        await self._preview_or_act(interaction, draft)

    async def _draft(
        self, interaction: Interaction, text: RequestText, guests: int, minutes: int, chosen: str = ""
    ) -> Draft:
        here, channel = await snapshot_of(interaction), interaction.channel_id or 0
        server, rest, towns = await trips.destination(self.context, editor_of(interaction), here, text, chosen)
        usual = server.stored.defaults_in(channel)
        usual = ChannelDefaults(usual.usual_time, tuple(trips.carried(usual.wishes, here, server)))
        reading = await read_server_request(self.context, server, rest, usual, channel=channel)
        reading.guests = guests or reading.guests
        party, remark = await find_people(interaction, reading)
        check_party_size(party.size)
        if remark:
            reading.doubts.append(remark)
        reread = partial(self._draft, interaction, text, guests, minutes) if towns else None
        miles = server.settings.miles
        return Draft(Purpose.NEW_MEAL, reading, miles, party=party, minutes=minutes, towns=towns, reread=reread)

    @control(Action.TRIP)
    async def fetch_town(self, interaction: Interaction, token: str, key: str) -> None:
        draft = recall(interaction, token)

        async def go_on() -> None:
            try:
                await self._preview_or_act(interaction, await draft.reread(job.area))
            except UserError as error:
                await self.bot.report(interaction, error)

        async with self.context.lock("trip", server_of(interaction)):
            job = await trips.job_for(self.context, editor_of(interaction), interaction.channel_id or 0, key)
            recall(interaction, token, once=True)
            promise = "Fetching the town's restaurants, which can take a few minutes. I'll go on when they are here."
            await self.bot.jobs.start(interaction, job, promise, go_on)

    @control(Action.ASK_EDIT, None)
    async def ask_edit(self, interaction: Interaction, dinner: Dinner) -> Reply:
        rules.check_voting(dinner)
        rules.check_host(dinner, actor_of(interaction))
        reading = ParsedRequest(times=[dinner.request.at], wishes=list(dinner.request.wishes))
        return form_for(interaction, Draft(Purpose.DINNER, reading, dinner.card.miles, dinner.id))

    @control(Action.ASK_EDIT_DRAFT, None)
    async def ask_edit_draft(self, interaction: Interaction, token: str) -> Reply:
        return edit_form(recall(interaction, token), token)

    @control(Action.EDIT, acknowledge_privately, per_minute=20)
    async def edit(self, interaction: Interaction, token: str) -> None:
        draft = recall(interaction, token, once=True)
        draft = await edited(self.context, editor_of(interaction), draft, form_texts(interaction))
        await self._preview_or_act(interaction, draft)

    @control(Action.DRAFT_DINERS)
    async def choose_diners(self, interaction: Interaction, token: str) -> None:
        chosen, draft = Party(await chosen_people(interaction)), recall(interaction, token, once=True)
        draft.reading.picks_diners = False
        party = chosen.sized(draft.reading.party, draft.reading.guests)
        await self._preview_or_act(interaction, replace(draft, party=party))

    @control(Action.POST)
    async def go_ahead(self, interaction: Interaction, token: str) -> None:
        draft = recall(interaction, token, once=True)
        await self._preview_or_act(interaction, draft, is_confirmed=True)

    async def _preview_or_act(self, interaction: Interaction, draft: Draft, is_confirmed: bool = False) -> None:
        """If the request is refused, its preview says why, so that nothing has to be typed again."""
        if is_confirmed or draft.is_ready:
            try:
                await self._act(interaction, draft)
                return
            except UserError as error:
                if interaction.extras.get("public"):
                    raise
                draft.reading.problem = str(error)
        await show(interaction, preview_card(draft, remember(interaction, draft)))

    async def _act(self, interaction: Interaction, draft: Draft) -> None:
        context, editor, reading = self.context, editor_of(interaction), draft.reading
        server = await open_server(context, editor.server, town_of(reading.wishes))
        channel = interaction.channel_id or 0
        if draft.purpose is Purpose.DEFAULTS:
            usual = ChannelDefaults(reading.times[0].time() if reading.times else None, tuple(reading.wishes))
            await defaults.set_defaults(context, editor, channel, usual)
            await show(interaction, await plans_reply(interaction, "Saved."))
        elif rules.has_passed(reading.times[0], server.now):
            raise UserError("That time has passed.")
        elif draft.purpose is Purpose.REGULAR:
            weekly = await weeklies.edit(context, editor, draft.target, reading)
            await show(interaction, await plans_reply(interaction, "Saved. A vote that is open stays as it is."))
            await tell_regulars(interaction, weekly, "changed a regular, which is now")
        elif draft.party is None:
            edit = partial(voting.edit, actor=actor_of(interaction), request=reading.request, now=server.now)
            await change_in_private(interaction, draft.target, edit, "The card has been changed.", redraw=True)
        elif reading.is_regular:
            await check_can_post(interaction)
            await weeklies.start(context, server.id, channel, editor.member, draft.party, reading)
            started = "Started. I'll post here before each meal."
            await show(
                interaction, await plans_reply(interaction, lines(started, server.zone_is_guessed and ZONE_REMARK))
            )
        else:
            dinner = await lifecycle.start(context, server, channel, editor.member, draft.party, reading, draft.minutes)
            await self._post(interaction, dinner)

    async def _post(self, interaction: Interaction, dinner: Dinner) -> None:
        """Show a new dinner's card, as the public reply if one was promised, and then invite the diners."""
        message_id = None
        try:
            if interaction.extras.get("public"):
                message_id = await respond(interaction, **first_message(dinner))
            else:
                await confirm(interaction, "Posted.")
                message = await unless_refused(follow_up(interaction, **first_message(dinner)))
                # The interaction may have expired while a town was fetched.
                channel = self.bot.get_partial_messageable(dinner.channel)
                message_id = message.id if message else (await send_card(channel.send, **first_message(dinner))).id
        finally:
            await lifecycle.apply(self.context, dinner.server, dinner.id, partial(card_shown, message_id=message_id))
        await self.context.after_rankings()  # In a rush, the others' cards come before this one's ping.
        await self.bot.notifier.send_due(dinner.server, dinner.id, interaction)
