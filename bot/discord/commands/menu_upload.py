"""A member gives a place its menu, from a link, a file, a photo or pasted text."""

from bot.discord.cards.controls import Action, form_texts
from bot.discord.cards.menu_upload import menu_form, preview, saved_card
from bot.discord.cards.text import plain
from bot.discord.commands.base import (
    Cog,
    Interaction,
    control,
    editor_of,
    read_upload,
    recall,
    remember,
    snapshot_of,
)
from bot.discord.replies import Reply, acknowledge, show
from bot.services.places import menu_uploads
from bot.services.places.menu_uploads import MOST_BYTES
from core.errors import UserError
from core.places.place import Place


class MenuUpload(Cog):
    """The form that takes a menu, and the question of whether it was read rightly."""

    @control(Action.GIVE_MENU, None)
    async def ask(self, interaction: Interaction, key: str) -> Reply:
        return menu_form(key)

    @control(Action.MENU_TEXT, acknowledge, per_minute=5)
    async def read(self, interaction: Interaction, place: Place) -> None:
        typed = form_texts(interaction)
        if sum(bool(typed[name]) for name in ("link", "text", "file")) != 1:
            raise UserError("Give a link, some text or a file: one at a time. You can add more afterwards.")
        await show(interaction, "Reading the menu. This can take a minute.")

        async def document() -> bytes:
            return typed["text"].encode(errors="replace") or await read_upload(interaction, MOST_BYTES)

        draft = await menu_uploads.read(self.context, editor_of(interaction), place, typed["link"] or document)
        await show(interaction, *preview(draft, remember(interaction, draft)))

    @control(Action.MENU_DRAFT)
    async def choose(self, interaction: Interaction, token: str, choice: str) -> Reply:
        draft = recall(interaction, token, once=True)
        if choice == "discard":
            return "Nothing was changed."
        await snapshot_of(interaction, draft.place.id)
        menu = await menu_uploads.save(self.context, editor_of(interaction), draft, adding=choice == "add")
        return saved_card(draft.place, menu)

    @control(Action.REMOVE_MENU)
    async def remove(self, interaction: Interaction, place: Place) -> Reply:
        await menu_uploads.remove(self.context, editor_of(interaction), place)
        return f"Removed this server's menu of **{plain(place.name)}**."
