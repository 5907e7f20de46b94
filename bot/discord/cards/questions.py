"""The private questions after a meal, and on saving or rating a place."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot import place_wording
from bot.discord.cards.controls import (
    ALL,
    Action,
    button,
    custom_id,
    place_key,
    place_options,
    select,
)
from bot.discord.cards.layout import Card, Part, card, row, ruled, small
from bot.discord.cards.text import lines, plain
from bot.services.dinners.questions import CouldEat
from bot.wording import PRICE_LEVELS, listed, price_signs
from core.dinner.model import Dinner
from core.places.answers import PRICE, Question, values_for
from core.places.diets import Need

_PUBLIC = "Shown on the place, without your name."
_PRIVATE = "Private. It only steers the picks when you dine."


def questions_card(dinner: Dinner, questions: Sequence[Question], *above: Part) -> Card:
    """Return the questions on the place that the dinner went to, under the given parts."""
    parts, region = [*above], dinner.winner.place.region if dinner.winner else ""
    for topic, is_public, answer in questions:
        asked = "What did it cost a head?" if topic == PRICE else f"Did it have {place_wording.NEEDS[Need(topic)]}?"
        buttons = (
            button(
                f"{price_signs(int(value), region)} {PRICE_LEVELS[value]}" if topic == PRICE else value.capitalize(),
                Action.ANSWER_FACT,
                dinner.id,
                topic,
                int(is_public),
                value,
                style=ButtonStyle.primary if value == answer else ButtonStyle.secondary,
            )
            for value in values_for(topic)
        )
        parts += *ruled(lines(f"**{asked}**", small(_PUBLIC if is_public else _PRIVATE))), row(*buttons)
    return card(*parts, small(any(one.answer for one in questions) and "Saved. Press an answer again to take it back."))


def could_eat_parts(question: CouldEat) -> list[Part]:
    """Ask in one tap whether the member could eat at a place, or at which of several."""
    if not question.unconfirmed:
        return []
    who_sees, public = small(_PUBLIC if question.is_public else _PRIVATE), int(question.is_public)
    if len(question.unconfirmed) > 1:
        options = place_options([place for place, _ in question.unconfirmed])
        choice = select(custom_id(Action.COULD_EAT, public, "yes"), "Tick those", options, most=ALL)
        return [*ruled(lines("**At which of your favourites can you eat?**", who_sees)), choice]
    [(place, needs)] = question.unconfirmed
    unknown = listed([place_wording.NEEDS[need] for need in needs])
    asked = f"**Could you eat at {plain(place.name)}?** I don't know if it has {unknown}."
    answers = (button(label, Action.COULD_EAT, public, label.lower(), place_key(place)) for label in ("Yes", "No"))
    return [*ruled(lines(asked, who_sees)), row(*answers)]
