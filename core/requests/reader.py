"""The request reader: from a sentence to everything that it says."""

from datetime import UTC, datetime

from core.area import Area
from core.errors import UserError
from core.requests.amounts import read_distance, read_money, share_budget
from core.requests.days import read_dates, read_rhythm
from core.requests.idioms import read_idioms
from core.requests.people import read_mentions, read_party, without_names
from core.requests.sentence import Sentence
from core.requests.times import read_moments, read_times
from core.requests.understood import Setting, Understood
from core.requests.where import read_address, read_near, read_places, read_spots, read_unknown_names
from core.requests.wishes import read_dropped, read_wishes, unread_words

MAX_LENGTH = 500


def understand(text: str, setting: Setting, area: Area | None = None) -> Understood:
    """Read a request. Without an area, no restaurant is known by name. Only a text that is too long is refused."""
    if len(without_names(text)) > MAX_LENGTH:
        raise UserError(f"A request takes up to {MAX_LENGTH} characters, and this one has {len(text):,}.")
    sentence, found = Sentence(text), Understood()
    # Each reader takes its words, so those whose words are the least mistakable go first.
    read_moments(sentence, setting, found)
    read_mentions(sentence, found)
    if sentence.is_read:
        return found
    read_rhythm(sentence, found)
    read_address(sentence, found)
    read_dropped(sentence, found)
    read_spots(sentence, setting.spots, found)
    if area:
        read_places(sentence, area, found)
        read_spots(sentence, area.landmarks.names, found)
    read_distance(sentence, setting, found)
    dates = read_dates(sentence, setting, found)
    budget_in_all = read_money(sentence, setting, found)
    read_party(sentence, found)
    if budget_in_all:
        share_budget(budget_in_all, found)
    read_idioms(sentence, setting, found)
    read_near(sentence, found)
    read_unknown_names(sentence, found)
    read_wishes(sentence, found)
    read_times(sentence, setting, dates, found)
    found.unread += unread_words(sentence)
    return found


def warm_reader(area: Area) -> None:
    """Load the word lists and index the area's names now, so that no command has to wait for them."""
    understand("@a +1 fri 7, under 25, near the station, not pizaz", Setting(datetime(2000, 1, 1, tzinfo=UTC)), area)
