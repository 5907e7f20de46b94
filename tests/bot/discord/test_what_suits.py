"""Nobody is told to order what they cannot eat or cannot get, from a member's own menu to the card."""

from contextlib import asynccontextmanager
from datetime import UTC, datetime

import pytest

from tests.harness import controls, running
from tests.towns import install, place

FRIDAY_EVENING = datetime(2026, 1, 9, 19, tzinfo=UTC)


@asynccontextmanager
async def otter_serving(folder, menu, start=FRIDAY_EVENING, **taste):
    """Yield the world and a member with this taste, once the Otter has this menu."""
    install(folder, "exley", [place(name, "Thai") for name in ("Otter", "Heron")])
    async with running(folder, start) as world:
        await world.admin.do("admin setup", area="exley", timezone="UTC")
        await world.admin.press(await world.admin.give_menu("Otter", file=("a.txt", menu.encode())), "Save")
        ana = world.member("Ana")
        if taste:
            await ana.state_taste(share=True, **taste)
        yield world, ana


async def menu_for(folder, menu, **options):
    async with otter_serving(folder, menu, **options) as (_, ana):
        return (await ana.do("menu", restaurant="Otter")).text


async def test_a_heading_does_not_make_meat_vegetarian(tmp_path):
    text = await menu_for(
        tmp_path, "Vegetarian:\nChana masala £8\nPrawn korma £11\nLamb biryani £9", needs=["vegetarian"]
    )
    assert "**For you**: Chana masala £8\n" in text
    assert "korma" not in text and "biryani" not in text


async def test_a_diner_whose_needs_are_private_is_ordered_for_too(tmp_path):
    menu = "Fish tacos £9\nChana masala £8\nBeef stew £12"
    async with otter_serving(tmp_path, menu, needs=["vegetarian"]) as (world, ana):
        await (ben := world.member("Ben")).state_taste(likes=["Thai"])
        card = await ana.dinner(ben, craving="tacos")
        assert "Fish tacos £9, Chana masala £8 (vegetarian)" in card.text


async def test_salad_in_a_description_does_not_say_what_fills_a_wrap(tmp_path):
    salad = "lettuce, tomato, cucumber, red onion, mint, parsley, rocket"
    menu = f"Quagga wrap - {salad} 9\nHamHock wrap - {salad} 9\nDal 8"
    text = await menu_for(tmp_path, menu, needs=["halal"])
    assert "**For you**: Dal" in text and "Hock" not in text
    assert [line for line in text.splitlines() if "Quagga" in line] == [
        "Quagga wrap · 9 (ask if it has pork or alcohol)"
    ]


WARNINGS = """Chana masala (contains cashew nuts) £9
Dal (N) £8
Roast chicken (2, 5) £12
Grilled salmon £14
N = contains nuts
2 celery, 5 nuts"""


async def test_a_warning_rules_a_dish_out_and_is_shown_to_everyone_else(tmp_path):
    async with otter_serving(tmp_path, WARNINGS, avoids=["NUTS"]) as (world, ana):
        text = (await ana.do("menu", restaurant="Otter")).text
        assert "Grilled salmon" in text and not any(dish in text for dish in ("Chana", "Dal", "Roast chicken"))
        text = (await world.member("Ben").do("menu", restaurant="Otter")).text
        for shown in ("£9 (contains cashew nuts)", "Dal · £8 (contains nuts)", "£12 (contains celery, nuts)"):
            assert shown in text


async def test_a_headings_warning_is_quoted_as_the_reason_to_ask(tmp_path):
    text = await menu_for(tmp_path, "Curries (contain almonds):\nDal £8\nChana masala £9", avoids=["NUTS"])
    assert "Dal · £8 (ask if it has" in text and "the menu says: contain almonds)" in text


async def test_someone_who_avoids_nuts_is_not_told_to_order_peanuts(tmp_path):
    menu = "Chicken satay £9\nRoast chicken with peanut sauce £10\nGrilled salmon £20"
    text = await menu_for(tmp_path, menu, avoids=["NUTS"])
    assert "**For you**: Grilled salmon" in text and "hicken" not in text


async def test_a_starred_mark_is_only_an_option(tmp_path):
    menu = "Fish and chips (GF*) £14\nLamb pie £12\nGF* = gluten free option available"
    text = await menu_for(tmp_path, menu, needs=["gluten-free"])
    assert "Fish and chips £14 (ask for it without gluten)" in text and "Lamb pie" not in text


async def test_a_coeliac_with_nothing_known_is_told_what_to_ask_about(tmp_path):
    menu = "Hake - leeks, butter sauce £19\nThe Lighthouse £17\nLamb pie £15\nCheese pizza £11"
    async with otter_serving(tmp_path, menu, needs=["gluten-free"]) as (_, ana):
        text = (await ana.do("menu", restaurant="Otter")).text
        assert "**Worth asking about**\nHake · £19 (ask if it has gluten)\nThe Lighthouse" in text
        assert "pie" not in text and "pizza" not in text
        assert "Worth asking about: Hake £19 (ask if it has gluten)" in (await ana.dinner()).text


TIMES = """Breakfast:
Apple pancakes £12
Kids' menu:
Fish fingers £12
Party trays:
Chicken wings £12
Monday to Wednesday:
Lamb stew £12
Thu-Sat:
Fish pie £12
Lunch:
Club sandwich £12
Sharing:
Seafood platter £60
Extras:
Add chicken to any salad £12"""


@pytest.mark.parametrize(
    ("start", "ordered"),
    [
        (FRIDAY_EVENING, "Fish pie"),
        (datetime(2026, 1, 6, 20, tzinfo=UTC), "Lamb stew"),
        (datetime(2026, 1, 11, 9, tzinfo=UTC), "Apple pancakes"),
    ],
)
async def test_only_what_an_adult_can_order_at_that_meal_is_suggested(tmp_path, start, ordered):
    async with otter_serving(tmp_path, TIMES, start) as (_, ana):
        card = await ana.do("menu", restaurant="Otter")
        assert f"**For you**: {ordered} £12\n" in card.text
        assert f"**On the menu**\n{ordered} · £12\n-#" in card.text
        assert "Fish fingers" in (await ana.press(card, "See all")).text


async def test_the_table_and_its_diets_stay_through_every_control(tmp_path):
    async with otter_serving(tmp_path, "Roast chicken £12\nLamb stew £12\nMargherita pizza £20") as (world, ana):
        ben, chi = world.member("Ben"), world.member("Chi")
        await ben.state_taste(share=True, needs=["vegetarian"])
        order = "**For the table**: "
        lost = await ana.do("menu", restaurant="Otter Tavern", who=ben.mention)
        card = await ana.choose(lost, controls(lost.message)[0]["options"][0]["label"])
        assert order in card.text and "Margherita pizza £20 (vegetarian)" in card.text
        back = await ana.press(await ana.press(card, "See all"), "Back")
        assert order in back.text and "Margherita pizza £20 (vegetarian)" in back.text

        with_guest = await ana.do("menu", restaurant="Otter", who=f"{chi.mention} and a vegetarian")
        assert "Margherita pizza £20 (vegetarian)" in with_guest.text
        await world.restart()
        assert "Run the command again" in (await ana.press(with_guest, "See all")).text


async def test_a_note_shows_beside_a_menu_whichever_items_it_names(tmp_path):
    async with otter_serving(tmp_path, "Cheese pizza £9\nHam pizza £11\nChicken pad thai £12\nGyoza £7") as (
        world,
        ana,
    ):
        await ana.do("rate", restaurant="Otter", stars=4, note="The pizza was great. pad thai 10/10, gyoza 👎")
        best, skip = (
            (await world.member("Ben").do("menu", restaurant="Otter")).text.split("**Best here**")[1].split("**Skip**")
        )
        assert "Pizza · liked in 1 of 1 note" in best and "Chicken pad thai · £12 · 1 of 1" in best
        assert skip.startswith("\nGyoza")


async def test_a_dish_is_the_same_in_a_note_as_on_a_menu(tmp_path):
    async with otter_serving(tmp_path, "Tofu burger £9\nPaneer curry £9", needs=["vegetarian"]) as (_, ana):
        await ana.do("rate", restaurant="Heron", stars=5, note="Great tofu burger and lovely paneer curry")
        for name in ("Otter", "Heron"):
            text = (await ana.do("menu", restaurant=name)).text.lower()
            assert "tofu burger" in text and "paneer curry" in text and "(ask" not in text


@pytest.mark.parametrize(("mark", "remark"), [("", " (ask if the meat is halal)"), (" (halal)", "")])
async def test_meat_is_halal_only_where_the_menu_says_so(tmp_path, mark, remark):
    text = await menu_for(tmp_path, f"Roast chicken{mark} £12", needs=["halal"])
    assert f"**For you**: Roast chicken £12{remark}\n" in text
    assert ("⚠ Ask if the meat is halal" in text) == bool(remark)
