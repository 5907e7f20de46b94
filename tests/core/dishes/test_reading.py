import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.dishes.lexicon import ASPECTS
from core.dishes.mining import mine
from core.dishes.spelling import Typos, base_form, split_words
from core.dishes.tokens import WordIds, tokenize
from core.dishes.vocabulary import shipped_vocabulary, typical_dishes
from core.places.cuisines import all_cuisines
from tests.core.menus.town import names, untrained

TEXTS = (
    st.lists(
        st.sampled_from(
            [
                "pad",
                "thai",
                "Tacos",
                "with",
                "chicken",
                "the",
                "not",
                "great",
                "é",
                "\u0301",
                "’",
                "😀",
                "\x02",
                "ß",
                *" .,'-\n",
            ]
        ),
        max_size=30,
    ).flatmap(lambda parts: st.sampled_from(["".join(parts), " ".join(parts)]))
    | st.text()
)


@pytest.mark.parametrize(
    ("text", "dishes"),
    [
        ("We shared chicken tikka masala and garlic naan", ["chicken tikka masala", "garlic naan"]),
        ("Two omelets, an OMELETTE and mac & cheese", ["omelette", "omelette", "mac and cheese"]),
        ("phad thai, lamb chop, an empenada", ["pad thai", "lamb chops", "empanadas"]),
        ("Two apple pies, one apple pie and some quiches", ["apple pie", "apple pie", "quiche"]),
        ("A pad - Thai style - and fish -- and chips", ["chips"]),
        ("Sausage, onion and mushroom pizza; then a mushroom pizza", ["pizza", "mushroom pizza"]),
        ("A chicken & cheese quesadilla, and a basil and mushroom pizza", ["quesadilla", "mushroom pizza"]),
        ("Two deep dish pies", ["deep dish pizza"]),
        ("the 'ramen' and the fish-and-chips", ["ramen", "fish and chips"]),
        ("Grilled shrimp tacos and the Zeppelin roll", ["grilled shrimp tacos", "zeppelin roll"]),
        ("I took the chicken with garlic sauce", ["chicken with garlic sauce"]),
        ("Delicious food, a long menu, a table, chicken, rice and garlic", []),
        ("A pizza place with a wine list, near Burger King", []),
        ("Sub-par, for the sake of it; melt-in-your-mouth brisket", ["brisket"]),
        ("I ate a pad. Thai friends laughed", []),
        ("Hearing the American founder snapped me awake", []),
    ],
)
def test_dishes_are_found_by_their_longest_name(text, dishes):
    assert names(untrained().notes.reader.read(text)) == dishes


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_offsets_point_into_the_text_as_given(form):
    text = unicodedata.normalize(form, "İ 😍 “Crème brûlée”… and phở!")
    found = [unicodedata.normalize("NFC", text[m.start : m.end]) for m in untrained().notes.reader.read(text)]
    assert found == ["Crème brûlée", "phở"]


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("Great tacos but soggy nachos", "+-"),
        ("Amazing tacos, mediocre fries, awesome churros", "+-+"),
        ("Get the carnitas tacos, skip the nachos", "+-"),
        ("The steak was bland, the salmon, however, was perfect", "-+"),
        ("Don't skip the nachos", "+"),
        ("The tiramisu is to die for", "+"),
        ("Killer jerk chicken", "+"),
        ("The gumbo wasn’t good", "-"),
        ("I don't think the pad thai was very good", "-"),
        ("The gumbo was not bad at all", "+"),
        ("The brisket was not only tender", "+"),
        ("You can't go wrong with their tasty falafel", "+"),
        ("The paella was anything but fresh", "-"),
        ("I had the pho. It was bland.", "-"),
        ("Lovely samosas.However the dosa was stale", "+-"),
        ("Lovely samosas\nstale dosa", "+-"),
        ("The ribeye at Dr. Lee's is 12.5 oz. of perfection", "+"),
    ],
)
def test_each_mention_has_its_own_sentiment(text, signs):
    found = [mention.sentiment for mention in untrained().notes.reader.read(text)]
    assert "".join("+" if value > 0.1 else "-" if value < -0.1 else "0" for value in found) == signs


def test_a_dishs_name_is_no_opinion():
    assert [mention.sentiment for mention in untrained().notes.reader.read("We had jerk chicken and deviled eggs")] == [
        0,
        0,
    ]


@given(TEXTS)
def test_mentions_lie_apart_inside_any_text(text):
    position = 0
    for mention in untrained().notes.reader.read(text):
        assert position <= mention.start < mention.end <= len(text)
        assert -1 <= mention.sentiment <= 1
        position = mention.end


@given(st.lists(TEXTS, max_size=5))
def test_a_text_is_mined_alike_alone_and_in_a_batch(texts):
    reader = untrained().notes.reader
    together = mine(reader, texts).remarks
    for number, text in enumerate(texts):
        alone, part = mine(reader, [text]).remarks, together.where(together.review == number)
        assert part.dish.tolist() == alone.dish.tolist()
        assert part.sentiment == pytest.approx(alone.sentiment, abs=1e-5)


@given(st.lists(st.text("abs'", min_size=1, max_size=20) | TEXTS, max_size=40))
def test_cached_look_up_agrees_with_a_dictionary(texts):
    written = split_words(" ".join(texts))
    words = WordIds(map(base_form, written[::2]))
    expected = [words.ids.get(base_form(word), 0) * (len(word) <= 16) for word in written]
    for _ in ("new", "remembered"):
        assert tokenize(texts, words).ids.tolist() == expected


@pytest.mark.parametrize(
    ("typed", "form"),
    [
        ("Empenadas", "empanada"),
        ("mozarrella", "mozzarella"),
        ("ompenada", ""),  # two wrong vowels
        ("emparada", ""),  # a wrong consonant
        ("pesta", ""),  # too short to correct
    ],
)
def test_one_wrong_vowel_and_doubled_letters_are_corrected(typed, form):
    known = ["empanada", "mozzarella", "pasta"]
    words = WordIds(known, Typos(known))
    assert [words.forms[number] for number in tokenize([typed], words).ids] == [form]


@given(st.lists(st.text("aé’ 🍜\0ÿ\ud83c"), max_size=5))
def test_words_keep_their_offsets_among_characters_of_any_width(texts):
    tokens, joined = tokenize(texts, WordIds([])), " ".join(texts)
    found = [split_words(joined[start:end]) for start, end in zip(tokens.start, tokens.end, strict=True)]
    assert found == [split_words(word) for word in tokens.letters.split()]
    assert tokens.text_ends.tolist() == list(accumulate(len(text) + 1 for text in texts))


def test_threads_that_share_crowded_slots_get_the_right_words():
    rng = random.Random(0)
    forms = sorted({"".join(rng.choices("bdfgklmnprtu", k=rng.randint(4, 12))) for _ in range(60_000)})
    words, texts = WordIds(forms[::2]), [rng.choices(forms, k=20_000) for _ in range(12)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: tokenize([" ".join(text)], words).ids.tolist(), texts))
    assert found == [[words.ids.get(base_form(form), 0) for form in text] for text in texts]


@pytest.mark.parametrize(
    ("text", "aspects"),
    [
        ("Our waiter was rude", ["service"]),
        ("Great gnocchi for only $9", ["food", "price"]),
        ("A cozy patio", ["ambience"]),
        ("We went on Tuesday", []),
    ],
)
def test_aspects(text, aspects):
    reader = untrained().notes.reader
    assert [ASPECTS[n] for n in sorted(set(reader.aspects(reader.scan([text]))[1]))] == aspects


def test_shipped_cuisines_exist():
    assert {entry.cuisine for entry in shipped_vocabulary().entries} | set(typical_dishes()) <= {"", *all_cuisines()}
