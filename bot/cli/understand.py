"""`fairfork understand`."""

import sys
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import AreaOption, Json, open_area, print_json
from core.errors import UserError

if TYPE_CHECKING:
    from core.requests.reading import ParsedRequest


def understand(
    area: AreaOption,
    now: Annotated[str, typer.Option(metavar="ISO", help="Read as if it were this time, local to the area.")] = "",
) -> None:
    """Read one request a line from standard input, and write what each says as a line of JSON."""
    from zoneinfo import ZoneInfo

    from core.requests import reader
    from core.requests.forms import setting_for
    from core.requests.reading import ParsedRequest

    loaded = open_area(area)
    zone = ZoneInfo(loaded.facts.timezone) if loaded.facts.timezone else None
    try:
        moment = datetime.fromisoformat(now) if now else datetime.now().astimezone()
        setting = setting_for(loaded, moment.replace(tzinfo=moment.tzinfo or zone).astimezone(zone))
    except (ValueError, OverflowError):
        raise UserError("--now takes an ISO time, such as 2027-01-15T18:00.") from None
    for line in sys.stdin.buffer:
        text = line.decode("utf-8-sig", "replace").strip()
        try:
            print_json(understood_json(reader.understand(text, setting, loaded)))
        except UserError as error:
            print_json(understood_json(ParsedRequest(problem=str(error))) | {"error": str(error)})


def understood_json(found: "ParsedRequest") -> Json:
    from core.places.cuisines import all_cuisines
    from core.requests.amounts import WALK_KM_A_MINUTE
    from core.requests.request import DinnerRequest, Topic

    request = DinnerRequest(datetime.now().astimezone(), tuple(found.wishes))
    keys = {name: value for name, value in vars(found).items() if name not in ("wishes", "doubts", "problem")}
    for prefix, values in (("", request.wanted), ("not_", request.refused)):
        kinds = values(Topic.KIND)
        keys |= {
            # As `--cuisine` takes them, which includes kinds of place.
            f"{prefix}cuisines": [*(all_cuisines()[name].label.lower() for name in values(Topic.CUISINE)), *kinds],
            f"{prefix}dishes": values(Topic.DISH),
            f"{prefix}kinds": kinds,
            f"{prefix}wants": values(Topic.OCCASION) + ([] if prefix else kinds),
            f"{prefix}places": request.place_ids(wanted=not prefix),
        }
    (lowest, highest), walk, within = request.price_levels, request.wish(Topic.WALK), request.wish(Topic.DISTANCE)
    return keys | {
        "every_food": bool(request.wish(Topic.EVERY_FOOD)),
        "dropped": request.wanted(Topic.NO_LIMIT),
        "needs": request.wanted(Topic.NEED),
        "avoids": [str(food.name).lower() for food in request.preferences.avoids],
        "price": request.wish(Topic.PRICE) and highest,
        "min_price": lowest if lowest > 1 else None,
        "budget": request.budget,
        "near": next(iter(request.wanted(Topic.SPOT)), None),
        "within_km": round(walk.amount * WALK_KM_A_MINUTE, 3) if walk else within and within.amount,
        "walk_minutes": walk and walk.amount,
        "question": found.problem or next(iter(found.doubts), None),
        "party": found.party or (request.wish(Topic.SEATS) and request.seats),
        "answers": [],
    }
