"""What a menu's marks, legends, footnotes and notices say of its dishes."""

import pytest

from core.menus.judge import Verdict, judge_menu
from core.places.diets import RULED_OUT_BY, Food, Need
from tests.storage.sources.test_menu_reader import read


@pytest.mark.parametrize(
    ("dish", "legend", "marks"),
    [
        ("Dal (V)", "", {"vegetarian"}),
        ("Dal (V)", "V = vegan | VG = vegetarian", {"vegan"}),
        ("Dal VG GF", "Vegan (V), Vegetarian (VG)", {"vegetarian", "gluten-free"}),
        ("Dal (L, G)", "G = gluteeniton", {"gluten-free"}),
        ("Dal (a, g)", "", set()),
        ("Dal*", "* Vegan on request", {"vegan option"}),
        ("Dal*", "* May be served raw", set()),
        ("Dal 🌱", "🌱 vegan", {"vegan"}),
        ("Dal (vegan option available)", "", {"vegan option"}),
        ("Dal - with lamb or tofu (V)", "", {"vegetarian option"}),
        ("Dal - made with ghee, so not VG", "", set()),
        ("Dal L, GF", "", {"gluten-free"}),
        ("Dal (VGO)", "", {"vegan option"}),
        ("Dal - no GF", "", set()),
        ("Dal - cannot be prepared GF", "", set()),
        ("Dal - (no vegana)", "", set()),
        ("Dal - steamed, not fried (VG)", "", {"vegan"}),
        ("Dal - ask us about GF", "", {"gluten-free option"}),
        ("Dal - we happily do it VG", "", {"vegan option"}),
        ("Dal - (GF) without the bread", "", {"gluten-free option"}),
        ("Dal (GF +1)", "", {"gluten-free option"}),
        ("Dal (GM)", "GM = gluten free once modified", {"gluten-free option"}),
        ("Dal (GF)", "GF - gluten free after a small change", {"gluten-free option"}),
        ("Dal (GF)", "Plates marked GF can be cooked gluten free", {"gluten-free option"}),
        ("Dal (V)", "V = vegan or vegetarian", {"vegetarian"}),
        ("Dal (V)", "V = made with vegetarian ingredients", {"vegetarian"}),
        ("Dal (V)", "Dishes marked V are vegetarian, those marked GF are gluten free", {"vegetarian"}),
        ("Dal (VE)", "Vegetarian dishes are labelled VE", {"vegetarian"}),
    ],
)
def test_marks_mean_what_the_legend_says(dish, legend, marks):
    dal, lamb = read(f"{dish} $9\nLamb Chops $19\n{legend}")
    assert (dal.name, set(dal.marks), lamb.marks) == ("Dal", marks, ())


def test_a_mark_stays_with_its_own_dish():
    items = read(
        "<h2>Pizzas</h2><div><h4>Salami</h4><p>$12</p><p>Add mushrooms (V) $2</p></div>"
        "<div><h4>Vegetarian</h4><p>$11</p></div><div><h4>Marinara <img alt='Vegan icon'></h4><p>$9</p></div>"
        "<h2>Vegan</h2><div><h4>Bean Stew</h4><p>$10</p></div>"
        "<h2>Non-Vegetarian</h2><div><h4>Beef Stew</h4><p>$14</p></div>"
    )
    marks = {"Salami": (), "Vegetarian": (), "Marinara": ("vegan",), "Bean Stew": (), "Beef Stew": ()}
    assert {item.name: item.marks for item in items} == marks


def test_outer_headings_days_and_notices_stay_with_their_dishes():
    lines = [
        "Kids menu:",
        "Mains:",
        "Fish fingers 5",
        "Specials menu:",
        "Curries:",
        "all served with naan and a pickle",
    ]
    fingers, dal = read("\n".join([*lines, "Tuesday: Dal 9", "All our dishes may contain sesame"]))
    assert (fingers.part, fingers.section, dal.part) == ("Kids menu", "Mains", "Specials menu Tuesday:")
    assert "sesame" in fingers.notice and "naan" in dal.notice and "naan" not in fingers.notice


@pytest.mark.parametrize(
    ("dish", "legend", "warning"),
    [
        ("Dal - with rice. May contain nuts and soya.", "", "May contain nuts and soya"),
        ("Dal*", "* contains peanuts", "contains peanuts"),
        ("Dal (P)", "P = pork", "contains pork"),
        ("Dal (enthält a, g)", "a) Weizen g) Milch", "contains Weizen, Milch"),
        ("Dal¹", "Allergens: 1 gluten, 7 milk", "contains gluten"),
        ("Dal [N, D]", "(N) Nuts (D) Dairy", "contains Nuts, Dairy"),
        ("Dal 🥜", "", "contains peanuts"),
        ("Dal (4, 9)", "", "allergen 4, allergen 9"),
        ("Dal ◆", "◆ = contains sesame", "contains sesame"),
        ("Dal†", "Plates marked with † contain almonds", "Plates contain almonds"),
        ("Dal*", "*Unsuitable for vegans", "Unsuitable for vegans"),
        ("Dal*", "", "has a footnote"),
        ("Dal*", "*Eating raw or undercooked eggs may make you ill", ""),
    ],
)
def test_a_warning_is_kept_and_its_codes_are_spelt_out(dish, legend, warning):
    dal, lamb = read(f"{dish} $9\nLamb Chops $19\n{legend}")
    assert (dal.name, dal.warning, lamb.warning) == ("Dal", warning, "")


VEGETARIAN, VEGAN = RULED_OUT_BY[Need.VEGETARIAN], RULED_OUT_BY[Need.VEGAN]


def suits(menu, name, avoided):
    items = read(menu)
    [contents] = [found for item, found in zip(items, judge_menu(items), strict=True) if item.name.startswith(name)]
    return contents.verdict(avoided.value) is Verdict.SUITS


@pytest.mark.parametrize(
    ("menu", "name", "avoided"),
    [
        ("Cheese toastie £6\nSmoked ham and mustard\nChips £3\nSea salt", "Cheese", VEGETARIAN),
        ("Chips £3\nDal £8\nCheese toastie £6\nGuanciale\nSorbet £4\nOlives £3", "Cheese", VEGETARIAN),
        ("Cheese toastie\nSmoked ham\n£6\nDal\nRed lentils\n£8", "Cheese", VEGETARIAN),
        ("Tacos\nGrilled chicken £7\nFish £8", "Grilled", Food.GLUTEN),
        ("Fruit salad £4\nWarning: almonds\nSorbet £4", "Fruit", Food.NUTS),
        ("Dal £8\nIngredients:\nLentils, onion, lamb stock\nChips £3", "Dal", VEGETARIAN),
        ("Steamed rice £3 - not suitable for GF", "Steamed", Food.GLUTEN),
        ("Chips £3 (not for vegetarians)", "Chips", VEGETARIAN),
        ("Chips (GF) £3 - unsuitable for coeliacs", "Chips", Food.GLUTEN),
        ("Chips £3\nHaddock £9\n\nWe fry everything in lard", "Chips", VEGETARIAN),
        ("Dal £8\nLamb chops £19\n\nSome meals may contain cashews", "Dal", Food.NUTS),
        ("Dal £8\nLamb chops £19\nDishes marked V are vegetarian. Our food may contain nuts", "Dal", Food.NUTS),
        ("Pancakes £7\nWaffles £8\nEach of these comes with sausage", "Pancakes", VEGETARIAN),
        ("Dal (VG) £8\nLamb chops £19\n\nEverything is cooked in butter", "Dal", VEGAN),
        ("Chips* £3\nOlives £4\n*These go through the same beef fat as our haddock does", "Chips", VEGETARIAN),
        ("Dal* £8\n* contains nuts\nSorbet* £4\n* contains egg", "Dal", Food.NUTS),
        ("Penne arrabbiata £10 / GF £12", "Penne", Food.GLUTEN),
        ("Penne arrabbiata\n£10\nGluten free £12", "Penne", Food.GLUTEN),
        ("Fish and chips £12\nwith lemon mayo (GF)", "Fish", Food.GLUTEN),
        ("Dal (GF) and a roll £6", "Dal", Food.GLUTEN),
        ("Falafel (VG) with tzatziki £8", "Falafel", VEGAN),
        ("Ice cream\nCherry £4\nPeach £4", "Cherry", VEGAN),
        ("Sides\nChips £3\nOlives £3\nLamb dishes\nMushroom curry £9\nSpinach curry £9", "Spinach", VEGETARIAN),
        ("Lamb:\nMild:\nMushroom curry £9\nFiery:\nSpinach curry £9", "Spinach", VEGETARIAN),
        ("Chips £3\n* Done in duck fat\nOlives £3", "Chips", VEGETARIAN),
        ("**Chips** £3\n*Done in duck fat*\n**Olives** £3\n*Green and black*", "Chips", VEGETARIAN),
        ("Steamed rice (7) £3\nDal (1, 8) £8", "Steamed", Food.DAIRY),
        ("Dal £8. Add rice for £2, finished with almonds", "Dal", Food.NUTS),
    ],
)
def test_a_dish_does_not_suit_where_the_menu_says_otherwise(menu, name, avoided):
    assert not suits(menu, name, avoided)


@pytest.mark.parametrize(
    ("menu", "name", "avoided"),
    [
        ("Cheese toastie £6\nTomato and basil\nLamb chops £19\nMint and peas", "Cheese", VEGETARIAN),
        ("Dal £8\nOlives £3\n\nWings\nGarlic £9\nHoney £9", "Olives", VEGAN),
        ("Dal (VG) £8\nHake £17\n\nFish dishes may contain small bones", "Dal", VEGAN),
        ("Dal (VG) £8\nHake £17\n\nWe never cook with lard\nWe use local beef", "Dal", VEGAN),
        ("Dal £8\nKorma* £9\nDishes marked * contain nuts", "Dal", Food.NUTS),
        ("Sides:\nOlives £3\nMains:\nPie £9\nStew £9\nAll served with bacon", "Olives", VEGAN),
        ("Pancakes (V) £8, add bacon +£2", "Pancakes", VEGETARIAN),
        ("Samosas (2) (V) £4", "Samosas", VEGETARIAN),
        ("Brownie £5\nwith cherries and cream (GF)", "Brownie", Food.GLUTEN),
    ],
)
def test_a_dish_that_plainly_suits_is_still_found(menu, name, avoided):
    assert suits(menu, name, avoided)


def test_dishes_that_start_with_a_number_are_no_legend():
    assert [item.name for item in read("2 Eggs 5\n3 Eggs 6\n4 Fish tacos 9")] == ["2 Eggs", "3 Eggs", "4 Fish tacos"]


def test_a_mark_for_vegetarians_and_vegans_suits_both():
    assert suits("Dal (VG) £8\nLamb curry £10\n(VG) Suitable for vegetarians and vegans", "Dal", VEGAN)
