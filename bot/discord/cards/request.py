"""The private preview of a request, and the Edit form."""

from discord import ButtonStyle, ui

from bot import request_wording
from bot.discord.cards.admin import town_choices
from bot.discord.cards.controls import Action, button, custom_id, form, people_select, text_field
from bot.discord.cards.dinner import names
from bot.discord.cards.layout import GREY, Card, card, row, small
from bot.discord.cards.text import advice, lines, plain, within
from bot.discord.drafts import Draft
from core.requests.reader import MAX_LENGTH

_FIELDS = {
    "when": ("When", "fri 7, lunch tomorrow, every thu"),
    "wanted": ("Wanted", "thai or sushi, vegan, outside"),
    "unwanted": ("Not wanted", "pizza, nuts, Saffron Court"),
    "budget": ("Budget a head", "25, cheap, somewhere nice"),
    "where": ("Where", "near the station, in Leeds"),
}


def preview_card(draft: Draft, token: str) -> Card:
    """Show what was understood and what was not."""
    if draft.towns:
        return card(
            "### Which town do you mean?\nI'll fetch its restaurants, and then go on with your request.",
            *town_choices(draft.towns, Action.TRIP, token),
            button("None: edit the request", Action.ASK_EDIT_DRAFT, token),
            colour=GREY,
        )
    reading, party, texts = draft.reading, draft.party, draft.texts
    can_go_ahead = not reading.problem and (party is None or party.participants)
    return card(
        "### Who is coming?" if reading.is_certain else "### Is this what you meant?",
        lines(
            party and party.participants and f"**Who:** {names(party)}",
            *(f"**{label}:** {plain(texts[name], 300)}" for name, (label, _) in _FIELDS.items() if texts[name]),
        ),
        within((f"⚠ {advice(doubt, 300)}" for doubt in request_wording.doubts(reading)), 1500),
        people_select(custom_id(Action.DRAFT_DINERS, token), "Choose the diners", party.members)
        if party and draft.needs_diners
        else None,
        row(
            button(draft.purpose, Action.POST, token, style=ButtonStyle.primary) if can_go_ahead else None,
            button("Edit", Action.ASK_EDIT_DRAFT, token),
        ),
        small("Only you can see this. Nothing has been posted or changed."),
        colour=GREY,
    )


def edit_form(draft: Draft, token: str) -> ui.Modal:
    texts = draft.typed or draft.texts
    fields = (
        text_field(name, label, example, longest=MAX_LENGTH, required=False, text=texts[name])
        for name, (label, example) in _FIELDS.items()
    )
    return form("Edit the request", custom_id(Action.EDIT, token), *fields)
