"""What diners say of a place after a meal: which questions each gets, and which facts their answers add up to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from statistics import median_high, median_low
from typing import Any, NamedTuple

from core.places.diets import Need, Support
from core.places.place import OWN_PREFIX, Place

PRICE = "price"
"""The one topic that is not a need."""
QUESTIONS_A_MEAL = 2
OUTDATED_AFTER = timedelta(days=180)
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
    """What somebody found at a place. `at` is the meal's timestamp."""

    place: str
    topic: str
    value: str
    at: float


def values_for(topic: str) -> Sequence[str]:
    return _PRICES if topic == PRICE else _SUPPORTS


def unknown_topics(place: Place) -> set[str]:
    return {need for need in Need if place.support(need) is None} | (set() if place.price else {PRICE})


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


def agreed(answers: Iterable[Answer]) -> dict[tuple[str, str], str]:
    """By place and topic, the median of the answers that are not much older than the newest.

    An even split gives the higher price, or "limited" for a need.
    """
    groups = defaultdict(list)
    for answer in answers:
        groups[answer.place, answer.topic].append(answer)
    settled = {}
    for (place, topic), group in groups.items():
        since = max(one.at for one in group) - OUTDATED_AFTER.total_seconds()
        ranks = [values_for(topic).index(one.value) for one in group if one.at >= since]
        low, high = median_low(ranks), median_high(ranks)
        settled[place, topic] = values_for(topic)[high] if topic == PRICE or low == high else Support.LIMITED
    return settled


def with_answers(corrections: dict[str, dict[str, Any]], answers: Iterable[Answer]) -> dict[str, dict[str, Any]]:
    """A server's corrections, plus the facts that its diners agree on."""
    merged = dict(corrections)
    for (place, topic), value in agreed(answers).items():
        if place in corrections or not place.startswith(OWN_PREFIX):  # Otherwise it has been removed.
            changes = merged.get(place, {})
            fact = {PRICE: int(value)} if topic == PRICE else {"supports": changes.get("supports", {}) | {topic: value}}
            merged[place] = changes | fact
    return merged
