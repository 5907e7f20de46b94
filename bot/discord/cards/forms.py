"""The forms that need nothing but their ID and the member's own settings."""

from typing import Any

from discord import ui

from bot.discord.cards.controls import Action, custom_id, file_field, form, select, text_field
from bot.discord.cards.saves import VISIBLE
from bot.services.members.ratings import LONGEST_NOTE
from bot.services.members.settings import Profile
from core.places.saves import LONGEST_WHY

LONGEST_HOW_TO_PAY = 150
_ONE_LINE: dict[Action, Any] = {
    Action.SEATS: ("Seats", "How many, in all?", "12", "", 3),
    Action.TIME: ("Change the time", "When?", "8pm, tomorrow, an hour later"),
    Action.SUGGEST: ("Suggest a place", "Its name, or a link to it", "", "The card will say who suggested it.", 1000),
    Action.ELSEWHERE: ("Somewhere else", "Where did you go?", "Its name"),
    Action.SAY_WHY: ("Say why", "What is good about it?", "The dumplings", VISIBLE, LONGEST_WHY),
    Action.LINK: ("Use your Yelp reviews", "Your Yelp user ID, or your profile's address", "", "", 500),
    Action.SEARCH_RECORDS: ("Search", "Words of a place's name or address"),
}
"""A form's title, and its one field's label, example, hint and length, as `text_field` takes them."""
_WHICH_PLACE = "Which place?", "Its name, or a full link", "", "", 1000


def one_line_form(action: Action, argument: object) -> ui.Modal:
    title, *field = _ONE_LINE.get(action, _WHICH_PLACE)
    return form(title, custom_id(action, argument), text_field("text", *field))


def simple_form(action: Action, argument: str, profile: Profile) -> ui.Modal:
    """Return the form that is sent to this action."""
    match action:
        case Action.RATE:
            title, labels = "Rate it, in private", {str(count): "★" * count for count in range(5, 0, -1)}
            hint = "Which dishes were good or bad? They show in /menu, without your name."
            fields = [
                ui.Label(text="Stars", component=select("stars", "1 or 2 keeps it out of your dinners", labels)),
                text_field("note", "A note", hint=hint, longest=LONGEST_NOTE, required=False),
            ]
        case Action.DETAILS:
            title = "Fill in only what changes"
            details = (
                ("name", "Name", "", "", 100),
                ("cuisine", "Cuisine", "thai, noodles", "", 100),
                ("address", "Address", "", "", 200),
                ("position", "Position", "", "Coordinates, an address or a place next door.", 200),
                ("hours", "Hours", "Mon-Fri 11-22, Sun closed", "Days that you leave out stay as they are.", 200),
            )
            fields = [text_field(*detail, required=False) for detail in details]
        case Action.SPOT:
            title = "Name a spot"
            fields = [
                text_field("name", "Its name, for the whole server", "the office", "A known name moves its spot.", 40),
                text_field("address", "Where it is", hint="An address, a restaurant, a station or coordinates."),
            ]
        case Action.START:
            title = "Where do you set out from?"
            hint = "Dinners then meet you halfway. I keep it to the nearest km, in private. Empty erases it."
            saved = "{:f}, {:f}".format(*profile.start) if profile.start else ""
            fields = [text_field("text", "A district, station or street", hint=hint, required=False, text=saved)]
        case Action.HOW_TO_PAY:
            title, hint = "How to pay you", "Those who owe you see it. Empty erases it."
            fields = [
                text_field(
                    "text", "One line", "A link, a number or cash", hint, LONGEST_HOW_TO_PAY, False, profile.how_to_pay
                )
            ]
        case Action.IMPORT:
            title = "Import ratings or a list"
            hint = "Google Takeout's zip, a spreadsheet, KML or a list. Places without stars are saved publicly."
            fields = [
                file_field("The file", hint),
                text_field("columns", "Columns, only if I ask", "name=Paikka, stars=Arvio", "", 500, required=False),
                text_field("out_of", "The top mark, only if I ask", "10", required=False),
            ]
        case _:
            return one_line_form(action, argument)
    return form(title, custom_id(action, argument), *fields)
