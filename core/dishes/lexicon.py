"""What words say about a meal: the shipped opinions and aspects, and the weights learnt from an area's stars."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

import numpy as np

from core.arrays import Floats
from core.dishes.spelling import base_form, key_of, read_table
from core.dishes.vocabulary import shipped_modifiers

ASPECTS = ("food", "service", "price", "ambience")
PAIR_SLOTS = 1 << 18


@dataclass(frozen=True)
class Learnt:
    """Sentiment weights learnt from an area's stars. Empty for an area with too little text."""

    forms: list[str] = field(default_factory=list)
    weights: Floats = field(default_factory=lambda: np.zeros((0, 2), np.float32))
    """For each form: as it stands, and after a negation."""
    pairs: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    """For neighbouring words, by `pair_slots`."""


@cache
def vader_words() -> dict[str, float]:
    """VADER's general-purpose valences, from -4 to 4."""
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
    return {word: float(valence) for word, valence, *_ in (line.split("\t") for line in lines) if word.isalpha()}


@cache
def shipped_opinions() -> dict[str, float]:
    """Words and idioms on VADER's scale. Food talk overrides VADER, for which "to die for" is grim."""
    general = {base_form(word): valence for word, valence in sorted(vader_words().items(), reverse=True)}
    return general | {
        key_of(phrase): float(value) for (value,), phrases in read_table("opinions") for phrase in phrases
    }


@cache
def word_classes() -> dict[str, set[str]]:
    """The keys of each aspect's cues and of each class of grammatical word."""
    classes: dict[str, set[str]] = {}
    for (name,), phrases in read_table("classes"):
        classes.setdefault(name, set()).update(map(key_of, phrases))
    return classes


@cache
def never_in_names() -> set[str]:
    """Grammatical words and opinions: "huge" and "amazing" are not kinds of burger."""
    classes = word_classes()
    opinions = {key for key, value in shipped_opinions().items() if value}
    keys = opinions.union(*(classes[name] for name in ("filler", "negator", "contrast", "joiner")))
    return {key for key in keys - shipped_modifiers().keys() - classes["never first"] if " " not in key}
