"""The request reader: from a sentence to everything that it says."""

from datetime import UTC, datetime

from msgspec.structs import replace

from core.area import Area
from core.errors import UserError
from core.requests.amounts import read_distance, read_minimums, read_money
from core.requests.days import read_dates, read_rhythm
from core.requests.people import read_mentions, without_names
from core.requests.reading import ParsedRequest, Setting
from core.requests.request import Topic
from core.requests.sentence import TAKEN, Sentence
from core.requests.times import read_moments, read_times
from core.requests.where import read_address, read_firmness, read_home, read_near, read_places, read_spots, read_title
from core.requests.wishes import read_dropped, read_idioms, read_wishes, unread_words

MAX_LENGTH = 500


def understand(text: str, setting: Setting, area: Area | None = None) -> ParsedRequest:
    """Read a request. Without an area, no restaurant is known by name. Only a text that is too long is refused."""
    if len(without_names(text)) > MAX_LENGTH:
        raise UserError(f"A request takes up to {MAX_LENGTH} characters, and this one has {len(text):,}.")
    sentence, found = Sentence(text), ParsedRequest()
    # Each reader takes its words, so those whose words are the least mistakable go first.
    read_title(sentence, area, found)
    read_moments(sentence, setting, found)
    read_mentions(sentence, found)
    if not sentence.left.strip(f"{TAKEN} "):  # Most requests only say who is coming.
        return found
    read_rhythm(sentence, found)
    read_home(sentence)
    read_address(sentence, found)
    read_dropped(sentence, found)
    read_spots(sentence, setting.spots, found)
    named = read_places(sentence, area, found) if area else []
    read_spots(sentence, area.landmarks.names if area else (), found)
    read_minimums(sentence, found)
    read_distance(sentence, setting, found)
    dates = read_dates(sentence, setting, found)
    read_money(sentence, setting, found)
    read_idioms(sentence, setting, found)
    read_near(sentence, found)
    read_wishes(sentence, found)
    if named:
        read_firmness(sentence, named, found)
    read_times(sentence, setting, dates, found)
    found.unread += unread_words(sentence)
    _settle_conflicts(found)
    return found


def _settle_conflicts(found: ParsedRequest) -> None:
    """Of several prices or distances keep the first, and rule out what is also asked for. Either is a doubt."""
    for topic in (Topic.PRICE, Topic.BUDGET, Topic.DISTANCE, Topic.WALK):
        for wish in [wish for wish in found.wishes if wish.topic is topic][1:]:
            found.wishes.remove(wish)
            found.doubts.append(f"You give more than one {topic}. I took the first.")
    for wish in [wish for wish in found.wishes if wish.wanted and replace(wish, wanted=False) in found.wishes]:
        found.wishes.remove(wish)
        found.doubts.append(f"You both ask for {wish.value} and rule it out.")


def warm_reader(area: Area) -> None:
    """Load the word lists and index the area's names now, so that no command has to wait for them."""
    understand("@a +1 fri 7, under 25, near the station, not pizaz", Setting(datetime(2000, 1, 1, tzinfo=UTC)), area)
