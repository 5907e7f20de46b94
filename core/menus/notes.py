"""Reading members' notes: which dishes each names, and the writer's sentiment about them."""

import re
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

import numpy as np
from msgspec.structs import replace

from core.arrays import Floats
from core.dishes.extractor import LIKED, DishExtractor, Mention
from core.dishes.lexicon import Learnt
from core.dishes.spelling import key_of, only_words, split_words
from core.dishes.vocabulary import Course, DishTerm, Vocabulary
from core.menus.config import MENUS
from core.menus.items import MenuItem
from core.menus.judge import course_of_item
from core.menus.menu import Note
from core.menus.scoring import alike

_CACHED_NOTES = 20_000
_NEUTRAL_STARS = 3
# What comes just before a dish that the writer did not have.
_NOT_EATEN = re.compile(
    r"\b((no|out of|(\w+n['’]?t|not|never|no longer) (have|serve|do))( the| their| any)?"
    r"|(wish they had|stopped serving|wants? to try|(\w+n['’]?t|not|never) (try|tried)"
    r"|(wish(ed)? (I|we)(['’]?d| had)?|should(['’]?ve| have| of)) (had|got|gotten|ordered|tried|gone for))"
    r"(( the| their| an?| any| some)( \w+)?)?) $",
    re.IGNORECASE,
)
_LABEL_MARK = re.compile(r"(?<=\w )[-–](?= )|(?<=\w):(?= )")
"""In "ramen - meh, gyoza: wow" it joins a dish to its verdict, where in a review it would part them."""


_FOR, _AGAINST = "👍😍😋🤤🔥❤👌💯🥰🤩", "👎🤮🤢😞😖💩"
_SCORE = r"(?<![\d/])(\d\d?(?:\.\d)?) ?(?:/|out of) ?(10|5)\b(?!/)"
_SYMBOLIC_VERDICT = re.compile(rf"(?:{_SCORE}|([{_FOR}])|[{_AGAINST}])[{_FOR}{_AGAINST}\ufe0f\U0001f3fb-\U0001f3ff]*")
_SET_APART = re.compile(r"[,.] *(?=(?:excellent|awful)\W*(?:$|[,.;]))")


class NoteReader:
    """Finds the dishes in notes, and caches the results."""

    def __init__(self, vocabulary: Vocabulary, learnt: Learnt) -> None:
        self._vocabulary, self._learnt = vocabulary, learnt
        # By hash, so that the text of a deleted note does not linger in memory.
        self._mined: dict[int, list[Mention]] = {}

    @cached_property
    def reader(self) -> DishExtractor:
        """Built when first needed, since most terminal commands read no text."""
        return DishExtractor(self._vocabulary, self._learnt)

    def read(self, notes: Sequence[Note]) -> list[list[Mention]]:
        """Return each note's dishes. Only its words decide: others see the result, and stars are private."""
        if len(self._mined) > _CACHED_NOTES:
            self._mined = {}
        mined = self._mined
        for note in (note for note in notes if note.ordered and hash(note) not in mined):
            mined[hash(note)] = [self._ordered(name, verdict) for name, verdict in note.ordered]
        if new := [note for note in notes if hash(note) not in mined]:
            texts = [_as_prose(note.text) for note in new]
            for note, text, found in zip(new, texts, self.reader.read_all(texts), strict=True):
                mined[hash(note)] = _eaten(text, found)
        return [mined[hash(note)] for note in notes]

    def _ordered(self, name: str, verdict: int) -> Mention:
        key = key_of(name).removeprefix("the ") or name
        term = self._vocabulary.get(key) or DishTerm(name, (key,), course=course_of_item(MenuItem(name)) or Course.MAIN)
        return Mention(replace(term, name=name), verdict or MENUS.order_sentiment, is_ordered=True)

    def remarks(self, notes: Sequence[Note], on_menu: Sequence[DishTerm] = ()) -> list[Mention]:
        """Return the dishes of all the notes. Those `on_menu` are found by their full names, whatever the words."""
        own_names = [term for term in on_menu if self._vocabulary.get(term.keys[0]) is None]
        remarks = []
        for note, known in zip(notes, self.read(notes), strict=True):
            if note.ordered:
                remarks += known
                continue
            key, text = f" {key_of(note.text)} ", _as_prose(note.text)
            own = []
            for term in (term for term in own_names if f" {term.keys[0]} " in key):
                words = " +".join(map(re.escape, split_words(term.name))).removeprefix("the +")
                if words and (found := re.search(rf"\b{words}\w*", only_words(text))):
                    own.append(self.reader.read_as(term, text, *found.span()))
            remarks += _eaten(text, own) + [one for one in known if not any(alike(one.term, it.term) for it in own)]
        return remarks

    def lift(self, notes: Sequence[Note], entries: Sequence[DishTerm]) -> Floats:
        """A multiplier for each dish: above 1 if recent notes praise it or its family, below 1 if they dislike it."""
        sentiments: dict[str, list[float]] = {}
        recent = notes[-MENUS.recent_notes :]
        for note, mentions in zip(recent, self.read(recent), strict=True):
            # This is for the writer alone, so where their words are neutral their stars can speak.
            by_stars = MENUS.sentiment_per_star * (note.stars - _NEUTRAL_STARS)
            for term, stated, *_ in mentions:
                sentiment = stated if abs(stated) >= LIKED or note.ordered else by_stars
                sentiments.setdefault(term.keys[0], []).append(sentiment)
                sentiments.setdefault(_family(term), []).append(sentiment / 3)
        means = [fmean(sentiments.get(term.keys[0]) or sentiments.get(_family(term)) or [0]) for term in entries]
        return np.exp(MENUS.note_lift * np.array(means))


def _as_prose(note: str) -> str:
    """Return a note as a review would put it, with words for verdicts such as "9/10" and 👍."""

    def in_words(found: re.Match[str]) -> str:
        share = float(found[1]) / int(found[2]) if found[1] else bool(found[3])
        word = "excellent" if share >= 0.7 else "awful" if share <= 0.4 else ""
        follows_a_dish = note[: found.start()].rstrip(" :-–(")[-1:].isalnum()
        return f" {word}; " if follows_a_dish else f" {word} "

    text, verdicts = _SYMBOLIC_VERDICT.subn(in_words, note)
    return _LABEL_MARK.sub(" ", _SET_APART.sub(" ", text.replace("(", " ")) if verdicts else text)


def _eaten(text: str, found: list[Mention]) -> list[Mention]:
    """Return each dish once, with its mean sentiment, less those that the writer did not have."""
    sentiments: dict[DishTerm, list[float]] = {}
    for mention in found:
        if not _NOT_EATEN.search(text, 0, mention.start):
            sentiments.setdefault(mention.term, []).append(mention.sentiment)
    return [Mention(term, fmean(values)) for term, values in sentiments.items()]


def _family(term: DishTerm) -> str:
    """A key shared by dishes with the same last word, such as all curries."""
    return "any " + term.keys[0].rpartition(" ")[2]
