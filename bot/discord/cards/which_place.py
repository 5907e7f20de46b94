"""The question "Which place do you mean?"."""

from collections.abc import Mapping

from discord import ButtonStyle

from bot.discord.cards.controls import Action, button, custom_id, select
from bot.discord.cards.layout import GREY, Card, card, row
from bot.discord.cards.text import lines, plain
from bot.services.places.resolving import WhichPlace
from bot.wording import dotted
from core.text import clip


def which_place_card(
    question: WhichPlace, labels: Mapping[str, str], token: str, heading: str, is_one_of_several: bool
) -> Card:
    """`labels` names the question's choices, by ID."""
    choices, new, answer = question.choices, question.new, (Action.WHICH_PLACE, token)
    if len(choices) == 1:
        ask = f"Do you mean {dotted(f'**{plain(choices[0].name)}**', plain(choices[0].address.partition(',')[0]))}?"
    elif choices:
        ask = "Is it one of these?"
    else:
        ask = "Shall I add it to this server's places?" if new else "What is it called?"
    return card(
        heading,
        lines(plain(question.problem, 300), ask),
        select(custom_id(*answer, "choose"), "Choose the place", labels) if choices[1:] else None,
        row(
            button("Yes, that one", *answer, "choose", style=ButtonStyle.primary) if len(choices) == 1 else None,
            button(f"Add “{clip(new.name, 30)}”", *answer, "add") if new else None,
            button("Type the name", Action.ASK, *answer, "typed"),
            button("Skip" if is_one_of_several else "Cancel", *answer, "skip"),
        ),
        colour=GREY,
    )
