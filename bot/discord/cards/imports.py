"""The report on an uploaded file of ratings."""

from collections.abc import Sequence

from bot.discord.cards.controls import (
    ALL,
    Action,
    button,
    place_options,
    select,
)
from bot.discord.cards.layout import Card, card, ruled, small
from bot.discord.cards.saves import VISIBLE
from bot.discord.cards.text import lines, plain, within
from bot.services.members.ratings import RatingsImport
from bot.services.places.saves import Saved
from bot.wording import columns_read, counted, listed
from core.columns import ColumnUse
from core.places.saves import MOST_SAVES

_UNKNOWN_TOWN = "A town in brackets is not one that I know here. If it is this one, empty its cells and try again."


def column_use(columns: ColumnUse) -> str:
    return lines(*(small(plain(sentence, 300)) for sentence in columns_read(columns)))


def ratings_card(result: RatingsImport, saved: Sequence[Saved], over_limit: int, token: str) -> Card:
    """Report on the ratings, and on the places without stars, which were `saved`."""
    columns, offered = result.file.columns, place_options([one.place for one in saved])
    names = listed([plain(one.place.name, 30) for one in saved], most=6)
    notes = " Your notes on them were left out." if any(one.note for one in result.file.unrated) else ""
    has_stars = "stars" in columns.used.values()
    hint = "If an ignored column holds your ratings, send the file again with `stars=HEADING` under Columns."
    return card(
        within(_ratings_report(result, bool(saved)), 800),
        lines(
            saved and f"**Saved {counted(len(saved), 'place')} as want to try:** {names}.",
            saved and small(VISIBLE + notes),
            over_limit and f"{counted(over_limit, 'place')} did not fit, since you can save {MOST_SAVES} in a server.",
        ),
        select(Action.LOVE, "Any favourites?", offered, most=ALL),
        button("Undo these saves", Action.UNDO_SAVES, token) if offered else None,
        *ruled(
            lines(
                within(_problems(result), 1300),
                column_use(columns),
                small(hint) if columns.ignored and not has_stars else "",
            )
        ),
    )


def _ratings_report(result: RatingsImport, has_saves: bool) -> list[str]:
    file = result.file
    if not file.ratings:
        return [] if has_saves else ["That file has no ratings to import, and no new place to save."]
    kept = listed([f"{plain(place.name, 40)} ({stars:g}★)" for place, stars in result.kept], most=10)
    spoilt = listed([plain(place.name, 40) for place in result.disliked_favourites], most=3)
    return [
        f"Imported {counted(result.saved, 'rating')}.",
        *(f"Marks out of {scale} became stars: {scale} is 5★." for scale in sorted(file.rescaled_from)),
        f"You had given {counted(result.unchanged, 'rating')} already." if result.unchanged else "",
        kept
        and f"**Kept your rating** of {kept}, since the file's is older or has no later date. `/rate` changes one.",
        spoilt and f"Others still see {spoilt} among your favourites. My records, in `/me`, removes a save.",
        f"{counted(len(file.unrated), 'row')} had no stars." if file.unrated else "",
    ]


def _problems(result: RatingsImport) -> list[str]:
    pins, remarks = result.file.pins, result.file.remarks
    unmatched = listed([plain(name, 40) for name in result.unmatched], most=20)
    return [
        unmatched and f"**{len(result.unmatched):,} not matched** to one place here: {unmatched}.",
        small(_UNKNOWN_TOWN) if any(result.unmatched.values()) else "",
        unmatched and small("`/rate` and `/place` let you choose a branch, or add a place."),
        f"Skipped {counted(pins, 'dropped pin')}." if pins else "",
        f"**{counted(len(remarks), 'row')} not read in full:**" if remarks else "",
        *(plain(remark, 200) for remark in remarks[:10]),
    ]
