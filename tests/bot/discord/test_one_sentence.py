"""One sentence after /dinner, through the real bot: what it does to the picks, and what the card says back."""

import shutil
from datetime import datetime

import pytest

from core.places.diets import Need, Support
from core.places.place import Kind
from tests.bot.discord.panels import heading_of, people_on
from tests.evenings import cards
from tests.harness import controls, filled_in, picks_on, running, text_of
from tests.towns import at, in_town, install

PLACES = [
    at(0, "Saffron Court", "Indian", price=2, attributes={"OutdoorSeating": True}),
    at(1, "Forno Rosso", "Pizza", price=1, attributes={"OutdoorSeating": False}),
    at(2, "Pizza Pronto", "Italian", price=1),
    at(3, "Kaito", "Sushi Bars", price=4, supports={Need.GLUTEN_FREE: Support.NO}),
    at(4, "Baan Suan", "Thai", price=2, supports={Need.HALAL: Support.YES, Need.GLUTEN_FREE: Support.YES}),
    at(5, "Patty Palace", "Burgers", price=2, supports={Need.VEGAN: Support.NO}),
    at(6, "Sprout Stack", "Burgers", price=2, supports={Need.VEGAN: Support.YES}),
    at(7, "Wrap Dash", "Mexican", price=1, kind=Kind.FAST_FOOD),
    at(8, "Wok Window", "Chinese", price=1, takeaway_only=True),
    at(9, "Twin Olives", "Greek", price=3, address="1 Dock Road"),
    at(10, "Twin Olives", "Greek", price=3, address="20 Hill Road"),
]
PIZZERIAS = {"Forno Rosso", "Pizza Pronto"}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    install(folder := tmp_path_factory.mktemp("town"), "town", PLACES)
    return folder


@pytest.fixture
def town(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "data")


async def moved_in(world):
    await world.admin.do("admin setup", area="town", centre="50,10", timezone="Europe/Berlin")
    return [world.member(name) for name in ("Ana", "Ben", "Chi")]


async def ask(world, text="", **options):
    """A new host each time, since one member may give only so many commands a minute."""
    return await world.member("Host").do("dinner", who=f"me {text}", **options)


def posted(world):
    return cards(world)[-1]


async def test_the_sentence_is_echoed_and_its_unread_words_are_named(town):
    async with running(town) as world:
        ana, ben, chi = await moved_in(world)
        text = f"{ben.mention} {chi.mention} fri 7, under 25 a head, near Baan Suan, not pizza, with a trampoline"
        preview = await ana.do("dinner", who=text)
        assert "Not understood: “trampoline”" in preview.text
        card = await ana.press(preview, "Post it")
        assert "trampoline" not in card.text
        assert people_on(card) == "In: Ana · Waiting for Ben and Chi"
        assert heading_of(card) == "Fri 9 Jan, 19:00 · up to €25 · near Baan Suan · no pizza"
        assert card.picks[0] == "Baan Suan"
        assert not {*PIZZERIAS, "Kaito"} & set(card.picks)
        assert "2 places called Twin Olives, I took the one at 1 Dock" in (await ask(world, "near Twin Olives")).text
        assert heading_of(await ask(world, "10 min walk from Baan Suan")).endswith("within 10 min walk of Baan Suan")
        assert "## Baan Suan" in (await ask(world, "take away from Baan Suan")).text
        assert "can't find “Atlantis”" in (await ask(world, "in Atlantis")).text


async def test_a_dish_that_no_place_is_listed_under_is_found_by_names_and_cuisines(tmp_path):
    places = [at(1, "Five Dumplings", "Chinese"), at(2, "La Paz", "Mexican"), at(3, "Mel's", "Diners")]
    async with in_town(tmp_path, places) as world:
        assert (await ask(world, "dumplings")).picks[0] == "Five Dumplings"
        assert (await ask(world, "tacos")).picks[0] == "La Paz"
        assert (await ask(world, "comfort food")).picks[0] == "Mel's"


async def test_food_needs_money_and_occasion_choose_the_places(town):
    async with running(town) as world:
        await moved_in(world)
        first = {
            "vegan burger": "Sprout Stack",
            "quick": "Wrap Dash",
            "halal": "Baan Suan",
            "takeaway": "Wok Window",
            "outside": "Saffron Court",
            "Mum's coming, she's gluten-free": "Baan Suan",
        }
        for text, name in first.items():
            assert (await ask(world, text)).picks[0] == name, text
        for card in (await ask(world, "sushi or thai"), await ask(world, craving="sushi or thai")):
            assert set(card.picks[:2]) == {"Kaito", "Baan Suan"}
        assert set((await ask(world, "sushi or a burrito")).picks[:2]) == {"Kaito", "Wrap Dash"}
        assert set((await ask(world, "cheap")).picks) == {*PIZZERIAS, "Wrap Dash"}
        assert set((await ask(world, "under 10 a head")).picks[:2]) == PIZZERIAS
        assert set((await ask(world, "somewhere fancy")).picks[:2]) == {"Kaito", "Twin Olives"}
        card = await ask(world, "dog friendly, one of our favourites")
        assert len(card.picks) == 3
        assert "I couldn't confirm: dogs allowed, a favourite" in card.text


async def test_somewhere_new_and_one_of_our_favourites(town):
    async with running(town) as world:
        ana, ben, _ = await moved_in(world)
        await ben.save("Kaito")
        await ana.do("rate", restaurant="Saffron Court", stars=5)
        assert (await ana.dinner()).picks[0] == "Saffron Court"
        assert (await ana.do("dinner", who="me, one of our favourites")).picks[0] == "Kaito"
        assert not {"Kaito", "Saffron Court"} & set((await ana.do("dinner", who="me, somewhere new")).picks)


async def test_looking_further_never_brings_back_what_was_ruled_out(town):
    async with running(town) as world:
        ana, *_ = await moved_in(world)
        ruled_out = {
            "not pizza": PIZZERIAS,
            "anything but sushi": {"Kaito"},
            "not Twin Olives, no fast food": {"Twin Olives", "Wrap Dash"},
            "vegan, gluten-free": {"Patty Palace", "Kaito"},
        }
        for text, names in ruled_out.items():
            card = await ana.do("dinner", who=f"me, indian within 50 m, {text}")
            assert len(card.picks) == 3
            assert not names & set(card.picks)
            card = await ana.do("dinner", who=f"me {text}")
            for _ in range(2):
                await ana.press(await ana.press(card, "More…"), "More picks")
                assert not names & set(picks_on(posted(world)))
        assert heading_of(await ask(world, cuisine="not pizza")).endswith("no pizza")


async def test_who_is_out_and_how_many_guests_come(town):
    async with running(town) as world:
        ana, ben, chi = await moved_in(world)
        people = {
            f"{chi.mention} can't make it": "In: Ana · Waiting for Ben",
            f"-{chi.mention}": "In: Ana · Waiting for Ben",
            "I'm not coming": "Waiting for Ben",
            "+2": "In: Ana and 2 guests · Waiting for Ben",
            "table for six": "In: Ana and 4 guests · Waiting for Ben",
        }
        for text, said in people.items():
            assert people_on(await ana.do("dinner", who=f"{ben.mention} {text}")) == said
        assert "up to 25" in (await ask(world, "table for 40")).text
        assert "up to 500" in (await ask(world, "thai " * 101)).text


async def test_times_and_distances_in_the_sentence_and_in_the_options(town):
    times = {
        "tomorrow lunch 10:30": (8, 10, 30),
        "half 7": (7, 19, 30),
        "7-8pm": (7, 19),
        "fri after work": (9, 17, 30),
        "day after tomorrow": (9, 19),
        "tomorow 7 in the evening": (8, 19),
        "16.1.": (16, 19),
        "tomorrow @9pm": (8, 21),
        "<t:1768500000:F>": (15, 19),
    }
    async with running(town) as world:
        await moved_in(world)
        for text, moment in times.items():
            for card in (await ask(world, text), await ask(world, when=text)):
                assert (await world.saved(card)).request.at == datetime(2026, 1, *moment), text
        for text, first in {"this weekend": 10, "fri or sat": 9}.items():
            dinner = await world.saved(await ask(world, when=text))
            assert [one.day for one in dinner.alternatives] == [first, first + 1]
        assert heading_of(await ask(world, within="500")).endswith("within 0.5 km")
        assert heading_of(await ask(world, "5 min walk")).endswith("within 5 min walk")


async def test_a_restaurant_that_is_named_with_a_doubt_is_a_suggestion(town):
    async with running(town) as world:
        ana, ben, _ = await moved_in(world)
        card = await ana.press(await ana.do("dinner", who=f"{ben.mention} maybe Twin Olives"), "Post it")
        assert card.picks[3:] == ["Twin Olives"]
        assert (await world.saved(card)).picks[-1].place.address == "1 Dock Road"
        await ana.fill(card, "Edit", wanted="", unwanted="Twin Olives")
        assert "Twin Olives" not in picks_on(posted(world))


async def test_nobody_is_pinged_until_the_host_has_seen_what_was_guessed(town):
    async with running(town) as world:
        ana, ben, _ = await moved_in(world)
        preview = await ana.do("dinner", who=f"{ben.mention} +1 Saturday 11 February, not pizza", price=2)
        assert preview.private and "is a Wednesday" in preview.text
        assert not world.posted("Ana") and not any(message.mentions for message in world.channel.history())
        await ana.fill(preview, "Edit", when="Saturday 14 February")
        assert "Sat 14 Feb, 19:00\ncheap to moderate · no pizza\nIn: Ana and 1 guest" in text_of(posted(world))
        assert len(picks_on(posted(world))) == 3
        assert [user.id for message in world.channel.history() for user in message.mentions] == [ben.id]


async def test_a_preview_is_posted_once_and_its_unread_words_are_kept_nowhere(town):
    async with running(town) as world:
        ana, ben, _ = await moved_in(world)
        preview = await ana.do("dinner", who=f"{ben.mention} fri 7 xylophone")
        form = await ana.press(preview, "Edit")
        await ana.press(preview, "Post it")
        assert "done already" in (await ana.submit(form, **filled_in(form))).text
        assert len(cards(world)) == 1
        assert not any(b"xylophone" in file.read_bytes() for file in town.glob("state.sqlite*"))


async def test_the_host_picks_the_diners_in_the_preview(town):
    async with running(town) as world:
        ana, ben, chi = await moved_in(world)
        preview = await ana.fill(await ana.do("dinner", who="pick, table for six"), "Edit", wanted="thai")
        assert preview.private
        card = await ana.choose(preview, ana, ben, chi)
        assert "Wed 7 Jan, 19:00\nThai\nIn: Ana and 3 guests · Waiting for Ben and Chi" in card.text


async def test_the_host_changes_the_request_in_a_form(town):
    async with running(town) as world:
        ana, ben, _ = await moved_in(world)
        card = await ana.do("dinner", who=f"{ben.mention} fri 7, pizza or thai, halal, no sushi, under 20")
        assert not controls((await ben.press(card, "More…")).message, "Edit")
        assert filled_in(await ana.press(card, "Edit")) == {
            "when": "Fri 9 Jan, 19:00",
            "wanted": "pizza or Thai, halal",
            "unwanted": "sushi",
            "budget": "up to €20",
        }
        for fields, heading in (
            ({"unwanted": ""}, "Fri 9 Jan, 19:00 · up to €20 · pizza or Thai · halal"),
            ({"budget": "40"}, "Fri 9 Jan, 19:00 · up to €40 · pizza or Thai · halal"),
            ({"when": "saturday instead of friday"}, "Sat 10 Jan, 19:00 · up to €40 · pizza or Thai · halal"),
            ({"when": "8pm", "wanted": "thai, vegan", "budget": ""}, "Sat 10 Jan, 20:00 · Thai · vegan"),
            ({"wanted": "", "where": "2 km from Kaito"}, "Sat 10 Jan, 20:00 · within 2 km of Kaito"),
            ({"where": "", "unwanted": "pizza, pork"}, "Sat 10 Jan, 20:00 · no pizza or pork"),
        ):
            await ana.fill(card, "Edit", **fields)
            assert heading_of(posted(world)) == heading
        assert not PIZZERIAS & set(picks_on(posted(world)))


async def test_what_the_form_cannot_read_changes_nothing_and_need_not_be_typed_again(town):
    async with running(town) as world:
        ana, ben, _ = await moved_in(world)
        card = await ana.do("dinner", who=f"{ben.mention} fri 7, no sushi, under 20")
        before = heading_of(card)
        for field, text in {
            "wanted": "sushi is fine now",
            "budget": "up the budget to 40",
            "when": "fri or sat",
            "where": "not near Kaito",
            "unwanted": "the usual suspects",
        }.items():
            refusal = await ana.fill(card, "Edit", **{field: text})
            assert refusal.private and "⚠" in refusal.text and not controls(refusal.message, "Apply")
            assert filled_in(await ana.press(refusal, "Edit"))[field] == text
            assert heading_of(posted(world)) == before
        guess = await ana.fill(refusal, "Edit", unwanted="mexcian")
        assert heading_of(posted(world)) == before
        await ana.press(guess, "Apply")
        assert heading_of(posted(world)) == "Fri 9 Jan, 19:00 · up to €20 · no Mexican"


async def test_a_food_that_is_refused_in_unknown_words_is_never_posted(town):
    async with running(town) as world:
        await moved_in(world)
        for text in (
            *("stay away from sushi", "pizza is a hard no", "steer clear of thai", "burgers can do one", "🚫 sushi"),
            *("Freitag um 19 Uhr, keine Pizza", "sabato niente sushi", "no pizza, sushi, burgers", "thai > indian"),
        ):
            assert (await ask(world, text)).private, text
        assert not world.posted("for Host")


async def test_money_is_read_or_shown_first_and_an_ordinary_word_is_no_typo(town):
    async with running(town) as world:
        await moved_in(world)
        for text in ("I only have 20 to spend", "can't afford more than 20", "€60 in total for three of us"):
            assert heading_of(await ask(world, text)) == "Wed 7 Jan, 19:00 · up to €20", text
        for text in ("€60 for the three of us", "80 euros between the four of us"):
            preview = await ask(world, text)
            assert preview.private and "up to €20" in preview.text, text
        for word in ("spend", "cheat", "tapes", "quite sleepy", "pasty white"):
            reply = await ask(world, word)
            assert reply.private and "I read" not in reply.text and "$" not in reply.text, word


async def test_times_in_words_and_a_change_by_so_much(town):
    async with running(town) as world:
        ana, *_ = await moved_in(world)
        for text, heading in {
            "seven thirty tomorrow": "Thu 8 Jan, 19:30",
            "friday six forty-five": "Fri 9 Jan, 18:45",
            "second friday in april": "Fri 10 Apr, 19:00",
            "last sat of february at 8": "Sat 28 Feb, 20:00",
            "drinks at 6 then dinner at 8": "Wed 7 Jan, 20:00",
        }.items():
            assert heading_of(await ask(world, text)) == heading
        card = await ana.dinner(when="fri 7")
        for text, time in {"an hour later": "20:00", "30 min earlier": "19:30"}.items():
            await ana.fill(card, "Change time", text=text)
            assert heading_of(posted(world)) == f"Fri 9 Jan, {time}"


@pytest.mark.parametrize("text", ["nut allergy", "allergic to nuts", "no nuts", "nut free", "no dairy, nuts or eggs"])
async def test_nuts_include_peanuts(town, text):
    async with running(town) as world:
        ana, ben, _ = await moved_in(world)
        menu = "Mains:\nChicken satay with peanut sauce 12\nGrilled chicken - rice, lime 15\nSteamed fish - rice 16"
        await ana.press(await ana.give_menu("Baan Suan", text=menu), "Save")
        assert "satay" in (await ana.dinner(ben, cuisine="thai")).text
        card = await ana.do("dinner", who=f"{ben.mention} thai, {text}")
        assert "peanuts" in heading_of(card)
        assert "Grilled chicken" in card.text and "satay" not in card.text
