"""`fairfork dinner`."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import AreaOption, JsonOption, open_area, print_json, progress, settings

if TYPE_CHECKING:
    from core.area import Area
    from core.ranking.diner import Diner

DinerOption = Annotated[list[str] | None, typer.Option("--diner", metavar="YELP_ID", help="Repeat for each diner.")]
AvoidOption = Annotated[list[str] | None, typer.Option(metavar="FOOD", help="A food that all avoid, such as pork.")]
NeedOption = Annotated[list[str] | None, typer.Option("--need", metavar="NEED", help="Such as vegan or step-free.")]


def dinner(
    area: AreaOption,
    text: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help="Such as: fri 7, not pizza.")] = None,
    diner: DinerOption = None,
    when: Annotated[str, typer.Option("--at", "--when", help="Local to the area: ISO, or 7, fri 8pm, lunch.")] = "",
    near: Annotated[str, typer.Option(help="A restaurant, an address or LAT,LON.")] = "",
    within: Annotated[str, typer.Option(help="Such as 3, 800 m or 2 mi; a bare number is km.")] = "",
    price: Annotated[str, typer.Option(help="The most to pay: 1 to 4, or $ to $$$$.")] = "",
    cuisine: Annotated[str, typer.Option(help="One or more, such as thai,sushi.")] = "",
    craving: Annotated[str, typer.Option(help="A dish, such as ramen.")] = "",
    guests: Annotated[int, typer.Option(min=0, max=25, help="Diners with the crowd's taste.")] = 0,
    avoid: AvoidOption = None,
    need: NeedOption = None,
    top: Annotated[int | None, typer.Option(min=1, help="This many, in pure max-min order.")] = None,
    json: JsonOption = False,
) -> None:
    """Rank restaurants so that the least happy diner is as happy as possible."""
    from bot import request_wording
    from bot.cli.picks import picks_json, print_picks
    from bot.clients.nominatim import Nominatim
    from bot.services.dinners.suggestions import read, suggest
    from core.requests.forms import RequestText

    loaded = open_area(area)
    budget = "$" * int(price) if price in ("1", "2", "3", "4") else price
    typed = RequestText(" ".join(text or ()), when, budget, near, within, cuisine, craving)
    geocode = Nominatim(settings()).locate if settings().town_downloads else None
    said, named = read(loaded, typed, geocode), diner or []
    # With nobody named, the caller is the first guest.
    more = max(said.guests + (not named), (said.party or 0) - len(named)) if said.guests or said.party else 0
    diners = read_diners(loaded, named, guests or more, avoid, need)
    if said.mentions or said.out or said.again:
        progress("People are left out here. Name each with --diner.")
    for remark in request_wording.doubts(said):
        progress(remark)
    if len(said.times) > 1:
        progress("Of the times that you gave, this is the first.")
    found = suggest(loaded, diners, said.request, top)
    if json:
        print_json(picks_json(found))
    else:
        print_picks(found, f"Dinner for {len(diners)}", loaded.facts.source)


def read_diners(area: "Area", written: list[str], guests: int, avoid: AvoidOption, needs: NeedOption) -> list["Diner"]:
    from bot.services.dinners.suggestions import yelp_diners
    from core.errors import UserError
    from core.places.diets import Food, Need
    from core.requests.request import Preferences

    try:
        foods = Food.named(food.strip() for text in avoid or () for food in text.split(","))
        shared = Preferences(avoids=foods, needs=tuple(Need(need.lower().replace("_", "-")) for need in needs or ()))
    except (KeyError, ValueError):
        names = ", ".join(name.lower() for name in Food.__members__ if name != "NONE")
        raise UserError(f"--avoid takes {names}; --need takes {', '.join(Need)}.") from None
    diners = yelp_diners(area, written, guests, shared)
    for diner in diners:
        if diner.yelp_id and not diner.stars:
            progress(f"{diner.yelp_id} has no ratings in {area.facts.name}, and gets the crowd's taste.")
    return diners
