import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.area import Area, AreaFacts
from core.menus.menu import Basis, DishPreferences, Note
from core.menus.ordering import TableNeeds
from core.menus.owner import owners_view
from core.menus.prospects import Prospect
from core.places.diets import RULED_OUT_BY, Food, Need, Support
from core.places.place import Place
from tests.core.menus.town import DINER, PLACES, QUIET, RAMEN, TACOS, THAI, menu_of, names, order_of, trained, untrained

VEGETARIAN = DishPreferences(RULED_OUT_BY[Need.VEGETARIAN])
NOTE_WORDS = (
    "great",
    "soggy",
    "not",
    "shrimp",
    "tacos",
    "the",
    "Zeppelin",
    "with",
    "ham",
    "crème brûlée",
    "麵",
    "😀",
    ",",
)
PALATES = st.lists(
    st.sets(st.sampled_from(list(Food))).map(lambda foods: DishPreferences(Food(sum(foods)))), min_size=1, max_size=5
)


def menu_at(row, diners=(), notes=()):
    return menu_of(trained(), PLACES[row], row, [diner.avoids.value for diner in diners] or [0], notes)


def order_at(row, diners, craving=""):
    return order_of(trained(), PLACES[row], row, diners, craving=craving)


def has_main(dishes, diner):
    return TableNeeds([], 1).is_fed(diner.avoids.value, dishes)


def craved(model, text, places, **options):
    return Area.of(AreaFacts("", "", "own"), places, None, model, None).craving(text, **options)


def test_a_menu_names_dishes_with_their_evidence():
    menu = menu_at(THAI)
    assert names(menu.dishes) == [
        "pad see ew",
        "mango sticky rice",
        "massaman curry",
        "drunken noodles",
        "vegetable spring rolls",
    ]
    assert (menu.dishes[0].mentions, menu.dishes[0].liked, menu.dishes[0].basis) == (12, 12, Basis.REVIEWS)
    assert menu.combinations == [["pad see ew", "mango sticky rice"]]
    assert names(menu.skip) == ["pad thai"]
    assert menu.aspects["price"] < 0.5 < menu.aspects["service"]
    assert "ambience" not in menu.aspects


def test_house_dishes_are_discovered_and_replace_the_plain_name():
    assert sorted(names(menu_at(DINER).dishes)) == ["red velvet pancakes", "zeppelin burger"]


def test_a_places_own_name_is_no_dish():
    assert names(menu_at(TACOS).dishes) == ["carnitas"]
    assert "zeppelin burger" not in names(menu_of(trained(), Place("x", "Zeppelin Burger Bar"), DINER).dishes)


def test_what_suits_you_follows_your_reviews_and_notes():
    assert order_at(THAI, [DishPreferences(yelp_id="nobody")])[0].name == "pad see ew"
    assert "drunken noodles" in names(order_at(THAI, [DishPreferences(yelp_id="noodle fan")])[:2])
    assert order_at(THAI, [DishPreferences(notes=[Note("I love massaman curry", 5)])])[0].name == "massaman curry"


def test_a_place_without_text_gets_marked_typical_dishes_or_nothing():
    guesses = trained().guesses(PLACES[QUIET], QUIET)
    assert guesses[0].name == "tonkotsu ramen"
    assert {(dish.basis, dish.mentions) for dish in guesses} == {(Basis.TYPICAL, 0)}
    assert menu_at(QUIET).dishes == order_at(QUIET, []) == []
    assert menu_of(untrained(), Place("own:1", "Somewhere"), None).dishes == []


def test_notes_lead_a_menu_and_can_strike_a_typical_dish():
    menu = menu_at(QUIET, notes=[Note("Superb shrimp gyoza, but the tonkotsu ramen was awful", 3)])
    assert (menu.dishes[0].name, menu.dishes[0].basis) == ("shrimp gyoza", Basis.NOTES)
    assert names(menu.skip) == ["tonkotsu ramen"]
    assert "tonkotsu ramen" not in names(menu.dishes)


def test_a_note_that_agrees_with_the_reviews_adds_to_them():
    before, after = (
        next(dish for dish in menu_at(THAI, notes=notes).dishes if dish.name == "massaman curry")
        for notes in ([], [Note("Superb massaman curry", 5)])
    )
    assert (after.mentions, after.liked, after.basis) == (before.mentions + 1, before.liked + 1, Basis.REVIEWS)
    assert after.score > before.score


def test_a_burger_at_a_wholly_vegan_place_is_vegan():
    notes = [Note("Great burger", 5)]
    vegan_place = Place("own:1", "Leaf", supports={Need.VEGAN: Support.ONLY})
    assert names(menu_of(untrained(), vegan_place, None, [VEGETARIAN.avoids], notes).dishes) == ["burger"]
    assert menu_of(untrained(), Place("own:2", "Grill"), None, [VEGETARIAN.avoids], notes).dishes == []


def test_an_order_feeds_the_vegetarian_more_than_dessert():
    order = order_at(THAI, [DishPreferences(), VEGETARIAN])
    assert len(order) == 3
    assert {"pad see ew", "vegetable spring rolls"} < set(names(order))


@given(st.sampled_from(range(len(PLACES))), PALATES)
def test_everyone_who_can_be_fed_is_and_nothing_is_wasted(row, diners):
    order, menu = order_at(row, diners), menu_at(row, diners)
    assert len(set(names(order))) == len(order) <= max(3, len(diners))
    assert all(any(dish.contents.can_suit(diner.avoids.value) for diner in diners) for dish in order + menu.dishes)
    for diner in diners:
        assert has_main(order, diner) or not has_main(menu_at(row, [diner]).dishes, diner)


@pytest.mark.parametrize("text", ["ramen", "Raman", "some good ramen please"])
def test_a_craving_ranks_praise_over_cuisine_over_complaints(text):
    own = Place("own:1", "New", categories=("Ramen",))
    dish, scores, _ = craved(trained(), text, [*PLACES, own])
    assert dish == "ramen"
    assert 1 >= scores[RAMEN] > scores[QUIET] == scores[-1] > scores[DINER] > scores[THAI] == 0


@pytest.mark.parametrize(
    ("row", "craving", "first"),
    [
        (THAI, "curry", ("massaman curry", Basis.REVIEWS)),
        (THAI, "mango sticky rice", ("mango sticky rice", Basis.REVIEWS)),
    ],
)
def test_an_order_starts_with_what_was_craved(row, craving, first):
    order = order_at(row, [DishPreferences()], craving=craving)
    assert (order[0].name, order[0].basis) == first
    assert len(set(names(order))) == 3


@pytest.mark.parametrize(
    ("row", "craving", "diner"), [(THAI, "pad thai", DishPreferences()), (QUIET, "tonkotsu ramen", VEGETARIAN)]
)
def test_a_craving_is_not_ordered_if_it_is_disliked_or_nobody_eats_it(row, craving, diner):
    assert order_at(row, [diner], craving=craving) == order_at(row, [diner])


def test_a_vegetarian_gets_a_main_course_though_a_starter_is_better_liked():
    notes = [Note("Superb bruschetta and great lasagna", 5)] * 3 + [Note("Good margherita pizza", 4)]
    order = order_of(
        untrained(),
        Place("own:1", "Roma"),
        None,
        [DishPreferences(), VEGETARIAN],
        [Note("Lovely carbonara", 5)] * 2 + notes,
    )
    assert "margherita pizza" in names(order)


@pytest.mark.parametrize(
    ("note", "ordered"),
    [
        ("Superb deep dish", ["deep dish pizza"]),
        ("Superb pepperoni deep dish", []),
        ("Awful deep dish", []),
        ("Superb tacos", []),
    ],
)
def test_a_praised_style_of_pizza_is_ordered_without_meat(note, ordered):
    assert names(order_of(untrained(), Place("own:1", "Roma"), None, [VEGETARIAN], [Note(note, 3)])) == ordered


@pytest.mark.parametrize(
    ("note", "liked", "skipped"),
    [
        ("Get the massaman curry, skip the pad thai", ["massaman curry"], ["pad thai"]),
        ("ramen - awful, gyoza: superb", ["gyoza"], ["ramen"]),
        ("pad thai 10/10, gyoza: 2/10, ramen (5 out of 10)", ["pad thai"], ["gyoza"]),
        ("ramen 👍 gyoza 👎", ["ramen"], ["gyoza"]),
        ("👎 ramen, 😍😍 gyoza", ["gyoza"], ["ramen"]),
        ("We had the gyoza. 4.5/5", ["gyoza"], []),
        ("khao kha moo, nam prik ong", [], []),
        ("biryani was sick", [], []),
        ("The biryani made us sick", [], ["biryani"]),
        ("Don't order the pad thai", [], ["pad thai"]),
        ("Everything but the lasagna was great", [], []),
        ("No ramen here, but lovely gyoza", ["gyoza"], []),
        ("Lovely, though we didn’t try the tiramisu", [], []),
        ("Lovely gyoza, wish I'd had the black daal", ["gyoza"], []),
        ("Awful ramen, we should have ordered the famous gyoza", [], ["ramen"]),
        ("Lovely, though we never tried their giant gyoza", [], []),
        ("The okra fries were to die for", ["okra fries"], []),
        ("The grilled cheese with ham was great", ["grilled cheese with ham"], []),
    ],
)
def test_notes_as_friends_write_them(note, liked, skipped):
    menu = menu_of(untrained(), Place("own:1", "Corner"), None, notes=[Note(note, 4)])
    assert (names(menu.dishes), names(menu.skip)) == (liked, skipped)
    assert not any(dish.contents.can_suit(Food.PORK) for dish in menu.dishes if "ham" in dish.name)


@given(st.lists(st.lists(st.sampled_from(NOTE_WORDS), max_size=8).map(" ".join), min_size=1, max_size=5))
def test_notes_read_together_as_they_do_alone(texts):
    reader = untrained().notes.reader
    assert reader.read_all(texts) == [reader.read(text) for text in texts]


def test_a_places_prospects_follow_its_reviews_and_then_its_cuisine():
    serves = {"Thai": np.array([THAI]), "Steakhouses": np.array([8]), "Indian": np.array([9])}
    assert trained().prospects.of(serves, 11, Food.PEANUTS)[THAI] == Prospect.KNOWN
    vegan = trained().prospects.of(serves, 11, RULED_OUT_BY[Need.VEGAN])
    assert vegan[8:].tolist() == [Prospect.UNLIKELY, Prospect.LIKELY, Prospect.UNKNOWN]


def test_a_vegetarian_alone_gets_a_typical_meal_where_reviews_name_none():
    thai = Place("x", "Orchid", categories=("Thai",))
    assert "vegetarian pad thai" in names(trained().guesses(thai, RAMEN, diets=[VEGETARIAN.avoids]))


@pytest.mark.parametrize(
    ("craving", "note", "found"),
    [
        ("ramen", "Superb ramen", True),
        ("ramen", "The ramen was awful", False),
        ("ramen", "They don't have ramen", False),
        ("cake", "Superb crab cakes", False),
        ("sushi", "Superb dragon roll", True),
        ("curry", "Superb palak paneer", True),
    ],
)
def test_a_craving_follows_only_praise_for_that_kind_of_dish(craving, note, found):
    notes = [(0, mention) for mention in untrained().notes.remarks([Note(note, 4)])]
    scores = craved(untrained(), craving, [Place("own:1", "Corner")], notes=notes).scores
    assert (scores[0] > 0) == found


def test_a_craving_counts_only_the_kinds_that_the_table_eats():
    assert craved(trained(), "ramen", PLACES).scores[RAMEN] > craved(trained(), "ramen", PLACES).scores[QUIET]
    assert craved(trained(), "ramen", PLACES, avoided=VEGETARIAN.avoids).scores[RAMEN] <= 0.5


def test_a_craving_for_pasta_finds_an_italian_place_without_reviews():
    assert craved(untrained(), "pasta", [Place("own:1", "Roma", categories=("Italian",))]).scores[0] > 0


@pytest.mark.parametrize("text", ["", "good vibes", "Thai", "Zafiro", "x" * 6000])
def test_text_that_names_no_dish_is_no_craving(text):
    assert craved(trained(), text, PLACES) is None


def test_a_places_name_is_a_sign_of_what_it_serves():
    own = [Place("own:1", "Pho Lantern"), Place("own:2", "Photon Cafe"), Place("own:3", "Quán Phở")]
    assert (craved(trained(), "pho", [*PLACES, *own]).scores[-3:] > 0).tolist() == [True, False, True]


def test_completion_puts_the_areas_favourites_first():
    assert trained().cravings.complete("Pad", 2) == ["pad thai", "pad see ew"]
    assert trained().cravings.complete("zepp", 5)[0] == "zeppelin burger"
    assert trained().cravings.complete("tirimsu", 5) == ["tiramisu"]


def test_the_owner_sees_strengths_weaknesses_and_gaps():
    view = owners_view(trained(), PLACES, THAI)
    assert view.neighbours == 3
    assert [[c.dish for c in listed] for listed in view[1:]] == [["massaman curry"], ["pad thai"], ["khao soi"]]
    assert owners_view(trained(), PLACES, QUIET)[1:] == ([], [], [])
