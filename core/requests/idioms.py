"""Words whose sense depends on their neighbours: "fancy thai?" is no price, and "my gf" no diet."""

from core.requests.days import WEEKDAY
from core.requests.people import GIRLFRIEND
from core.requests.phrases import FOODS, phrase_at
from core.requests.sentence import TAKEN, Sentence
from core.requests.understood import Question, Setting, Understood

_BRITISH_ENGLISH = frozenset({"GB", "IE", "AU", "NZ"})
_CLAUSE_START = rf"(?:^|[{TAKEN},.;:!?])(?: ?(?:so|ok|hey|oi|lads|guys|anyone|anybody)\b)*"
_WHO_FANCIES = r"you (?:lot|guys|all|two)|ya|any\w+ else|might|could|would|do|does \w+|i (?:really|quite|kinda|proper)"
_SOMEWHERE = r"place|restaurant|spot|joint"
_DIET = r"gf|gluten|vegan|veggie|vegetarian|co?eliac|halal|kosher"
_PAST = rf"yesterday|last (?:night|week(?:end)?|month|{WEEKDAY})"
_PAST_MEAL = r"had|ate|went|did|was|were|got|tried|as|like|since|from"


def read_idioms(sentence: Sentence, setting: Setting, found: Understood) -> None:
    is_british = setting.country in _BRITISH_ENGLISH
    _read_fancy(sentence, is_british, found)
    _read_past(sentence, found)
    if is_british:  # There "tea" is also the evening meal.
        sentence.take_all(r"(?:(?<=for\s)|(?<=chippy\s))tea(?! (?:and|&))|(?<![a-z]\s)tea(?= (?:at [5-9]|tonight))")
    sentence.take_all(GIRLFRIEND)
    for match in sentence.find(rf"(?:^|[,;]|with|and) ?([1-4]) (?:{_DIET})"):  # "2 veggie" is no time.
        sentence.take(*match.span(1))
        found.unread.append(sentence.typed(*match.span(1)))


def _read_fancy(sentence: Sentence, is_british: bool, found: Understood) -> None:
    """Take "fancy" where it is a verb, so that it is not read as a price."""
    for match in sentence.find(r"fancy(?= (\w+))"):
        start, end = match.span()
        opens = sentence.before(start, _CLAUSE_START) and not sentence.after(end, rf"(?:\w+ )?(?:{_SOMEWHERE})")
        is_invitation = sentence.after(end, r"(?!dining)\w+ing|some\w*|[^,.;!]*\?")
        if sentence.before(start, _WHO_FANCIES) or (opens and is_invitation and match[1] not in ("or", "but", "and")):
            sentence.take(start, end)
        elif opens and is_british and (food := _food_after(sentence, end)):
            typed = sentence.typed(start, food)
            wanted = typed.split(maxsplit=1)[1]
            found.questions.append(Question.between(typed, (f"any old {wanted}", f"upmarket {wanted}")))


def _food_after(sentence: Sentence, at: int) -> int | None:
    """The end of the food that is named next, if one is."""
    words = [word for run in sentence.runs() for word in run if word.start > at]
    size, meaning = phrase_at(words, 0)
    return words[size - 1].end if meaning and meaning.sort in FOODS else None


def _read_past(sentence: Sentence, found: Understood) -> None:
    """Take the days that have passed. Each is reported as unread unless it dates an earlier meal."""
    for match in sentence.take_all(_PAST):
        if not sentence.before(match.start(), rf"(?:{_PAST_MEAL})\b[^,.;]*"):
            found.unread.append(sentence.typed(*match.span()))
