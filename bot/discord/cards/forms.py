"""The forms that need nothing but their ID and the member's own settings."""

from discord import ui

from bot.discord.cards.controls import Action, custom_id, file_field, form, select, text_field
from bot.discord.cards.saves import VISIBLE
from bot.services.dinners.balances import LONGEST_HOW_TO_PAY
from bot.services.members.ratings import LONGEST_NOTE
from bot.services.members.settings import Profile
from core.places.saves import LONGEST_WHY


def simple_form(action: Action, argument: str, profile: Profile) -> ui.Modal:
    """Return the form that is sent to this action."""
    match action:
        case Action.SEATS:
            title, fields = "Seats", [text_field("text", "How many, in all?", "12", longest=3)]
        case Action.WHICH_PLACE | Action.SWITCH_TO:
            title, fields = "Which place?", [text_field("text", "Its name, or a full link", longest=1000)]
        case Action.SAY_WHY:
            title = "Say why"
            fields = [text_field("text", "What is good about it?", "The dumplings", VISIBLE, LONGEST_WHY)]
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
        case Action.LINK:
            title = "Use your Yelp reviews"
            fields = [text_field("text", "Your Yelp user ID, or your profile's address", longest=500)]
        case Action.IMPORT:
            title = "Import ratings or a list"
            hint = "Google Takeout's zip, a spreadsheet, KML or a list. Places without stars are saved publicly."
            fields = [
                file_field("The file", hint),
                text_field("columns", "Columns, only if I ask", "name=Paikka, stars=Arvio", "", 500, required=False),
                text_field("out_of", "The top mark, only if I ask", "10", required=False),
            ]
        case _:
            title, fields = "Search", [text_field("text", "Words of a place's name or address")]
    return form(title, custom_id(action, argument), *fields)
