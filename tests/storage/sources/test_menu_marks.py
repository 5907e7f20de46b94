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
        ("Dal Δ", "Δ Marked items are or can be made vegetarian", {"vegetarian option"}),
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
        ("Dal a1", "a) gluten b) milk", "contains gluten"),
        (
            "Dal (h)",
            "g) Milk\nh) Nuts (such as almonds, walnuts, pecans, cashews or brazils)",
            "contains nuts",
        ),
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
    contents, *_ = [found for item, found in zip(items, judge_menu(items), strict=True) if item.name.startswith(name)]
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
        ("Pie £9; Olives (VG) £4", "Pie", VEGAN),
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
        ("Chips (v) + £3\nOlives £4\n(v) vegetarian  + fried in lard", "Chips", VEGETARIAN),
        ("Chips (v) + 3.50\nOlives 4.00\nDishes marked + are fried in lard", "Chips", VEGETARIAN),
        ("Chips (v)* £3\nOlives £4\nAsk us anything. *= fried in lard", "Chips", VEGETARIAN),
        ("Chips (v) * £3\nOlives £4", "Chips", VEGETARIAN),
        ("Dal* £8\nOlives £4\n* contains nuts, V = vegan", "Dal", Food.NUTS),
        ("Dal* £8\nOlives £4\n* Vegan on request. Contains nuts", "Dal", Food.NUTS),
        ("Dal (VG) £8\nOlives £4\n* VG = vegetarian\n* GF = gluten free", "Dal", VEGAN),
        ("Cheese toastie\nSmoked ham and mustard\nChips\nOlives\nSorbet", "Cheese", VEGETARIAN),
        ("Cheese Toastie\nSmoked Ham, Mustard\nChips\nOlives\nSorbet", "Cheese", VEGETARIAN),
        ("Chips\nCooked in beef dripping\nOlives\nDal\nSorbet", "Chips", VEGETARIAN),
        ("Chips\n\nfried in beef dripping\n\nOlives", "Chips", VEGETARIAN),
        ("Lamb\nMild\nMushroom curry £9\nPea curry £9\nFiery\nSpinach curry £9\nOkra curry £9", "Okra", VEGETARIAN),
        ("Lamb dishes\nCurries\nMushroom curry £9\nOkra curry £9", "Okra", VEGETARIAN),
        ("Rice £3\nOlives £4\n\nDish   Gluten   Milk   Nuts\nRice   x\nOlives", "Rice", Food.GLUTEN),
        ("Dish | Gluten | Nuts\nRice | x | -\nOlives | - | -\n\nChips | in lard | £4", "Chips", VEGETARIAN),
        ("Dish | Price | Vegan | Gluten free\nRice | £3 | ✓ | ✗\nOlives | £4 | ✓ | ✓", "Rice", Food.GLUTEN),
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
        ("Lamb\nClassics\nKorma £9\nBhuna £9\nSides\nChips £3\nOlives £3", "Chips", VEGETARIAN),
        ("Chips\nOlives\nLamb curry\nRice\nSteak pie", "Olives", VEGAN),
        ("Dal ★ £8\nOlives £4\n★ Our guests love these", "Dal", VEGETARIAN),
        ("Fry-up £9\negg | bacon | beans\nOlives | £4\nChips | £3", "Olives", VEGAN),
        ("Dal £8\nStew* £9\nAsk us. *= This contains lard. Fish dishes may contain bones", "Dal", VEGETARIAN),
        ("Samosas (2) (V) £4", "Samosas", VEGETARIAN),
        ("Brownie £5\nwith cherries and cream (GF)", "Brownie", Food.GLUTEN),
    ],
)
def test_a_dish_that_plainly_suits_is_still_found(menu, name, avoided):
    assert suits(menu, name, avoided)


@pytest.mark.parametrize("sign", [*"*+●#‡°■★¹Δ◊ᵃ※", "++", "(+)", "(1)", "(B)"])
@pytest.mark.parametrize(
    "dish", ["Chips (v) {} £3", "Chips {} ..... £3", "Chips {} £3 00", "Chips (v) £3 {}", "Chips{} 3.00"]
)
def test_a_footnote_holds_for_its_dish_whatever_its_sign(sign, dish):
    menu = f"{dish.format(sign)}\nOlives £4\n{sign} fried in beef dripping"
    found = [(item.name, item.price, item.description, item.warning) for item in read(menu)]
    assert found == [("Chips", 3, "", "fried in beef dripping"), ("Olives", 4, "", "")]
    assert not suits(menu, "Chips", VEGETARIAN)


def test_a_count_or_a_diet_in_brackets_is_no_footnote():
    items = read("Samosas (2) £4\nPizza (V) £9\n(V) Bean burger\n£8")
    assert [(item.price, item.warning) for item in items] == [(4, ""), (9, ""), (8, "")]
    items = read("Garlic bread\n(a)\n£4\nPizza (a) £9")
    assert [(item.name, item.warning) for item in items] == [("Garlic bread", "allergen a"), ("Pizza", "allergen a")]


def test_a_plus_that_joins_or_adds_is_no_footnote():
    items = read("Mac + cheese 8.50\n+ bacon\nOlives 4.00")
    assert [(item.name, item.description) for item in items] == [("Mac + cheese", "+ bacon"), ("Olives", "")]


NUMBERS = "Allergens: 1 gluten, 7 milk, 8 nuts"


@pytest.mark.parametrize(
    ("dishes", "key"),
    [
        ("Rice 7 8 £3\nOlives £8", NUMBERS),
        ("Rice £3 7,8\nOlives £8", NUMBERS),
        ("Rice7/8 3.00\nOlives 8.00", NUMBERS),
        ("Rice 7 8 3\nOlives 8\nHake 17", NUMBERS),
        ("Rice £3\nsteamed 7, 8\nOlives £8", NUMBERS),
        ("Rice M N - steamed £3\nOlives £8", "M = milk, N = nuts"),
        ("Rice M N £3\nOlives £8", "Milk: M | Nuts: N"),
        ("Rice M N £3\nOlives £8", "Tell us of any allergies. M milk N nuts"),
    ],
)
def test_bare_codes_mean_what_the_key_says(dishes, key):
    rice, olives, *_ = read(f"{dishes}\n{key}")
    assert (rice.name, rice.price, rice.warning.lower()) == ("Rice", 3, "contains milk, nuts")
    assert (olives.price, olives.warning) == (8, "")


@pytest.mark.parametrize(
    "menu",
    [
        "Dish | Price | Gluten | Nuts\n--- | --- | --- | ---\nRice | £3 | no | yes\nChips | £4 | - | -",
        "Dish,Price,Gluten,Nuts\nRice,£3,no,yes\nChips,£4,,",
        "Chips £4\nRice £3\n\n\tGluten\tNuts\nRice\t\tx\nChips\t\t",
        '<p>Chips £4<p>Dal £8<p>Rice £3<table><tr><th><th><img alt="Gluten"><th>Nuts'
        "<tr><td>Rice<td>&nbsp;<td><img src=tick.png><tr><td>Chips<td><td></table>",
    ],
    ids=["with prices", "as CSV", "after the menu", "on a page"],
)
def test_a_tick_in_a_grid_holds_for_its_own_dish_and_allergen(menu):
    assert {item.name: item.warning for item in read(menu) if item.price and item.warning} == {"Rice": "contains nuts"}


def test_a_heading_over_a_heading_lasts_until_one_of_its_sort():
    items = read("Breakfast\nEggs\nOmelette £5\nFrittata £6\nPastries\nScone £2\nLunch\nDal £8\nStew £9")
    assert [item.part for item in items] == ["Breakfast"] * 3 + [""] * 2


def test_dishes_that_start_with_a_number_are_no_legend():
    assert [item.name for item in read("2 Eggs 5\n3 Eggs 6\n4 Fish tacos 9")] == ["2 Eggs", "3 Eggs", "4 Fish tacos"]


def test_a_mark_for_vegetarians_and_vegans_suits_both():
    assert suits("Dal (VG) £8\nLamb curry £10\n(VG) Suitable for vegetarians and vegans", "Dal", VEGAN)


@pytest.mark.parametrize(
    ("menu", "name"),
    [
        ("Mains:\nLamb Bhuna £11\nShepherd's Pie £12\nVegan:\nChana Masala £8\nBean Burger £9", "Shepherd's Pie"),
        ("<h2>Mains</h2><p>Lamb Bhuna £11<p>Cottage Pie £12<h2>Vegetarian</h2><p>Dal £8<p>Saag £9", "Cottage Pie"),
        ("Spring Rolls (V1) £5\nHouse Special (V2) £9", "House Special"),
        ("Cottage Pie £12, Chana Masala (V) £8", "Cottage Pie"),
    ],
)
def test_a_heading_below_a_number_or_a_neighbours_mark_makes_no_dish_vegetarian(menu, name):
    assert not suits(menu, name, VEGETARIAN)
