"""What the judge makes of a dish's words, marks and heading."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from core.dishes.food_words import Role, lexicon
from core.dishes.spelling import key_of, read_table
from core.dishes.vocabulary import Course, Detail, shipped_modifiers, shipped_vocabulary
from core.menus.items import Mark, MenuItem
from core.menus.judge import KitchenQuestion, Verdict, course_of_item, diets_of, judge_menu, judge_name
from core.places.diets import RULED_OUT_BY, Food, Need

VEGAN, VEGETARIAN, NOT_VEGAN, MEAT, UNKNOWN = (True, True), (True, None), (True, False), (False, False), (None, None)
SUITS, ASK, RULED_OUT = Verdict


def judged(name, **more):
    return judge_menu([MenuItem(name, **more)])[0]


def diets(name, **more):
    return tuple(diets_of(judged(name, **more)).values())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Steamed rice", VEGAN),
        ("Vegan fried chicken wrap", VEGAN),
        ("Vegan omelette", VEGAN),
        ("Vegan sausage roll", VEGAN),
        ("Vegan ice cream", VEGAN),
        ("Vegan cheese pizza", VEGAN),
        ("Vegan chorizo omelette", VEGETARIAN),
        ("Vegan cheese omelette", VEGETARIAN),
        ("Vegan bacon cheeseburger", VEGETARIAN),
        ("Pear and walnut", VEGETARIAN),
        ("Tofu burger", VEGETARIAN),
        ("Oyster mushroom tacos", VEGETARIAN),
        ("Chicken of the woods with olive oil", VEGETARIAN),
        ("Leek and garlic pie", VEGETARIAN),
        ("Penne with tomato and basil", VEGETARIAN),
        ("Honey roast carrots", NOT_VEGAN),
        ("Roast vegetables (not vegan)", (None, False)),
        ("PorkBelly bites", MEAT),
        ("Rehsalat", MEAT),
        ("Fried duck egg", NOT_VEGAN),
        ("White coffee", NOT_VEGAN),
        ("Oat milk latte", VEGAN),
        ("Eggs royal", MEAT),
        ("Cheese plate (not veggie)", MEAT),
        ("Jam roly poly", (None, False)),
        ("Zorblat falafel", UNKNOWN),
        ("Zorblatsalat", UNKNOWN),
        ("Pie and peas", UNKNOWN),
        ("Stuffed courgettes", UNKNOWN),
        ("Chilli and chips", UNKNOWN),
        ("Veggie burger", VEGETARIAN),
        ("Quorn nuggets", VEGETARIAN),
        ("Kasviskeitto", VEGETARIAN),
        ("Kidneybohnen", VEGAN),
        ("Spinach artichoke", VEGETARIAN),
        ("Goat cheese salad", NOT_VEGAN),
        ("Insalata di rucola e pecorino", NOT_VEGAN),
        ("Печурки со кашкавал", NOT_VEGAN),
        ("Burger with vegan cheese", MEAT),
        ("Vegetable beef stew", MEAT),
        ("Black bean spare ribs", MEAT),
        ("Falafel and kebab plate", MEAT),
        ("Non-vegetarian lamb thali", MEAT),
        ("Lohikeitto", MEAT),
        ("Kycklingsallad", MEAT),
        ("Magret de canard", MEAT),
        ("紅燒牛肉麵", MEAT),
        ("Zorblat", UNKNOWN),
        ("Falafel and zorblat", UNKNOWN),
        ("Mango curry", UNKNOWN),
        ("Spinach lasagna", UNKNOWN),
        ("Carrot soup", UNKNOWN),
        ("Chicken or tofu noodles", UNKNOWN),
    ],
)
def test_the_name_alone(name, expected):
    assert diets(name) == expected


@pytest.mark.parametrize(
    ("name", "description", "mark", "expected"),
    [
        ("Mac and cheese", "with smoked bacon", None, MEAT),
        ("Mac and cheese", "with smoked bacon", Mark.VEGAN, UNKNOWN),
        ("Mac and cheese", "", Mark.VEGAN, VEGETARIAN),
        ("Mac and cheese", "with a zorblat crumb", None, (None, False)),
        ("Vegan chorizo omelette", "", Mark.VEGAN, VEGAN),
        ("Zorblat", "", Mark.VEGAN, VEGAN),
        ("Lasagne", "", Mark.VEGETARIAN, VEGETARIAN),
        ("Lasagne", "with a side salad", Mark.VEGETARIAN, (None, False)),
        ("Burger", "black bean patty, tomato", Mark.VEGAN, VEGAN),
        ("House wrap", "lettuce, tomato, cucumber, red onion", None, UNKNOWN),
        ("House wrap", "halloumi, tomato, cucumber", None, NOT_VEGAN),
        ("Margherita pizza", "Tomato, basil. Add chicken, shrimp or bacon", None, NOT_VEGAN),
        ("Margherita pizza", "Tomato, basil, and we add anchovies", None, MEAT),
        ("Margherita pizza", "Add olives if you like, comes with ham", None, MEAT),
        ("Margherita pizza", "We take our dough, add ham and bake it", None, MEAT),
        ("Margherita pizza", "With vegan sausage", None, NOT_VEGAN),
        ("Dal", "with samosas", None, UNKNOWN),
    ],
)
def test_a_mark_settles_only_what_the_words_leave_open(name, description, mark, expected):
    marks = (mark,) if mark else ()
    assert diets(name, description=description, marks=marks)[0] is expected[0]
    assert (diets(name, description=description, marks=marks)[1] is True) == (expected is VEGAN)


@pytest.mark.parametrize(
    ("section", "name", "vegetarian"),
    [
        ("Vegetarian dishes", "House curry", True),
        ("Vegetarian dishes", "Zorblat", None),
        ("Vegetarian dishes", "Lasagne", None),
        ("Vegetarian dishes", "Lamb zorblat", False),
        ("Non-vegetarian dishes", "House curry", False),
        ("Fish and vegetarian", "House curry", None),
        ("Lamb", "Mushroom curry", False),
        ("Burgers", "Mushroom and cheddar", False),
        ("Burgers", "Black bean burger", True),
    ],
)
def test_the_heading_counts(section, name, vegetarian):
    assert diets(name, section=section)[0] is vegetarian


def test_a_heading_that_one_dish_contradicts_vouches_for_none():
    items = [MenuItem(name, "Vegetarian") for name in ("House biryani", "Chana masala", "Prawn biryani")]
    assert [diets_of(contents)["vegetarian"] for contents in judge_menu(items)] == [None, True, False]


def test_a_menu_that_marks_a_diet_would_have_said():
    marked = [MenuItem(name, marks=(Mark.GLUTEN_FREE,)) for name in ("Dal", "Fish pie", "Brownie")]
    rice = MenuItem("Steamed rice")
    assert [judge_menu([rice, *others])[0].verdict(Food.GLUTEN) for others in ([], marked)] == [SUITS, ASK]


def test_an_option_is_left_out_only_on_asking():
    contents, vegan = judged("Chicken korma", marks=(Mark.VEGAN_OPTION,)), RULED_OUT_BY[Need.VEGAN].value
    assert (contents.verdict(vegan), contents.verdict(Food.NUTS)) == (ASK, RULED_OUT)
    assert contents.question([Food.POULTRY]) == KitchenQuestion(without=Food.POULTRY)


@pytest.mark.parametrize(
    ("name", "avoided", "verdict"),
    [
        ("shrimp pad thai", Food.PEANUTS, RULED_OUT),
        ("shrimp pad thai", Food.BEEF, SUITS),
        ("mushroom burger", Food.BEEF, ASK),
        ("tofu green curry", Food.FISH, ASK),
        ("tofu green curry", Food.MEAT, SUITS),
        ("vegan ramen", Food.MEAT | Food.SEAFOOD | Food.EGG, SUITS),
        ("vegetable quiche", Food.EGG, RULED_OUT),
        ("shrimp gyoza", Food.PORK, ASK),
        ("gluten-free deep dish pizza", Food.GLUTEN, SUITS),
        ("dairy free ice cream", Food.DAIRY, SUITS),
        ("dairy free ice cream", Food.NUTS, ASK),
        ("zeppelin pancakes", Food.SESAME, ASK),
        ("chicken with peanut sauce", Food.NUTS, RULED_OUT),
        ("salad with mixed nuts", Food.PEANUTS, RULED_OUT),
        ("lamb shoulder", Food.PORK | Food.BEEF, SUITS),
        ("little neck clams", Food.BEEF, SUITS),
        ("marinated steak", Food.GLUTEN, ASK),
        ("mulligatawny soup", Food.GLUTEN, ASK),
        ("teriyaki glazed tuna", Food.ALCOHOL, ASK),
        ("beef sausage", Food.PORK, ASK),
        ("cheeseburger", RULED_OUT_BY[Need.KOSHER], RULED_OUT),
        ("kosher-style cheeseburger", RULED_OUT_BY[Need.KOSHER], RULED_OUT),
        ("plain or gluten-free penne", Food.GLUTEN, RULED_OUT),
        ("virgin mojito", Food.ALCOHOL, SUITS),
        ("kashmiri naan", Food.NUTS, ASK),
        ("prawn toast", Food.SESAME, RULED_OUT),
        ("fish pie", Food.SHELLFISH, ASK),
        ("sorbet in a cone", Food.GLUTEN, RULED_OUT),
        ("mushy peas", Food.GLUTEN, ASK),
        ("catfish", RULED_OUT_BY[Need.KOSHER], RULED_OUT),
    ],
)
def test_other_foods(name, avoided, verdict):
    assert judge_name(name).verdict(avoided.value) is verdict


@pytest.mark.parametrize(
    ("avoided", "names"),
    [
        (Food.ALCOHOL, "cranachan;black forest gateau;black forest sundae;welsh rarebit;trifle;mince pie;cannoli"),
        (Food.ALCOHOL, "amaretto cheesecake;cod with beurre blanc;eggnog;unagi;sesame chicken;tartiflette;stollen"),
        (Food.PORK, "cornish pasty;ensaymada;piadina;char kway teow;mango pudding;sorpotel;empanadas"),
    ],
)
def test_a_dish_that_is_often_made_with_alcohol_lard_or_gelatine_says_so(avoided, names):
    assert [name for name in names.split(";") if judge_name(name).verdict(avoided.value) is SUITS] == []


@pytest.mark.parametrize(
    ("name", "certain", "possible"),
    [
        ("puttanesca", Food.FISH | Food.GLUTEN, Food.SHELLFISH | Food.DAIRY),
        ("spaghetti alle vongole", Food.SHELLFISH, Food.FISH),
        ("eton mess", Food.DAIRY | Food.EGG, Food.NUTS | Food.GLUTEN),
        ("bakewell tart", Food.NUTS, Food.NONE),
        ("welsh rarebit", Food.DAIRY, Food.FISH),
        ("doro wat", Food.POULTRY, Food.PORK | Food.BEEF),
        ("fish tikka", Food.FISH, Food.SHELLFISH),
        ("pot stickers", Food.GLUTEN, Food.PEANUTS),
    ],
)
def test_only_what_a_dish_is_made_of_is_stated_as_a_fact(name, certain, possible):
    contents = judge_name(name)
    assert (contents.contains & certain, contents.unsure & possible) == (certain, possible)


@pytest.mark.parametrize(
    ("notice", "vegetarian"),
    [("No free refills", True), ("NO SUBSTITUTIONS", True), ("Not suitable for zorblats", None)],
)
def test_terms_of_sale_cast_no_doubt_on_a_section(notice, vegetarian):
    assert diets("Lemonade", section="Non-Alcoholic Beverages", notice=notice)[0] is vegetarian


def test_the_course_is_the_sections_and_else_the_names():
    names = ["Chicken curry soup", "Salmon with fries", "Suklaakakku", "Zorblat"]
    assert [course_of_item(MenuItem(name)) for name in names] == [Course.STARTER, Course.MAIN, Course.DESSERT, None]
    assert course_of_item(MenuItem("Veggie burger and chips")) is Course.MAIN
    assert course_of_item(MenuItem("Mac & Cheese Wedges")) is Course.STARTER
    assert course_of_item(MenuItem("Pizza", course=Course.SIDE)) is Course.SIDE


FOODS = {
    Food.BEEF: ["beef", "veal", "tallow", "Rindfleisch", "oxtail", "牛肉"],
    Food.PORK: ["pork", "bacon", "lard", "'nduja", "Speck", "jamón", "PorkBelly"],
    Food.POULTRY: ["chicken", "duck fat", "grouse", "poulet"],
    Food.LAMB: ["lamb", "mutton", "agnello"],
    Food.FISH: ["anchovies", "fish sauce", "Thunfisch", "bonito"],
    Food.SHELLFISH: ["prawns", "oyster sauce", "gambas"],
    Food.DAIRY: ["cheese", "ghee", "Sahne", "yoghurt"],
    Food.EGG: ["egg", "mayonnaise", "uovo"],
    Food.GLUTEN: ["wheat", "gluten", "croutons", "soy sauce"],
    Food.PEANUTS: ["peanuts", "nuts", "cacahuètes"],
    Food.NUTS: ["nuts", "almonds", "peanuts", "Haselnüsse"],
    Food.SOY: ["soya", "tofu"],
    Food.SESAME: ["sesame", "tahini"],
    Food.ALCOHOL: ["white wine", "rum"],
    Food.CHILLI: ["jalapeños", "hot sauce"],
}
ADDED = st.sampled_from([(food, word) for food, words in FOODS.items() for word in words])
DISHES = [term.name for term in shipped_vocabulary().entries if term.detail > Detail.PART]
ITEMS = st.builds(
    MenuItem,
    name=st.sampled_from(DISHES) | st.sampled_from(["Vegan wrap", "Gluten-free toast", "Nut-free bowl", "Zorblat"]),
    section=st.sampled_from(["", "Vegan", "Vegetarian mains", "Gluten free", "Halal", "Sides"]),
    description=st.sampled_from(["", "tomato, basil and rice", "No onion. Served warm", "vegan, gluten free"]),
    marks=st.lists(st.sampled_from(Mark), max_size=3).map(tuple),
)


@settings(derandomize=True, deadline=None, max_examples=1500)
@given(
    ITEMS,
    ADDED,
    st.sampled_from(["name", "description", "warning"]),
    st.sampled_from([", {},", "with {},", "and {}.", "({})", "(contains {})", "- may contain {} -", ", or {},"]),
    st.integers(0, 6),
)
def test_adding_a_food_anywhere_never_leaves_a_dish_suitable(item, added, field, phrase, position):
    food, word = added
    words = getattr(item, field).split()
    words.insert(position, phrase.format(word))
    [contents] = judge_menu([replace(item, **{field: " ".join(words)})])
    assert contents.verdict(food.value) is not SUITS


@settings(derandomize=True, deadline=None, max_examples=500)
@given(ITEMS, st.sampled_from(["name", "description"]), st.integers(0, 6))
def test_an_unknown_word_may_be_a_meat(item, field, position):
    words = getattr(item, field).split()
    words.insert(position, "quagga")
    unmarked = replace(item, marks=(), section="", **{field: " ".join(words)})
    if not any(diet in unmarked.name.lower() for diet in ("vegan", "vegetarian", "mock")):
        assert judge_menu([unmarked])[0].verdict(Food.LAMB.value) is not SUITS


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text(), st.text(), st.lists(st.sampled_from(Mark)))
def test_the_answers_agree_with_each_other(name, section, description, marks):
    contains, optional, unsure, _ = contents = judged(
        name, section=section, description=description, marks=tuple(marks)
    )
    assert not (contains & optional or contains & unsure or optional & unsure)
    assert diets_of(contents)["vegetarian"] or not diets_of(contents)["vegan"]


def test_no_shipped_dish_hides_what_its_name_says():
    says = {"chicken": Food.POULTRY, "beef": Food.BEEF, "pork": Food.PORK, "bacon": Food.PORK, "lamb": Food.LAMB}
    says |= {"shrimp": Food.SHELLFISH, "crab": Food.SHELLFISH, "salmon": Food.FISH, "tuna": Food.FISH}
    says |= {"cheese": Food.DAIRY, "peanut": Food.PEANUTS, "almond": Food.NUTS, "sesame": Food.SESAME, "tofu": Food.SOY}
    hiding = [name for name in DISHES for word in name.split() if says.get(word, 0) & ~judge_name(name).contains]
    assert hiding == ["chicken fried steak"]


def test_the_lexicon_has_one_meaning_for_a_word_and_knows_every_modifier():
    keys = Counter(
        key for _, words in read_table("ingredients") for key in {key_of(word) for word in words if word.isascii()}
    )
    assert [key for key, rows in keys.items() if rows > 1] == []
    assert all(lexicon()[key].role is not Role.UNKNOWN for key in shipped_modifiers())


def test_what_is_said_of_a_whole_section_counts_for_each_dish():
    assert diets("Chips", notice="All our chips are fried in dripping", marks=(Mark.VEGAN,)) == UNKNOWN
    assert diets("Chips", notice="All our dishes may contain milk", marks=(Mark.VEGAN,)) == VEGAN
    assert diets("Dal", notice="All our curries contain fish sauce", marks=(Mark.VEGAN,)) == UNKNOWN
    assert diets("Mushroom curry", section="Classics", part="Lamb") == UNKNOWN


def test_a_menu_with_much_meat_shows_that_a_vegan_listing_is_wrong():
    vegan, items = RULED_OUT_BY[Need.VEGAN].value, [MenuItem(f"{meat} burger") for meat in ("Chicken", "Beef", "Lamb")]
    assert [one.verdict(vegan) for one in judge_menu(items, vegan)] == [RULED_OUT] * 3
    assert judge_menu(items[:1], vegan)[0].verdict(vegan) is not RULED_OUT


def test_a_dish_that_can_be_made_vegan_is_worth_asking_about():
    verdicts = [judged("Mac and cheese", description=text).verdict(Food.DAIRY) for text in ("", "can be made vegan")]
    assert verdicts == [RULED_OUT, ASK]
