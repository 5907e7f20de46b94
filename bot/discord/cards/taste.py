"""The taste form, the "this or that?" comparisons and the summary of what the bot has learnt."""

from collections.abc import Mapping, Sequence

from discord import ButtonStyle, ui

from bot import place_wording
from bot.discord.cards.controls import ALL, Action, FormValues, button, form, optional_field, select
from bot.discord.cards.layout import Card, card, row, ruled, small
from bot.discord.cards.questions import could_eat_parts
from bot.discord.cards.saves import favourites_button
from bot.discord.cards.text import clip, lines, plain
from bot.services.dinners.questions import CouldEat
from bot.services.members.tastes import QUESTIONS_A_ROUND, Comparison, TasteSummary
from bot.wording import attribution, counted, listed, price_signs
from core.dishes.extractor import Mention
from core.places.cuisines import all_cuisines
from core.places.diets import Food, Need
from core.requests.request import Preferences

SKIP = 2
_FOODS = {str(food.name): str(food.name).capitalize() for food in Food}
_SQUARES = 6
_ASK_FOR_FAVOURITES = "Which places do you love here? A few names teach me the most."


def taste_form(preferences: Preferences, cuisines: Sequence[str], country: str) -> ui.Modal:
    labels = {name: all_cuisines()[name].label for name in cuisines}
    needs = {str(need): words.capitalize() for need, words in place_wording.NEEDS.items()}
    prices = {str(level): f"Up to {price_signs(level, country)}" for level in (1, 2, 3)}
    return form(
        "Your taste",
        Action.TASTE,
        optional_field("Cuisines you love", select("likes", "None", labels, preferences.likes, ALL)),
        optional_field("Cuisines you dislike", select("dislikes", "None", labels, preferences.dislikes, ALL)),
        optional_field("What a place must have", select("needs", "None", needs, preferences.needs, ALL)),
        optional_field(
            "Foods you avoid", select("avoids", "None", _FOODS, [str(one.name) for one in preferences.avoids], ALL)
        ),
        optional_field("Price limit", select("price", "None", prices, [str(preferences.max_price)])),
    )


def read_taste_form(values: FormValues) -> Preferences:
    dislikes = tuple(name for name in values["dislikes"] if name in all_cuisines())
    return Preferences(
        likes=tuple(name for name in values["likes"] if name in all_cuisines() and name not in dislikes),
        dislikes=dislikes,
        avoids=Food.named(values["avoids"]),
        needs=tuple(map(Need, values["needs"])),
        max_price=next(map(int, values["price"]), None),
    )


def sharing_card() -> Card:
    return card(
        "### May the table see your needs?\n"
        "Your diet, access needs and avoided foods steer the picks either way. "
        "Share them, and the table's order will suit you too.",
        row(
            button("Share them", Action.SHARE_NEEDS, "yes", style=ButtonStyle.primary),
            button("Keep them private", Action.SHARE_NEEDS, "no"),
        ),
        small("Your likes, price limit, ratings and vetoes always stay private. `/taste` changes your answer."),
    )


def noted_dishes(dishes: Sequence[Mention]) -> str:
    """List the dishes that were found in a rating's note, by verdict."""
    if not dishes:
        return "I found no dish in your note. Name them as the menu does, such as “great pad thai, soggy samosas”."
    verdicts = {
        "Liked": [dish for dish in dishes if dish.liked],
        "Not liked": [dish for dish in dishes if dish.disliked],
        "No verdict": [dish for dish in dishes if not (dish.liked or dish.disliked)],
    }
    named = {verdict: listed([plain(dish.name, 50) for dish in found], 12) for verdict, found in verdicts.items()}
    return lines(
        *(f"**{verdict}:** {names}" for verdict, names in named.items() if names),
        small("These count in this server's `/menu`, without your name or your words."),
    )


def comparison_card(comparison: Comparison, step: int) -> Card:
    places = comparison.first, comparison.second
    options = (
        lines(f"**{plain(place.name)}**", small(place_wording.cuisine(place), place_wording.price(place)))
        for place in places
    )
    answers = (
        button(clip(place.name, 30), Action.COMPARE, step, comparison.number, side, style=ButtonStyle.primary)
        for side, place in enumerate(places)
    )
    return card(
        lines(f"### This or that? {step} of {QUESTIONS_A_ROUND}", *options),
        row(*answers),
        row(button("Can't say", Action.COMPARE, step, comparison.number, SKIP), button("Finish", Action.SHOW_TASTE)),
        small(attribution(comparison.source)),
    )


def summary_card(summary: TasteSummary, question: CouldEat) -> Card:
    profile = summary.profile
    if summary.is_empty:
        return card(
            f"### Tell me your taste\n{_ASK_FOR_FAVOURITES}",
            row(favourites_button("Name my favourites"), button("Start with diet and likes", Action.ASK_TASTE)),
            small("Favourites are visible in this server. The rest is private. `/me` can erase it all."),
        )
    favourites, counts = len(summary.favourites), summary.evidence
    learnt_from = listed([counted(count, noun) for noun, count in counts.items() if count])
    sharing = f"Your needs are {'shared with the table' if profile.shares_needs else 'private'}"
    # Without reviews there is no crowd to compare with. Favourites alone would be drawn as dislikes of all else.
    has_chart = summary.has_reviews and not 0 < favourites == sum(counts.values())
    switch, answer = ("Keep my needs private", "no") if profile.shares_needs else ("Share my needs", "yes")
    return card(
        "### Your taste",
        None if favourites else _ASK_FOR_FAVOURITES,
        *ruled(_stated(summary), _chart(summary.leanings, profile.preferences) if has_chart else None),
        lines(
            profile.has_used_taste and small(sharing),
            small(learnt_from and f"Learnt from {learnt_from}"),
        ),
        row(
            favourites_button("Add favourites", urged=not favourites),
            button("Edit diet and likes", Action.ASK_TASTE),
            button("More questions", Action.COMPARE, 0, 0, SKIP) if summary.has_reviews else None,
            button(switch, Action.SHARE_NEEDS, answer) if profile.has_used_taste else None,
        ),
        *could_eat_parts(question),
    )


def _stated(summary: TasteSummary) -> str:
    preferences, cuisines = summary.profile.preferences, all_cuisines()
    rows = {
        "Favourites": [plain(name, 30) for name in summary.favourites],
        "Loves": [cuisines[name].label for name in preferences.likes],
        "Rather not": [cuisines[name].label for name in preferences.dislikes],
        "Needs": [place_wording.NEEDS[need] for need in preferences.needs],
        "Avoids": [str(food.name).lower() for food in preferences.avoids],
        "Price limit": [price_signs(preferences.max_price, summary.country)] if preferences.max_price else [],
        "Never": [plain(name, 40) for name in summary.vetoes],
    }
    return lines(*(f"**{title}:** {listed(items, 25)}" for title, items in rows.items() if items))


def _chart(leanings: Mapping[str, float], preferences: Preferences) -> str:
    """Draw the strongest learnt leanings as bars, leaving out the cuisines that the member stated."""
    stated = {*preferences.likes, *preferences.dislikes}
    learnt = {name: lean for name, lean in leanings.items() if name in all_cuisines() and name not in stated and lean}
    strongest = sorted(sorted(learnt, key=lambda name: -abs(learnt[name]))[:7], key=lambda name: -learnt[name])
    if not strongest:
        return ""
    scale = _SQUARES / max(abs(learnt[name]) for name in strongest)
    bars = {name: ("🟩" if learnt[name] > 0 else "🟥") * round(abs(learnt[name]) * scale) for name in strongest}
    return lines("**Compared with the crowd**", *(f"{b} {all_cuisines()[n].label}" for n, b in bars.items() if b))
