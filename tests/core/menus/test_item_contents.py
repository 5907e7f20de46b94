import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.dishes.vocabulary import ANYTHING, Course
from core.menus.contents import item_contents
from core.menus.items import Mark, MenuItem
from core.places.diets import RULED_OUT_BY, Food, Need

VEGAN, VEGETARIAN, NOT_VEGAN, MEAT, UNKNOWN = (True, True), (True, None), (True, False), (False, False), (None, None)


def diets(name, **more):
    contents = item_contents(MenuItem(name, **more))
    return contents.vegetarian, contents.vegan


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Steamed rice", VEGAN),
        ("Vegan fried chicken wrap", VEGAN),
        ("Pear and walnut", VEGETARIAN),
        ("Tofu burger", VEGETARIAN),
        ("Oyster mushroom tacos", VEGETARIAN),
        ("Rosa's falafel", VEGETARIAN),
        ("Veggie burger", VEGETARIAN),
        ("Quorn nuggets", VEGETARIAN),
        ("Kasviskeitto", VEGETARIAN),
        ("Goat cheese salad", VEGETARIAN),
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


def test_marks_come_before_the_description_and_that_before_the_name():
    assert diets("Mac and cheese")[0] is True
    assert diets("Mac and cheese", description="with smoked bacon") == MEAT
    assert diets("Mac and cheese", description="with smoked bacon", marks=(Mark.VEGAN,)) == VEGAN


@pytest.mark.parametrize("extra", ["Add chicken, shrimp or bacon", "No ham", "With vegan sausage"])
def test_what_is_not_in_the_dish_does_not_count(extra):
    assert diets("The Rosa", description=f"Tomato, mozzarella, basil, olives. {extra}") == NOT_VEGAN


@pytest.mark.parametrize(
    ("section", "name", "vegetarian"),
    [
        ("Vegetarian dishes", "Zorblat", True),
        ("Vegetarian dishes", "Lamb zorblat", False),
        ("Non-vegetarian dishes", "Zorblat", None),
        ("Fish and vegetarian", "Zorblat", None),
        ("Lamb", "Mushroom curry", None),
        ("Burgers", "Mushroom and cheddar", None),
        ("Burgers", "Black bean burger", True),
    ],
)
def test_the_heading_counts(section, name, vegetarian):
    assert diets(name, section=section)[0] is vegetarian


def test_an_option_is_left_out_only_on_asking():
    contents = item_contents(MenuItem("Chicken korma", marks=(Mark.VEGAN_OPTION,)))
    assert contents.vegan is False and contents.contains & Food.POULTRY
    assert not contents.essential & RULED_OUT_BY[Need.VEGAN] and contents.essential & Food.NUTS


def test_an_unknown_dish_may_contain_anything_and_a_description_rules_out_no_allergen():
    assert item_contents(MenuItem("Zorblat")).contains == ANYTHING
    described = item_contents(MenuItem("French fries", description="potatoes, rosemary, sea salt"))
    assert described.contains & Food.PEANUTS and described.contains & Food.SESAME


def test_the_course_is_the_sections_and_else_the_names():
    names = ["Chicken curry soup", "Salmon with fries", "Suklaakakku", "Zorblat"]
    assert [item_contents(MenuItem(name)).course for name in names] == [
        Course.STARTER,
        Course.MAIN,
        Course.DESSERT,
        None,
    ]
    assert item_contents(MenuItem("Pizza", course=Course.SIDE)).course is Course.SIDE


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text(), st.text(), st.lists(st.sampled_from(Mark)))
def test_the_answers_agree_with_each_other(name, section, description, marks):
    contents = item_contents(MenuItem(name, section, description, marks=tuple(marks)))
    assert (contents.vegan is True) == (not contents.contains & RULED_OUT_BY[Need.VEGAN])
    assert contents.vegetarian is not False or contents.vegan is False
    assert not contents.optional & ~contents.contains
