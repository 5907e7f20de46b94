"""Whether words that no known place has can be taken for a new restaurant's name without asking."""

from core.places.chains import names_a_trade
from core.text import fold, words_of

_OTHER_PLACES = frozenset(
    fold(
        "airport aquarium arena beach bridge campus castle cathedral cemetery chapel church cinema college gallery "
        "gardens gym hospital hostel hotel library mall monument mosque motel museum palace park parking pharmacy "
        "school stadium station supermarket synagogue theater theatre university zoo "
        "bahnhof flughafen kirche musée église gare museo iglesia chiesa estación stazione parque parco parc "
        "museu hotelli kirkko kirjasto asema puisto музеј музей хотел парк"
    ).split()
)
_OTHER_ENDINGS = ("museum", "museo", "博物館", "美術館", "公園", "公园", "站", "駅", "醫院", "医院", "大學", "大学")
_SENTENCE_STARTS = frozenset(
    fold("any anything anywhere dunno idk let's maybe some something somewhere that whatever wherever").split()
)
_MOST_WORDS = 8


def is_plausible_name(name: str) -> bool:
    """False for a remark, such as "somewhere cheap", and for another sort of place, such as a museum."""
    words = words_of(name)
    if not words or words[0] in _SENTENCE_STARTS or len(words) > _MOST_WORDS or name.endswith("?"):
        return False
    is_other = any(word in _OTHER_PLACES or word.endswith(_OTHER_ENDINGS) for word in words)
    return not is_other or any(word == "restaurant" or names_a_trade(word) for word in words)
