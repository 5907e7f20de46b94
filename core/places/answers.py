"""What diners say of a place after a meal: which questions each gets, and which facts their answers add up to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from statistics import median_high, median_low
from typing import NamedTuple

from core.days import day_of
from core.places.diets import Need, Support
from core.places.place import Fact, Place, Source

PRICE = "price"
"""The one topic that is not a need."""
QUESTIONS_A_MEAL = 2
_OUTDATED_AFTER_DAYS = 180
_ASKED_OF_ANYONE = (PRICE, Need.STEP_FREE, Need.VEGAN, Need.VEGETARIAN, Need.GLUTEN_FREE)
_PRICES = ("1", "2", "3", "4")
_SUPPORTS = (Support.YES, Support.LIMITED, Support.NO)


class Question(NamedTuple):
    """A question for one diner, with their answer if they have given one."""

    topic: str
    is_public: bool
    """Whether the answer becomes a fact for the whole server, or counts only for them."""
    answer: str | None = None


class Answer(NamedTuple):
    """What a member found at a place. `day` counts from 1970."""

    member: int
    place: str
    topic: str
    value: str
    is_public: bool
    day: int


def values_for(topic: str) -> Sequence[str]:
    return _PRICES if topic == PRICE else _SUPPORTS


def unknown_topics(place: Place, day: int) -> set[str]:
    """Return what is not known of a place. What diners said on this day stays open to others, who may disagree."""
    facts = {topic: place.fact(topic) for topic in (PRICE, *Need)}
    return {
        topic
        for topic, fact in facts.items()
        if not fact or fact.source is Source.GUESS or (fact.source, fact.day) == (Source.DINERS, day_of(day))
    }


def choose_questions(
    unknown: set[str], needs: Sequence[Need], needs_are_public: bool, may_edit: bool, answered: Sequence[Question]
) -> list[Question]:
    """One diner's questions, of which those that they have `answered` stay.

    A fact that appears on a place shows what was asked. So the public questions, and their number, never depend on a
    private need. Such a need gets a private question.
    """
    public_count = 0 if not may_edit else QUESTIONS_A_MEAL if needs_are_public else 1
    topics = dict.fromkeys([*(needs if needs_are_public else ()), *_ASKED_OF_ANYONE])
    given = {one.topic: one for one in answered if one.is_public}
    public = [topic for topic in topics if topic in unknown and topic not in given][: max(public_count - len(given), 0)]
    chosen = given | {topic: Question(topic, is_public=True) for topic in public}
    private = [one for one in answered if not one.is_public]
    private += [Question(need, is_public=False) for need in needs if need in unknown]
    for question in private:
        chosen.setdefault(question.topic, question)
    kept = sorted(chosen.values(), key=lambda one: one.answer is None)[:QUESTIONS_A_MEAL]
    return sorted(kept, key=lambda one: (not one.is_public, one.topic != PRICE, one.topic))


def agreed(answers: Iterable[Answer]) -> Iterator[tuple[str, Fact]]:
    """Yield each place's ID with a fact: the median of the public answers that are not much older than the newest.

    An even split gives the higher price, or "limited" for a need.
    """
    groups = defaultdict(list)
    for answer in answers:
        if answer.is_public:
            groups[answer.place, answer.topic].append(answer)
    for (place, topic), group in groups.items():
        newest = max(one.day for one in group)
        ranks = [values_for(topic).index(one.value) for one in group if one.day >= newest - _OUTDATED_AFTER_DAYS]
        low, high = median_low(ranks), median_high(ranks)
        value = high + 1 if topic == PRICE else _SUPPORTS[high] if low == high else Support.LIMITED
        yield place, Fact(topic, value, Source.DINERS, day_of(newest))


def findings(
    places: Sequence[Place], rows: Mapping[str, int], own: Iterable[Answer]
) -> dict[tuple[int, Need], Support]:
    """Return one member's answers on needs, by row and need. Only a later edit of the place outranks one."""
    found = {}
    for one in own:
        if one.topic == PRICE or one.place not in rows:
            continue
        fact = places[rows[one.place]].fact(one.topic)
        if not (fact and fact.source is Source.EDIT and (fact.day or date.min) >= day_of(one.day)):
            found[rows[one.place], Need(one.topic)] = Support(one.value)
    return found
