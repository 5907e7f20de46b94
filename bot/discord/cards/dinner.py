"""The dinner card that the whole channel sees, and the private panels behind its buttons."""

from collections.abc import Sequence
from typing import Any

import discord
from discord import ButtonStyle, ui
from discord.utils import format_dt

from bot import wording
from bot.discord.cards.controls import Action, button, custom_id, select
from bot.discord.cards.layout import GREEN, GREY, MOST_TEXT, Part, card, row, ruled, small
from bot.discord.cards.text import lines, listed, map_link, plain, within
from bot.services.dinners.explanations import Explanation
from bot.wording import attribution, bar, dotted
from core.dinner.model import Dinner, Party, Stage
from core.ranking.orders import TableOrder
from core.ranking.picks import Pick
from core.requests.request import MAX_DINERS
from core.requests.times import meal_at
from core.taste.model import display_score

ZONE_REMARK = "Times are in UTC until an admin sets the time zone in `/admin setup`."
_VOTES_FELL = "A pick that had votes is no longer listed or no longer fits, so those votes fell away."


def dinner_card(dinner: Dinner) -> ui.LayoutView:
    if dinner.stage is Stage.PICKING:
        return _picker(dinner)
    if dinner.stage is Stage.CANCELLED:
        return card(_heading(dinner), "Called off. `/dinner` starts another.", colour=GREY)
    if dinner.winner:
        tally = [
            f"{plain(pick.place.name)} · {wording.counted(dinner.votes_for(pick), 'vote')}"
            for pick in dinner.picks_with_votes
        ]
        result = f"Decided: **{plain(dinner.winner.place.name)}**"
        remarks = map(small, [*tally, _VOTES_FELL * dinner.votes_fell, attribution(dinner.card.source)])
        return card(_heading(dinner), lines(result, *remarks), colour=GREEN)
    heading, footer = _heading(dinner), _footer(dinner)
    room = (MOST_TEXT - len(heading) - len(footer)) // max(len(dinner.picks), 1)
    picks = [part for rank, pick in enumerate(dinner.picks, 1) for part in _pick(dinner, rank, pick, room)]
    return card(heading, *(picks or _no_results(dinner)), ui.Separator(), footer, _buttons(dinner))


def names(party: Party) -> str:
    guests = [wording.counted(party.guests, "guest")] if party.guests else []
    return listed([plain(participant.name, 24) for participant in party.participants] + guests, most=7)


def order_lines(order: TableOrder, heading: str = "Order", limit: int = 200) -> str:
    heading, dishes = wording.dishes(order, heading)
    named = f"{heading}: {within((plain(dish, 110) for dish in dishes), limit, ', ')}" if dishes else ""
    return lines(named, small(plain(wording.unfed(order), 160)))


def table_order(pick: Pick) -> str:
    return order_lines(pick.table_order)


def _heading(dinner: Dinner) -> str:
    at, meal = dinner.request.at, meal_at(dinner.request.at.time())
    asked = plain(dotted(*wording.limits(dinner.request, dinner.card.miles)), 160)
    title = f"{meal} for {names(dinner.party)}" if dinner.party.participants else meal
    return f"### {title}\n{dotted(f'{at:%a} {at.day} {at:%b, %H:%M}', asked)}"


def _pick(dinner: Dinner, rank: int, pick: Pick, room: int) -> list[Part]:
    votes = dinner.votes_for(pick)
    why = plain(", ".join(pick.reasons), 90)
    closing = small(dotted(why[:1].upper() + why[1:], map_link(pick.place)))
    text = within(
        [
            f"**{rank} · {plain(pick.place.name, 70)}**",
            plain(dotted(*wording.facts(pick, dinner.request, dinner.card.miles)), 100),
            small("Beyond what you asked for" * pick.beyond_request),
            _figures(dinner, pick),
            small("⚠ Not confirmed to meet every diet or access need" * pick.doubtful),
            table_order(pick),
            small(dotted(*wording.provisions(pick.place))),
        ],
        room - len(closing) - 1,
    )
    label = f"Vote · {votes}" if votes else "Vote"
    vote = button(label, Action.VOTE, dinner.id, dinner.number_of(pick), style=ButtonStyle.primary)
    return [ui.Separator(), ui.Section(lines(text, closing), accessory=vote)]


def _figures(dinner: Dinner, pick: Pick) -> str:
    """After someone joins or leaves, the change in the figures would be about that one person."""
    if not pick.shows_figures or dinner.party_changed:
        return ""
    return f"Least happy **{display_score(pick.least)}** · average {display_score(pick.average)}"


def _no_results(dinner: Dinner) -> list[Part]:
    no_results = dinner.card.no_results
    if no_results is None or no_results.loosened is None:
        cause = wording.dead_end(no_results) if no_results else ""
        return [f"**Nothing fits.** {cause} Add a place that suits you with `/place add`, then try `/dinner` again."]
    label = wording.loosening(dinner.request, no_results.loosened, dinner.card.miles)
    loosen = button(label, Action.LOOSEN, dinner.id, style=ButtonStyle.primary)
    return [f"**Nothing fits.** {wording.dead_end(no_results)}", row(loosen)]


def _footer(dinner: Dinner) -> str:
    voted = f"{len(dinner.votes)} of {len(dinner.party.participants)} voted"
    newcomers = f"{dinner.card.newcomers} of you could tell me more with `/taste`"
    looked_further = any(pick.beyond_request for pick in dinner.picks)
    return lines(
        small(dotted(voted, f"closes {format_dt(dinner.deadline, 'R')}", "anyone can join" * dinner.party.is_open)),
        small(plain(dinner.remark, 250)),
        small(_VOTES_FELL * dinner.votes_fell),
        small(ZONE_REMARK * dinner.card.zone_is_guessed),
        small("Few places fit, so I looked further" * looked_further),
        small(newcomers * bool(dinner.card.newcomers)),
        small("Diet and access are unknown unless listed" * bool(dinner.picks)),
        small(attribution(dinner.card.source)),
    )


def _buttons(dinner: Dinner) -> ui.ActionRow[Any]:
    labels = {Action.WHY: "For me", Action.ASK_VETO: "Veto"} if dinner.picks else {}
    labels |= {Action.JOIN: "Join"} | ({Action.DECIDE: "Decide now"} if dinner.picks else {}) | {Action.MORE: "More…"}
    return row(*(button(label, action, dinner.id) for action, label in labels.items()))


def _picker(dinner: Dinner) -> ui.LayoutView:
    picker: ui.UserSelect[Any] = ui.UserSelect(
        custom_id=custom_id(Action.SEAT, dinner.id),
        placeholder="Choose the diners",
        max_values=MAX_DINERS,
        default_values=[discord.Object(dinner.host, type=discord.User)] if dinner.host else [],
    )
    cancel = button("Cancel", Action.CANCEL, dinner.id)
    return card(_heading(dinner), lines("Who is coming?", small(plain(dinner.remark, 250))), row(picker), row(cancel))


def veto_panel(dinner: Dinner) -> ui.LayoutView:
    labels = {str(dinner.number_of(pick)): pick.place.name for pick in dinner.picks}
    choice = select(custom_id(Action.VETO, dinner.id), "Take off the list", labels, max_values=len(labels))
    return card("Nobody will see that it was you. The next best place takes its spot.", row(choice))


def more_panel(dinner: Dinner) -> ui.LayoutView:
    labels = {Action.MORE_PICKS: "More picks", Action.ASK_TIME: "Change time", Action.LEAVE: "Leave"}
    cancel = button("Cancel dinner", Action.CANCEL, dinner.id, style=ButtonStyle.danger)
    return card(row(*(button(label, action, dinner.id) for action, label in labels.items()), cancel))


def why_panel(explanations: Sequence[Explanation], source: str) -> ui.LayoutView:
    room = (MOST_TEXT - 200) // max(len(explanations), 1)
    footer = dotted("50 is an average place for you", "Ask the restaurant about allergies", attribution(source))
    return card("### For you", *ruled(*(_explained(one, room) for one in explanations), small(footer)))


def _explained(explanation: Explanation, room: int) -> str:
    score, stars = display_score(explanation.happiness), explanation.expected_stars
    reasons = plain(", ".join(explanation.reasons[:3]), 200)
    unconfirmed = listed([wording.NEEDS[need] for need in explanation.doubts])
    parts = [
        f"**{plain(explanation.pick.place.name, 70)}**",
        f"{bar(score)} {score}",
        unconfirmed and f"⚠ Not confirmed: {unconfirmed}",
        order_lines(explanation.order),
        small(dotted(reasons[:1].upper() + reasons[1:], stars and f"you might give it {stars:.1f}★")),
    ]
    return within(parts, room)
