import io
import random
import subprocess
import sys

import numpy as np
import pytest

from core.arrays import from_arrays, to_arrays
from core.menus.model import MenuModel
from core.menus.training import fit_menus
from tests.core.menus.town import PLACES, THAI, menu_of, reviews_of, trained, untrained


def slang_town(count):
    """Where "gnarly" is praise and "wonky" a complaint, which no shipped word list knows."""
    rng = random.Random(0)
    dishes, verdicts = ["pad thai", "ramen", "gumbo", "lemon waffles"], [(5, "gnarly"), (1, "wonky")]
    drawn = (rng.choice(verdicts) for _ in range(count))
    return reviews_of(
        [(1, rng.randrange(4), None, stars, f"The {rng.choice(dishes)} was {word}.") for stars, word in drawn]
    )


def test_food_talk_is_learnt_from_stars():
    text = "Gnarly falafel but wonky hummus"
    praised, panned = fit_menus(PLACES, *slang_town(600)).notes.reader.read(text)
    assert praised.sentiment > 0.2 > -0.2 > panned.sentiment
    assert [mention.sentiment for mention in untrained().notes.reader.read(text)] == [0, 0]


def test_two_workers_give_the_model_that_one_does():
    alone, shared = (to_arrays(fit_menus(PLACES, *slang_town(9000), workers=workers)) for workers in (1, 2))
    assert alone["places_mentions"].sum() == 9000
    for name, values in alone.items():
        np.testing.assert_array_equal(shared[name], values, name)


@pytest.mark.parametrize("text", ["", "…", "Good gumbo"])
def test_reviews_that_teach_nothing_leave_the_shipped_lexicon(text):
    model = fit_menus(PLACES, *reviews_of([(600, THAI, None, 5, text)]))
    assert model.notes.reader.read("Bland gumbo") == untrained().notes.reader.read("Bland gumbo")


def test_a_saved_model_answers_alike():
    saved = io.BytesIO()
    np.savez(saved, **to_arrays(trained()))
    loaded = from_arrays(MenuModel, np.load(io.BytesIO(saved.getvalue()), allow_pickle=False))
    assert menu_of(loaded, PLACES[THAI], THAI) == menu_of(trained(), PLACES[THAI], THAI)
    assert loaded.notes.reader.read("a fine zeppelin burger") == trained().notes.reader.read("a fine zeppelin burger")


def test_an_area_without_reviews_needs_no_heavy_library():
    code = """
import sys
from core.menus.training import Reviews, fit_menus
assert fit_menus([], Reviews.none(), lambda *_: []).notes.reader.read("ramen")
sys.exit(" ".join({"nltk", "sklearn", "scipy"} & set(sys.modules)) or None)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
