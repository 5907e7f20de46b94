"""Picks as terminal text and as JSON."""

import typer

from bot import menu_wording, place_wording, request_wording
from bot.cli.common import Json, progress
from bot.wording import attribution, bar, dotted
from core.arrays import Floats
from core.errors import UserError
from core.ranking.no_results import NoResults
from core.ranking.recommend import Recommendation
from core.requests.request import DinnerRequest
from core.taste.model import display_score
from core.text import visible


def _scores(found: Recommendation) -> Floats:
    """Return picks by diners, as they were ranked. What the wishes add to the first pick counts as nothing."""
    ranking = found.ranking
    scores, happiness = ranking.scores[:, found.rows], ranking.happiness[:, found.rows]
    return (scores - (scores - happiness)[:, :1].mean()).T if found.rows else scores.T


def picks_json(found: Recommendation) -> Json:
    request = found.ranking.context.request
    if found.no_results:
        progress(_explain_no_results(request, found.no_results))
    picks = [
        {
            "place_id": pick.place_id,
            "name": pick.place.name,
            "group_happiness": min(happiness),
            "score": display_score(min(happiness)),
            "happiness": happiness,
            "open": pick.open,
            "km": pick.km,
            "categories": pick.place.categories,
            "price": pick.place.price,
            "needs_unconfirmed": bool(pick.unconfirmed),
            "reasons": [place_wording.reason(one) for one in pick.reasons],
            "dishes": pick.order.dishes,
            "mains": pick.place.mains,
            "cost_a_head": pick.order.cost_a_head,
            "dishes_suit_everyone": pick.order.suits_everyone,
        }
        for pick, happiness in zip(found.picks(), _scores(found).tolist(), strict=True)
    ]
    unknown = [*map(request_wording.subject, found.unknown)]
    return {"at": request.at, "picks": picks, "impasse": found.no_results, "unknown": unknown}


def print_picks(found: Recommendation, title: str, source: str) -> None:
    request, picks = found.ranking.context.request, found.picks()
    if found.no_results and not picks:
        raise UserError(_explain_no_results(request, found.no_results))
    typer.secho(dotted(title, f"{request.at:%a %d %b %H:%M}", *request_wording.summary(request.wishes)), bold=True)
    if found.unknown:
        typer.echo(request_wording.unknown(found.unknown))
    if place_wording.nothing_is_known(picks):
        typer.echo("This area has no reviews, so nothing is known of how good these are.")
    for rank, (pick, scores) in enumerate(zip(picks, _scores(found), strict=True), 1):
        least, average = display_score(scores.min()), display_score(scores.mean())
        figures = (
            f"{bar(least)} {least}" if len(scores) == 1 else f"{bar(least)} least happy {least} · average {average}"
        )
        heading, dishes = menu_wording.dishes(pick.order)
        why = ", ".join(place_wording.distinctive_reasons(pick, picks))
        details = [
            dotted(*place_wording.warnings(pick)),
            pick.reviewed and figures,
            dotted(dishes and f"{heading}: {', '.join(dishes)}", menu_wording.cost(pick.order)),
            menu_wording.unfed(pick.order, place_wording.unknown_needs(pick)),
            dotted(why and f"Why: {why}", *place_wording.provisions(pick.place)),
            visible(dotted(pick.place.website, pick.place.phone)),
        ]
        name = typer.style(visible(pick.place.name), bold=True)
        typer.echo(f"\n{rank:<2} {dotted(name, *place_wording.facts(pick, request.at))}")
        for line in filter(None, details):
            typer.echo(f"   {line}")
    if credit := attribution(source):
        typer.echo(f"\n{credit}")


def _explain_no_results(request: DinnerRequest, no_results: NoResults) -> str:
    """Why nothing fits, and what to try."""
    loosened = no_results.loosened
    advice = request_wording.loosening(request, loosened) if loosened else "Import more places, or ask for less"
    return f"{place_wording.dead_end(no_results)} {advice}."
