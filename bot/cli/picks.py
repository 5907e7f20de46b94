"""Picks as terminal text and as JSON."""

from typing import Any

import typer

from bot import wording
from bot.cli.common import progress
from bot.services.dinners.suggestions import Suggestions
from bot.wording import bar, credit, dotted
from core.errors import UserError
from core.taste.display import display_score
from core.text import visible


def picks_json(suggestions: Suggestions) -> dict[str, Any]:
    if suggestions.impasse:
        progress(_dead_end(suggestions))
    picks = [
        {
            "place_id": pick.place_id,
            "name": pick.place.name,
            "group_happiness": pick.least,
            "score": display_score(pick.least),
            "happiness": happiness,
            "open": pick.open,
            "km": pick.km,
            "categories": pick.place.categories,
            "price": pick.place.price,
            "needs_unconfirmed": pick.doubtful,
            "reasons": pick.reasons,
            "dishes": pick.order,
            "dishes_suit_everyone": pick.suits_everyone,
        }
        for pick, happiness in zip(suggestions.picks, suggestions.happiness, strict=True)
    ]
    return {"at": suggestions.wishes.at, "picks": picks, "impasse": suggestions.impasse}


def print_picks(suggestions: Suggestions, title: str, source: str) -> None:
    if suggestions.impasse:
        raise UserError(_dead_end(suggestions))
    wishes, alone = suggestions.wishes, len(suggestions.happiness[0]) == 1
    typer.secho(dotted(title, f"{wishes.at:%a %d %b %H:%M}", *wording.limits(wishes)), bold=True)
    for rank, pick in enumerate(suggestions.picks, 1):
        least, average = display_score(pick.least), display_score(pick.average)
        heading, dishes = wording.dishes(pick.table_order)
        details = [
            f"{bar(least)} " + (f"{least}" if alone else f"least happy {least} · average {average}"),
            f"{heading}: {', '.join(dishes)}" if dishes else "",
            wording.unfed(pick.table_order),
            dotted(f"Why: {', '.join(pick.reasons)}", *wording.provisions(pick.place)),
            "Not confirmed to meet every diet or access need" * pick.doubtful,
        ]
        typer.echo(
            f"\n{rank:<2} {dotted(typer.style(visible(pick.place.name), bold=True), *wording.facts(pick, wishes))}"
        )
        typer.echo("\n".join(f"   {line}" for line in details if line))
    if credit(source):
        typer.echo(f"\n{credit(source)}")


def _dead_end(suggestions: Suggestions) -> str:
    impasse = suggestions.impasse
    assert impasse
    offer = (
        f" {wording.loosening(suggestions.wishes, impasse.loosened)}."
        if impasse.loosened
        else " Import more places, or ask for less."
    )
    return wording.dead_end(impasse) + offer
