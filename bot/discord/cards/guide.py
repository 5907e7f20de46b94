"""The cards of /guide."""

from collections.abc import Sequence

from bot import place_wording
from bot.discord.cards.controls import Action, button
from bot.discord.cards.layout import Card, card, row, ruled, small
from bot.discord.cards.paging import Page
from bot.discord.cards.saves import favourites_button
from bot.discord.cards.text import lines, plain
from bot.services.places.guides import Guide, GuideFilter
from bot.wording import attribution, dotted, half_stars, listed, town_title
from core.places.cuisines import all_cuisines
from core.places.guide import SAVES_IN, Entry, Section
from core.places.saves import Save

TITLES = {Section.FAVOURITES: "Favourites", Section.TO_TRY: "Want to try", Section.BEST_RATED: "Best rated"}
OVERVIEW = "all"
MOST_CUISINES = 8
"""As many as a control's ID has room for."""
_IN_OVERVIEW = 4
_HOW_TO_START = """\
`/place` saves a favourite or a place to try, by its name or a link.
Import, in `/me`, brings your saved places from Google Maps.
`/rate` gives stars in private. A place's average shows here once three of you have rated it."""


def overview_card(found: Guide, is_posted: bool = False) -> Card:
    """Show the top of each list."""
    if not found.sections:
        nothing = "Nothing is in it yet." if found.asked == GuideFilter() else "Nothing in the guide fits that yet."
        start = favourites_button("Add my favourites")
        return card(lines(f"### {_title(found, 'The guide')}", nothing), _HOW_TO_START, start)
    asked, tops, more = _written(found), [], []
    for section, entries in found.sections.items():
        tops.append(_listing(TITLES[section], section, entries[:_IN_OVERVIEW]))
        if len(entries) > _IN_OVERVIEW:
            more.append(button(f"{TITLES[section]} ({len(entries):,})", Action.GUIDE, asked, section, 0))
    return card(
        f"## {_title(found, 'The guide')}",
        *ruled(*tops),
        lines(small("`/place` tells more of a place"), small(attribution(*found.sources))),
        row(
            *more,
            button("Download", Action.GUIDE_FILES, asked),
            None if is_posted else button("Post", Action.POST_GUIDE, asked),
        ),
    )


def section_card(found: Guide, section: Section, number: int) -> Card:
    page, asked = Page(found.sections.get(section, []), number), _written(found)
    return card(
        _listing(_title(found, TITLES[section]), section, page.items),
        small(page.position, attribution(*found.sources)),
        row(*page.buttons(Action.GUIDE, asked, section), button("Back", Action.GUIDE, asked, OVERVIEW, 0)),
    )


def read_filter(text: str) -> GuideFilter:
    """Read a filter from a control's ID."""
    names, (member, *numbers) = list(all_cuisines()), map(int, text.split("."))
    return GuideFilter(tuple(names[number] for number in numbers), member or None)


def _written(found: Guide) -> str:
    """Write the filter for a control's ID. Cuisines go by number, since their names would not fit."""
    return ".".join(map(str, [found.asked.member or 0, *map(list(all_cuisines()).index, found.asked.cuisines)]))


def savers(saves: Sequence[Save], most: int = 3) -> str:
    return listed([plain(save.member_name, 24) for save in saves], most)


def _title(found: Guide, heading: str) -> str:
    cuisines = listed([all_cuisines()[name].label for name in found.asked.cuisines], 3)
    return dotted(heading, found.asked.member and f"<@{found.asked.member}>", cuisines)


def _listing(title: str, section: Section, entries: Sequence[Entry]) -> str:
    return lines(f"### {title}", *(_entry(entry, section) for entry in entries))


def _entry(entry: Entry, section: Section) -> str:
    """Describe a place in two short lines. Twelve of the longest fit in a card."""
    saves = entry.saved_as(SAVES_IN[section]) if section in SAVES_IN else []
    stars = entry.stars and f"{half_stars(entry.stars)}★"
    worded = next((save for save in saves if save.why), None)
    why = worded and f"“{plain(worded.why, 80)}”" + (f" ({savers([worded])})" if len(saves) > 1 else "")
    heading = dotted(
        f"**{plain(entry.place.name, 50)}**",
        place_wording.cuisine(entry.place),
        stars,
        plain(town_title(entry.place.town), 20),
    )
    return lines(heading, small(savers(saves), why))
