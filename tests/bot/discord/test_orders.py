"""From "takeaway at mine" to one list of dishes."""

import pytest

from tests.bot.discord.panels import options_of
from tests.bot.discord.takeaways import MENU, friends_in, latest, meal, order
from tests.evenings import decisions, direct_messages, pinged
from tests.harness import filled_in, text_of


async def test_a_night_in_has_a_time_to_order_by_and_no_table_directions_or_address(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, chi, _):
        await ben.state_taste(needs=["step-free"])
        preview = await ana.do("dinner", who=f"{ben.mention} {chi.mention} takeaway at 12 Elm Street, 9pm")
        assert preview.private and "no address" in preview.text
        card = await ana.press(preview, "Post it")
        assert card.picks[2] == "Cedar" and card.text.count("Not what you asked for") == 1
        for person in (ana, ben, chi):
            await person.press(card, "Vote", card.picks.index("Saffron"))
        text = text_of(decision := latest(decisions(world)))
        assert "Order by" in text and "To order: 0131 555 0100" in text
        assert not any(words in text for words in ("Table", "Directions", "High Street"))
        assert not direct_messages(ben)
        await order(ana, decision, "chana masala")
        await world.wait(hours=4)
        assert pinged(*world.posted("what will you have")) == {ben.id, chi.id}
    assert not any(b"Elm" in path.read_bytes() for path in tmp_path.glob("state.sqlite*"))


async def test_the_list_is_one_message_by_dish_and_by_person_until_the_host_closes_it(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, chi, dev):
        decision = await meal(world, ana, ben, chi)
        await ana.choose(await ana.press(decision, "My order"), "Lamb rogan josh · £18.00", "Garlic naan · £3.50")
        await order(ben, decision, "2 garlic naan\nchana masala (extra hot)", shared="onion bhaji 4.00")
        [posted] = world.posted("Order from")
        assert posted.content.splitlines()[1:] == [
            *("1 × Chana masala (extra hot)", "3 × Garlic naan", "1 × Lamb rogan josh", "1 × onion bhaji")
        ]
        assert "**Ana:** Lamb rogan josh, Garlic naan · £21.50" in text_of(posted)
        assert "**In all:** £44.50\nYet to order: Chi" in text_of(posted)

        await order(dev, posted, "plain rice")
        await ben.press(decision, "Can't come")
        assert "**In all:** £24.50" in text_of(*world.posted("Order from"))
        assert "host" in (await chi.press(posted, "Close orders")).text
        panel = await chi.press(decision, "My order")
        await ana.press(posted, "Close orders")
        assert "has gone in" in (await dev.press(decision, "Can't come")).text
        refused = await chi.fill(panel, "Type it", dishes="korma")
        assert "closed" in refused.text and filled_in(await chi.press(refused, "Back")) == {"dishes": "korma"}


async def test_what_suits_comes_first_and_only_the_diner_is_warned(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, chi, _):
        await ben.state_taste(needs=["vegan"])
        decision = await meal(world, ana, ben)
        assert options_of(await ben.press(decision, "My order"))[:2] == ["Chana masala · £12.00", "Plain rice · £3.00"]
        for typed in (
            "chicken korma",
            "beef pie",
            "plain rice (with egg)",
            "plain rice add chicken",
            "rice (substitute lamb)",
        ):
            assert "⚠ not for you" in (await order(ben, decision, typed)).text
        await chi.state_taste(needs=["halal"], avoids=["NUTS"])
        for typed in ("large chicken korma", "korma"):
            assert "not for you: nuts" in (await order(chi, decision, typed)).text
        for typed in ("chana masala (mild)", "chana masala (extra hot)", "chana masala no onions"):
            assert "⚠ ask" not in (await order(ben, decision, typed)).text.lower()
        for typed in ("chana masala (add zorbo)", "plain rice (with wontons)"):
            assert "⚠" in (await order(ben, decision, typed)).text
        assert "ask if the meat is halal" in (await order(chi, decision, "lamb rogan josh")).text
        assert "not for you" not in (await order(ben, decision, "chana masala (no yoghurt)")).text
        assert "not for you" not in (await order(ana, decision, "chicken korma")).text
        assert not world.posted("⚠")


async def test_a_diet_that_is_not_confirmed_is_warned_of_once(tmp_path):
    async with friends_in(tmp_path, menu="") as (world, ana, ben, *_):
        await ben.state_taste(share=True, needs=["gluten-free"])
        decision = await meal(world, ana, ben, said="let's go to Saffron")
        for text in (text_of(latest(decisions(world))), (await ben.press(decision, "For me")).text):
            assert text.count("gluten-free") == 1 and "Not confirmed: gluten-free" in text


async def test_an_allergy_in_the_request_counts_in_everyones_order(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, *_):
        decision = await meal(world, ana, ben, said="takeaway from Saffron 8pm, nut allergy")
        assert "not for you" in (await order(ben, decision, "chicken korma")).text


async def test_any_dish_of_a_hundred_is_in_view_and_a_longer_menu_has_pages(tmp_path):
    menu = "Mains:\n" + "".join(f"Bean stew number {number} 12.50\n" for number in range(100, 250))
    async with friends_in(tmp_path, menu) as (world, ana, *_):
        panel = await ana.press(await meal(world, ana), "My order")
        assert "Bean stew number 199 · £12.50" in options_of(panel)
        panel = await ana.choose(panel, options_of(panel)[-1])
        assert "1 × Bean stew number 249" in (await ana.choose(panel, "Bean stew number 249 · £12.50")).text


async def test_a_list_that_outgrows_its_message_comes_whole_in_a_file_and_stays_text(tmp_path):
    async with friends_in(tmp_path, menu="") as (world, ana, ben, *_):
        decision = await meal(world, ana, ben)
        for person in (ana, ben):
            dishes = (f"{person.id} {letter * 70} @everyone https://evil.example" for letter in "abcdefghijklmnopqrst")
            await order(person, decision, "\n".join(dishes))
        [posted] = world.posted("Order from")
        assert len((await posted.attachments[0].read()).splitlines()) == 40
        assert "@everyone" not in text_of(posted) and "https://evil" not in text_of(posted)
        assert "up to 20" in (await order(ana, decision, "21 naan")).text


async def test_orders_go_with_their_place(tmp_path):
    async with friends_in(tmp_path) as (world, ana, *_):
        await order(ana, decision := await meal(world, ana), "chana masala")
        await ana.fill(await ana.press(decision, "It's full"), "Name another place", text="Birch")
        assert world.posted("Order from")[0].content == "**Order from Birch**"


@pytest.mark.parametrize("menu", [MENU, ""])
async def test_orders_teach_the_menu_and_the_last_is_two_presses_away(tmp_path, menu):
    async with friends_in(tmp_path, menu) as (world, ana, ben, chi, _):
        assert "ordered" not in (await chi.do("menu", restaurant="Saffron")).text
        decision = await meal(world, ana, ben)
        await order(ana, decision, "Lamb rogan josh, Garlic naan")
        await order(ben, decision, "Chicken korma")
        for _ in range(2):
            await world.wait(days=1)
            decision = await meal(world, ana, ben)
            panel = await ana.press(await ana.press(decision, "My order"), "Same as last time")
            assert "1 × Lamb rogan josh" in panel.text
        await world.wait(days=1)
        first = min(world.posted("How was"), key=lambda message: message.id)
        await ana.press(await ana.press(first, "5★"), "👍 Lamb")
        await ben.press(await ben.press(first, "3★"), "👎")
        text = (await chi.do("menu", restaurant="Saffron")).text.lower().replace(" · £18", "").replace(" · £16", "")
        assert "lamb rogan josh · 1 of 1 · ordered 3 times" in text
        assert "**skip**\nchicken korma" in text
        assert "**good together**\nlamb rogan josh + garlic naan" in text

        await ben.state_taste(needs=["vegetarian"])
        assert "lamb" not in (await ben.do("menu", restaurant="Saffron")).text.lower()
        await ana.forget()
        assert "ordered 3" not in (await chi.do("menu", restaurant="Saffron")).text


async def test_two_dishes_of_one_name_stay_apart(tmp_path):
    menu = "Chicken dishes:\nMadras 12\nKorma 12\nVegan dishes:\nMadras (vegan) 12\nDal (vegan) 9\n"
    async with friends_in(tmp_path, menu) as (world, ana, ben, *_):
        decision = await meal(world, ana, ben)
        for person, section in ((ana, "Chicken"), (ben, "Vegan")):
            panel = await person.press(decision, "My order")
            await person.choose(panel, *(one for one in options_of(panel) if one.startswith(f"Madras ({section}")))
        listed = world.posted("Order from")[0].content.splitlines()[1:]
        assert listed == ["1 × Madras (Chicken dishes)", "1 × Madras (Vegan dishes, vegan)"]
