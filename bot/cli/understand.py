"""`fairfork understand`."""

import sys
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.common import AreaOption, print_json, settings
from core.errors import UserError

if TYPE_CHECKING:
    from core.requests.understood import Understood


def understand(
    area: AreaOption,
    now: Annotated[str, typer.Option(metavar="ISO", help="Read as if it were this time, local to the area.")] = "",
) -> None:
    """Read one request a line from standard input, and write what each says as a line of JSON."""
    from zoneinfo import ZoneInfo

    from bot.services.areas import load_area
    from core.requests import reader
    from core.requests.reading import setting_for
    from core.requests.understood import Question, Understood

    loaded = load_area(settings().folder, area)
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
            print_json(understood_json(Understood(questions=[Question(text, str(error))])) | {"error": str(error)})


def understood_json(found: "Understood") -> dict[str, Any]:
    from core.places.cuisines import all_cuisines

    def as_options(cuisines: Iterable[str], kinds: Iterable[str]) -> list[str]:
        """As `--cuisine` takes them, which includes kinds of place."""
        return [*(all_cuisines()[name].label.lower() for name in cuisines), *kinds]

    question = found.questions[0] if found.questions else None
    return {name: value for name, value in vars(found).items() if name != "questions"} | {
        "cuisines": as_options(found.cuisines, found.kinds),
        "not_cuisines": as_options(found.not_cuisines, found.not_kinds),
        "avoids": [str(food.name).lower() for food in found.avoids],
        "wants": [*found.wants, *found.kinds],
        "question": question and question.text,
        "answers": question.answers if question else (),
    }
