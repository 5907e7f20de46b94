"""The report on an uploaded file of ratings."""

from collections.abc import Iterable
from typing import Any

from discord import ui

from bot.discord.cards.controls import Action, custom_id, select
from bot.discord.cards.layout import card, row, ruled, small
from bot.discord.cards.text import lines, listed, plain, within
from bot.services.members.ratings import RatingsImport
from bot.wording import counted, dotted
from core.places.place import Place

_OPTIONS_A_SELECT = 25
_MOST_OFFERED = 4 * _OPTIONS_A_SELECT


def column_use(sentences: Iterable[str]) -> str:
    return lines(*(small(plain(sentence, 300)) for sentence in sentences))


def ratings_card(result: RatingsImport) -> ui.LayoutView:
    file, offered = result.file, result.listed[:_MOST_OFFERED]
    remarks = [*file.skipped, *file.warnings]
    kept = listed([f"{plain(place.name, 40)} ({stars:g}★)" for place, stars in result.kept], most=10)
    unmatched = listed([plain(name, 40) for name in result.unmatched], most=20)
    report = [
        f"Imported {counted(result.saved, 'rating')}." if file.ratings else "That file has no ratings to import.",
        *(f"Marks out of {scale} became stars: {scale} is 5★." for scale in sorted(file.rescaled_from)),
        f"{counted(result.unchanged, 'rating')} you had given already." * bool(result.unchanged),
        kept
        and f"**Kept your rating** of {kept}, since the file's is older or has no later date. `/rate` changes one.",
        f"Passed over {counted(result.repeats, 'earlier rating')} of the same places." * bool(result.repeats),
        f"Skipped {counted(file.pins, 'dropped pin')}." * bool(file.pins),
        f"{counted(len(file.unrated), 'row')} had no stars." * bool(file.unrated),
        unmatched and f"**{len(result.unmatched):,} not matched** to one place here: {unmatched}.",
        f"**{counted(len(remarks), 'row')} not read in full:**" * bool(remarks),
        *(plain(remark, 200) for remark in remarks[:10]),
    ]
    has_stars = "stars" in file.columns.used.values()
    hint = "If an ignored column holds your ratings, send the file again with `columns:stars=HEADING`."
    question = "**Do you love any of the places without stars?** Those that you choose get 5★. The rest are not saved."
    more = f" These are the first {len(offered)} of {len(result.listed):,}, and `/rate` takes the others."
    return card(
        within(report, 2500),
        lines(column_use(file.columns.sentences()), small(hint) if file.columns.ignored and not has_stars else ""),
        *ruled(question + more * (len(result.listed) > len(offered)) if offered else ""),
        *(
            row(_choice(offered[start : start + _OPTIONS_A_SELECT], start))
            for start in range(0, len(offered), _OPTIONS_A_SELECT)
        ),
    )


def _choice(places: list[Place], number: int) -> ui.Select[Any]:
    labels = {place.id: dotted(place.name, place.address) for place in places}
    return select(custom_id(Action.LOVE, number), "Places that I love", labels, max_values=len(labels))
