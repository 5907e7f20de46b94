"""Whether some text names a place, or only resembles its name."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum, auto
from itertools import groupby

from rapidfuzz.distance import OSA

from core.places.addresses import address_words
from core.places.names import FILLERS, KINDS, category_words, significant_words, without_fillers, written_names
from core.places.place import Place
from core.text import UNSPACED, fold

Uses = Callable[[str], int]
"""How many different restaurants have a word in their name."""


class Fit(IntEnum):
    """The ways in which text can name a place, best first."""

    EXACT = auto()
    WHOLE = auto()
    """But for the order of the words, or for words such as "the" and "cafe"."""
    BEGINNING = auto()
    DESCRIBED = auto()
    """Followed by its cuisine or address."""
    PART = auto()
    CUT_SHORT = auto()
    MISTYPED = auto()
    PART_MISTYPED = auto()


def fit(typed: list[str], place: Place, uses: Uses) -> Fit | None:
    """How the words name the place; None if they could well be the name of another."""
    if "".join(typed) == fold(place.name).replace(" ", ""):
        return Fit.EXACT
    return min((fit for name in written_names(place) for fit in _fits(typed, name, place, uses)), default=None)


def _fits(typed: list[str], name: list[str], place: Place, uses: Uses) -> Iterator[Fit]:
    if "".join(typed) == "".join(name):
        yield Fit.EXACT
        return
    yield from _name_fits(typed, name, uses)
    is_finished = typed[-1] in FILLERS or typed[0] in FILLERS.difference(name)
    typed, name = without_fillers(typed), without_fillers(name)
    yield from (fit for fit in _name_fits(typed, name, uses) if not (is_finished and fit is Fit.CUT_SHORT))
    for count in range(1, len(typed)):
        head, tail = typed[:count], typed[count:]
        if fits := [fit for fit in _name_fits(head, name, uses) if fit is not Fit.CUT_SHORT]:
            whole = min(fits) in (Fit.WHOLE, Fit.MISTYPED)
            identifies = (whole or _is_distinctive(head, name, uses)) and not category_words(place).issuperset(head)
            if (identifies or head == name) and _describes(tail, place, name[count:]):
                yield max(min(fits), Fit.DESCRIBED)
        if len(tail) > 1 and tail == name and category_words(place).issuperset(head):
            yield Fit.DESCRIBED
    # Without spaces, the street or the branch runs on from the name.
    joined, whole_name = "".join(typed), "".join(name)
    rest = joined.removeprefix(whole_name)
    if rest != joined and len(rest) > 1 and UNSPACED.match(rest) and _describes([rest], place, name):
        yield Fit.DESCRIBED


def _name_fits(typed: list[str], name: list[str], uses: Uses) -> Iterator[Fit]:
    joined, whole = "".join(typed), "".join(name)
    ours, theirs = significant_words(name), significant_words(typed)
    # "Otter Bar" may be "Otter", but it is not "Otter Cafe".
    kinds = KINDS.intersection(typed), KINDS.intersection(name)
    same_kind = bool(ours) and (kinds[0] <= kinds[1] or not kinds[1])
    if joined == whole or sorted(typed) == sorted(name) or (same_kind and "".join(ours) == "".join(theirs)):
        yield Fit.WHOLE
    elif UNSPACED.search(joined):
        if len(joined) > 1 and all(word in whole for word in typed):
            yield Fit.PART
        elif UNSPACED.findall(joined) == UNSPACED.findall(whole) and _is_misspelling(typed, name, uses):
            yield Fit.MISTYPED
    elif theirs:
        if _is_misspelling(typed, name, uses) or (kinds[0] <= kinds[1] and _is_misspelling(theirs, ours, uses)):
            yield Fit.MISTYPED
        yield from _partial_fits(typed, name, uses)


def _partial_fits(typed: list[str], name: list[str], uses: Uses) -> Iterator[Fit]:
    joined = "".join(typed)
    for start in range(len(name)):
        begins = not significant_words(name[:start])
        if begins and len(joined) > 3 and "".join(name[start:]).startswith(joined) and not joined[-1].isdigit():
            yield Fit.CUT_SHORT
        for stop in range(start + 1, len(name) + 1):
            part = name[start:stop]
            if joined == "".join(part):
                yield Fit.BEGINNING if begins else Fit.PART
            elif (
                _is_long_enough(joined, part, begins)
                and _is_misspelling(typed, part, uses)
                and _is_distinctive(part, name, uses)
            ):
                yield Fit.PART_MISTYPED
    if len(typed) > 1 and typed[0] == name[0] and set(typed) < set(name) and _is_distinctive(typed, name, uses):
        yield Fit.PART


def _is_long_enough(typed: str, part: list[str], begins: bool) -> bool:
    """Whether a piece of a name is long enough that a wrong letter is a typo rather than another word."""
    meant = "".join(part)
    return len(typed) > (5 if begins and (len(typed) != len(meant) or sorted(typed) == sorted(meant)) else 7)


def _is_misspelling(typed: list[str], meant: list[str], uses: Uses) -> bool:
    """Whether the difference is more likely a typing mistake than another name."""
    one, other = "".join(typed), "".join(meant)
    if len(other) > 4 and one != other and _undoubled(one.removesuffix("s")) == _undoubled(other.removesuffix("s")):
        return _digits(one) == _digits(other)
    allowed = 1 + (len(other) > 11)
    if not 0 < OSA.distance(one, other, score_cutoff=allowed) <= allowed or _digits(one) != _digits(other):
        return False
    if len(other) > 3 and (sorted(one) == sorted(other) or _undoubled(one) == _undoubled(other)):
        return True
    if len(typed) != len(meant):
        return len(other) > 7 and OSA.distance(one, other) == 1
    if len(typed) == 1 and one[0] != other[0]:
        return False
    changed = [(word, right) for word, right in zip(typed, meant, strict=True) if word != right]
    return len(other) > 4 + (len(one) == len(other)) and all(_is_typo(*pair, uses) for pair in changed)


def _is_typo(word: str, right: str, uses: Uses) -> bool:
    """Whether a word is a typo. It is not if another place's name has it, or if it is short and has a new initial."""
    if len(right) < 3 or (word[0] != right[0] and word != right[1:] and len(right) < 6):
        return False
    return OSA.distance(word, right) <= 1 + (len(right) > 8) and not uses(word)


def _is_distinctive(part: Sequence[str], name: Sequence[str], uses: Uses) -> bool:
    """Whether part of a name has a word that no other restaurant's has, unlike "hot dogs" or "golden"."""
    return any(len(word) > 3 and word in name and uses(word) <= 1 for word in significant_words(part))


def _describes(words: list[str], place: Place, name: list[str]) -> bool:
    address, sort = address_words(place.address), category_words(place)
    return all(
        word in sort
        or word in name
        or short in address
        or (len(word) > 1 and UNSPACED.match(word) and word in "".join(address))
        for word, short in zip(words, address_words(" ".join(words)), strict=False)
    )


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _undoubled(text: str) -> list[str]:
    return [letter for letter, _ in groupby(text)]
