"""One sentence after /dinner, through the real bot: what it does to the picks, and what the card says back."""

import shutil
from datetime import datetime

import pytest

from core.places.diets import Need, Support
from core.places.place import Kind
from tests.harness import controls, picks_on, running, text_of
from tests.towns import at, install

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


def echo(card):
    return card.text.splitlines()[1]


def posted(world):
    return world.posted(" for Ana")[-1]


async def refine(host, card, text):
    return await host.submit(await host.press(await host.press(card, "More…"), "Refine"), text=text)


async def test_the_sentence_is_echoed_and_its_unread_words_are_named(town):
    async with running(town) as world:
        ana, ben, chi = await moved_in(world)
        text = f"{ben.mention} {chi.mention} fri 7, under 25 a head, near Baan Suan, not pizza, with a trampoline"
        card = await ana.do("dinner", who=text)
        assert "Dinner for Ana, Ben and Chi" in card.text
        assert echo(card) == "Fri 9 Jan, 19:00 · up to €25 · near Baan Suan · no pizza"
        assert "Not understood: “trampoline”" in card.text
        assert card.picks[0] == "Baan Suan"
        assert not {*PIZZERIAS, "Kaito"} & set(card.picks)
        assert "2 places called Twin Olives, I took the one at 1 Dock" in (await ask(world, "near Twin Olives")).text
        assert echo(await ask(world, "10 min walk from Baan Suan")).endswith("within 10 min walk of Baan Suan")
        assert "Suggested by" in (await ask(world, "take away from Baan Suan")).text
        assert "can't find “Atlantis”" in (await ask(world, "in Atlantis")).text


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
        await ben.do("place save", restaurant="Kaito", **{"as": "favourite"})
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
            assert "looked further" in card.text
            assert not names & set(card.picks)
            card = await ana.do("dinner", who=f"me {text}")
            for _ in range(2):
                await ana.press(await ana.press(card, "More…"), "More picks")
                assert not names & set(picks_on(posted(world)))
        assert echo(await ask(world, cuisine="not pizza")).endswith("no pizza")


async def test_who_is_out_and_how_many_guests_come(town):
    async with running(town) as world:
        ana, ben, chi = await moved_in(world)
        titles = {
            f"{chi.mention} can't make it": "Ana and Ben",
            f"-{chi.mention}": "Ana and Ben",
            "I'm not coming": "Ben",
            "+2": "Ana, Ben and 2 guests",
            "table for six": "Ana, Ben and 4 guests",
        }
        for text, title in titles.items():
            assert f"Dinner for {title}\n" in (await ana.do("dinner", who=f"{ben.mention} {text}")).text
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
        assert echo(await ask(world, within="500")).endswith("within 0.5 km")
        assert echo(await ask(world, "5 min walk")).endswith("within 5 min walk")


async def test_a_named_restaurant_is_a_suggestion(town):
    async with running(town) as world:
        ana, ben, _ = await moved_in(world)
        card = await ana.do("dinner", who=f"{ben.mention} let's go to Twin Olives")
        assert card.picks[-1] == "Twin Olives"
        assert "Suggested by Ana" in card.text
        assert "1 Dock Road" in card.text
        await refine(ana, card, "not Twin Olives")
        assert "Twin Olives" not in picks_on(posted(world))


async def test_an_ambiguity_waits_for_the_hosts_answer_even_across_a_restart(town):
    async with running(town) as world:
        ana, ben, _ = await moved_in(world)
        card = await ana.do("dinner", who=f"{ben.mention} +1 Saturday 11 February, not pizza", price=2)
        assert not card.picks
        assert not any(message.mentions for message in world.channel.history())
        await world.restart()
        assert "Only the person" in (await ben.press(card, "Saturday 14")).text
        await ana.press(card, "Saturday 14")
        assert "Ben and 1 guest\nSat 14 Feb, 19:00 · up to $$ · no pizza" in text_of(posted(world)).replace("\\", "")
        assert len(picks_on(posted(world))) == 3
        assert [user.id for message in world.channel.history() for user in message.mentions] == [ben.id]


async def test_the_host_refines_the_request_in_words(town):
    async with running(town) as world:
        ana, ben, _ = await moved_in(world)
        card = await ana.do("dinner", who=f"{ben.mention} fri 7, pizza or thai, halal")
        assert not controls((await ben.press(card, "More…")).message, "Refine")
        await refine(ana, card, "8pm, not pizza, with @Chi")
        assert "Ben and Chi\nFri 9 Jan, 20:00 · Thai · halal · no pizza" in text_of(posted(world))
        assert not PIZZERIAS & set(picks_on(posted(world)))
        question = await refine(ana, card, "any food, around 20")
        await ana.press(question, "20 a head")
        assert "20:00 · up to €20 · halal · no pizza\n" in text_of(posted(world))
        await refine(ana, card, "start over")
        assert "Fri 9 Jan, 20:00\n" in text_of(posted(world))


async def test_the_typed_words_are_exported_and_forgotten_with_their_host(town):
    async with running(town) as world:
        ana, ben, _ = await moved_in(world)
        card = await ana.do("dinner", who=f"{ben.mention} fri 7 xylophone")

        async def exported(person):
            return (await (await person.do("me export")).message.attachments[0].read()).decode()

        assert "fri 7 xylophone" in await exported(ana)
        assert "xylophone" not in await exported(ben)
        assert str(ben.id) not in repr((await world.saved(card)).request)
        await ana.press(await ana.do("me forget"), "Forget me")
        assert "xylophone" not in repr(await world.saved(card))
