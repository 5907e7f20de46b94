"""Reading texts: which dishes they name, which aspects they touch, and how the writer feels about each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Ints
from core.dishes.lexicon import ASPECTS, Learnt, never_in_names, shipped_opinions, word_classes
from core.dishes.names import Toppings, full_name
from core.dishes.phrases import PhraseTrie, Spans
from core.dishes.sentiment import Sentiment, WordScores
from core.dishes.tokens import Tokens, WordIds, tokenize
from core.dishes.vocabulary import Detail, DishTerm, Vocabulary, food_typos, shipped_modifiers

LIKED, DISLIKED = 0.25, -0.25


class Mention(NamedTuple):
    """A dish named in a text, with the writer's sentiment from -1 to 1, and its offsets."""

    term: DishTerm
    sentiment: float
    start: int = 0
    end: int = 0
    is_ordered: bool = False
    """It comes from a member's order, and not from a text."""

    @property
    def name(self) -> str:
        return self.term.name

    @property
    def liked(self) -> bool:
        return self.sentiment >= LIKED

    @property
    def disliked(self) -> bool:
        return self.sentiment <= DISLIKED


class Scan(NamedTuple):
    """A batch of texts with its foods and opinions found."""

    tokens: Tokens
    foods: Spans
    """Lone ingredients too; `phrase` is an index into the vocabulary."""
    opinions: WordScores


class DishExtractor:
    """Finds an area's dishes, aspects and sentiment in texts. Threads may share one."""

    def __init__(self, vocabulary: Vocabulary, learnt: Learnt) -> None:
        self.vocabulary = vocabulary
        classes = word_classes()
        names = vocabulary.numbers
        grammar = (key for keys in classes.values() for key in sorted(keys))
        keys = [*names, *shipped_opinions(), *shipped_modifiers(), *grammar]
        self.words = WordIds([*" ".join(keys).split(), *learnt.forms], food_typos())
        self.sentiment = Sentiment(self.words, learnt)
        self.detail = np.array([term.detail for term in vocabulary.entries], np.int8)
        self._names = PhraseTrie(names, self.words)
        self._toppings = Toppings(vocabulary, self.words)
        self.never_in_names = self.words.mask(never_in_names())
        self._not_served = self.words.mask(classes["not served"])
        cues = {key: aspect for aspect, name in enumerate(ASPECTS) for key in sorted(classes[name])}
        self._cues = PhraseTrie(cues, self.words)

    def find_foods(self, tokens: Tokens) -> Spans:
        foods = self._names.find(tokens)
        # A pizza place, a wine list and a curry sauce are not dishes.
        following = np.minimum(foods.last + 1, len(tokens) - 1)
        describes = self._not_served[tokens.ids[following]] & (tokens.gap[following] == 0) & (following > foods.last)
        return foods.where(~describes & (self.detail[foods.phrase] > Detail.NOT_FOOD.value))

    def scan(self, texts: Sequence[str]) -> Scan:
        tokens = tokenize(texts, self.words)
        foods = self._toppings.generalise(tokens, self.find_foods(tokens))
        return Scan(tokens, foods, self.sentiment.opinions(tokens, foods.cover(len(tokens))))

    def aspects(self, scan: Scan) -> tuple[Ints, Ints]:
        """Return the tokens that name an aspect, and its index in `ASPECTS`. Any food counts for "food"."""
        cues = self._cues.find(scan.tokens)
        cues = cues.where(~scan.foods.cover(len(scan.tokens))[cues.last])
        aspect = np.append(cues.phrase, np.zeros(len(scan.foods.last), int))
        return np.append(cues.last, scan.foods.last), aspect

    def read(self, text: str) -> list[Mention]:
        return self.read_all([text])[0]

    def read_all(self, texts: Sequence[str]) -> list[list[Mention]]:
        """Return each text's dishes. A name takes in the ingredients before it, so it may be new since training."""
        tokens, foods, opinions = self.scan(texts)
        joined, offsets = " ".join(texts), [0, *tokens.text_ends.tolist()]
        dishes: list[list[Mention]] = [[] for _ in texts]
        taken = len(tokens)  # It goes backwards, since a full name takes in the foods before it.
        columns = *foods, opinions.at(foods.last), tokens.text_of(foods.last)
        for first, last, number, sentiment, text in zip(*(column[::-1].tolist() for column in columns), strict=True):
            if last < taken:
                term, taken, last = full_name(joined, tokens, self.vocabulary.entries[number], first, last)
                start, end = int(tokens.start[taken]) - offsets[text], int(tokens.end[last]) - offsets[text]
                if term.detail > Detail.PART and (not dishes[text] or end <= dishes[text][-1].start):
                    dishes[text].append(Mention(term, round(sentiment, 3), start, end))
        return [found[::-1] for found in dishes]

    def read_as(self, term: DishTerm, text: str, start: int, end: int) -> Mention:
        """Return the mention of a dish that is known to be named between these offsets, in words of its own."""
        tokens = tokenize([text], self.words)
        in_name = (tokens.start >= start) & (tokens.end <= end)
        opinions = self.sentiment.opinions(tokens, in_name | self.find_foods(tokens).cover(len(tokens)))
        return Mention(term, float(opinions.at(np.flatnonzero(in_name))[-1]), start, end)
