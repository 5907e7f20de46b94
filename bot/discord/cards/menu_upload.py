"""The form that takes a menu, and the cards that follow it."""

from discord import ButtonStyle, ui

from bot.discord.cards.controls import Action, button, custom_id, file_field, form, text_field
from bot.discord.cards.layout import GREEN, MOST_TEXT, Card, card, row, ruled, small
from bot.discord.cards.text import lines, plain, web_link
from bot.menu_wording import price, provenance
from bot.services.places.menu_uploads import MenuDraft
from bot.wording import counted, dotted
from core.menus.items import MenuItem
from core.menus.published import PublishedMenu
from core.places.place import Place

_ITEMS_SHOWN, _SKIPPED_SHOWN = 15, 6
_FILE = "what-i-read.txt"


def menu_form(key: str) -> ui.Modal:
    example = "Mains:\nLentil stew (vegan) 12.50\nFish pie - with peas 14"
    return form(
        "Give it a menu, in one of three ways",
        custom_id(Action.MENU_TEXT, key),
        text_field("link", "A link", hint="To the menu, or to the place's website.", longest=1000, required=False),
        file_field("Or a file", "A PDF, a photo or a text file.", required=False),
        text_field(
            "text", "Or its text, one dish a line", example, "A long menu can be added in parts.", MOST_TEXT, False
        ),
    )


def preview(draft: MenuDraft, token: str) -> tuple[Card, dict[str, bytes]]:
    """Return the card that asks for confirmation, and a file of all the items if the card cannot hold them."""
    items, skipped = draft.menu.items, [f"Skipped: {line}" for line in draft.skipped]
    written = "\n".join([*(dotted(item.section, _line(item), item.description) for item in items), *skipped])
    files = {_FILE: written.encode()} if len(items) > _ITEMS_SHOWN or len(skipped) > _SKIPPED_SHOWN else {}
    present, answer = "", (Action.MENU_DRAFT, token)
    choices = [button("Save", *answer, "save", style=ButtonStyle.success)]
    if draft.present:
        present = f"It has a menu already ({provenance(draft.present)}). Replacing that hides all its dishes."
        choices = [
            button("Add to it", *answer, "add", style=ButtonStyle.success),
            button("Replace it", *answer, "save"),
        ]
    priced = f"{sum(item.price is not None for item in items):,} with a price"
    return card(
        f"### Is this the menu of {plain(draft.place.name)}?",
        f"I read {dotted(counted(len(items), 'item'), priced, web_link(draft.menu.source.url))}",
        *ruled(lines(*(plain(_line(item), 160) for item in items[:_ITEMS_SHOWN]))),
        *ruled(lines(*(plain(line, 100) for line in skipped[:_SKIPPED_SHOWN]))),
        *(ui.File(f"attachment://{name}") for name in files),
        *ruled(draft.warning and f"⚠ {plain(draft.warning, 400)}", present),
        small("Everyone in this server will see it, and no other server will."),
        row(*choices, button("Discard", *answer, "discard")),
    ), files


def saved_card(place: Place, menu: PublishedMenu) -> Card:
    return card(
        f"Saved the menu of **{plain(place.name)}**, with {counted(len(menu.items), 'item')}. `/menu` shows it.",
        small("Edit, on its card in `/place`, adds a page, replaces it or removes it."),
        colour=GREEN,
    )


def _line(item: MenuItem) -> str:
    return dotted(item.name, price(item.price, item.currency), ", ".join(item.marks), item.warning)
