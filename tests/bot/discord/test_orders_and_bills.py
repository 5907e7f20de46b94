"""From "takeaway at mine" to settled up."""

import asyncio
import json
import random
from collections import Counter
from contextlib import asynccontextmanager

import pytest

from bot.services.operations.backups import back_up, restore
from storage.state import ledger
from tests.bot.discord.panels import options_of
from tests.evenings import all_in, decisions, direct_messages, exported, pinged
from tests.harness import controls, filled_in, running, text_of
from tests.towns import install, place

MENU = """Mains:
Lamb rogan josh 18
Chicken korma 16 (contains nuts)
Chana masala (vegan) 12
Sides:
Garlic naan 3.50
Plain rice (vegan) 3
"""
TAKEAWAY = {"RestaurantsTakeOut": True}
IN_SCOTLAND = {"lat": 55.95, "lon": -3.19}
TOWN = [
    place("Saffron", "Indian", address="1 High Street", phone="0131 555 0100", attributes=TAKEAWAY, **IN_SCOTLAND),
    place("Birch", "Thai", attributes=TAKEAWAY, **IN_SCOTLAND),
    place("Cedar", "French", attributes={"RestaurantsTakeOut": False}, **IN_SCOTLAND),
]


@asynccontextmanager
async def friends_in(data_dir, menu=MENU, zone="Europe/London"):
    install(data_dir, "town", TOWN)
    async with running(data_dir) as world:
        await world.admin.do("admin setup", area="town", timezone=zone)
        people = [world.member(name) for name in ("Ana", "Ben", "Chi", "Dev")]
        if menu:
            await people[0].press(await people[0].give_menu("Saffron", file=("menu.txt", menu.encode())), "Save")
        yield world, *people


def latest(messages):
    return max(messages, key=lambda message: message.id)


async def meal(world, host, *others, said="takeaway from Saffron at mine, 8pm"):
    await host.do("dinner", who=f"me {' '.join(one.mention for one in others)} {said}")
    return await all_in(latest(decisions(world)), *others)


async def order(person, decision, dishes, **shared):
    panel = await person.press(decision, "My order")
    return await person.fill(
        panel, "Type it" if controls(panel.message, "Type it") else "Change it", dishes=dishes, **shared
    )


async def owed(person):
    lines = (await person.in_plans("Who owes what")).text.replace("*", "").splitlines()
    return {line for line in lines if " owe" in line and not line.startswith("#")}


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


async def test_a_split_by_order_is_refused_if_they_ate_somewhere_else(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, *_):
        decision = await meal(world, ana, ben)
        for person in (ana, ben):
            await order(person, decision, "chana masala")
        await world.wait(days=1)
        await ana.fill(*world.posted("How was"), "Somewhere else", text="Birch")
        assert "another place" in (await ana.fill(decision, "I paid", total="30", split=["by order"])).text


async def test_a_bill_keeps_its_orders_and_is_mentioned_if_the_meal_is_called_off(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, *_):
        await order(ben, decision := await meal(world, ana, ben), "chana masala")
        await ana.fill(decision, "I paid", total="30")
        assert "paid for" in (await ben.press(decision, "Can't come")).text
        asked = await ana.press(decision, "Call off")
        assert "bill stands" in asked.text
        await ana.press(asked, "Yes")
        assert world.posted("bill stands")


async def test_the_bill_follows_who_really_came_to_a_table_for_five(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, chi, dev):
        decision = await meal(world, ana, ben, said="at Saffron, table for 5")
        await chi.press(decision, "I'm in")
        assert "**Table for 5**, including 2 guests" in text_of(latest(decisions(world)))
        await world.wait(days=1)
        await ana.press(decision, "One guest fewer")
        await ben.fill(decision, "I paid", total="80", others=[dev.actor])
        assert await owed(ben) == {f"{name} owes you £20.00" for name in ("Ana", "Chi", "Dev")}


async def test_nobody_takes_the_seat_of_a_real_guest_or_is_billed_from_the_waiting_list(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, chi, dev):
        decision = await meal(world, ana, ben, said="at Saffron, table for 3")
        for label in ("One guest fewer", "Bring a guest"):
            await ana.press(decision, label)
        await chi.press(decision, "I'm in")
        assert "**Table for 4**, including 1 guest" in text_of(latest(decisions(world)))

        full = await meal(world, ana, ben, said="@here at Birch sat 7pm, 2 seats")
        assert (
            "evenly first" in (await ana.fill(full, "I paid", total="90", split=["by order"], others=[dev.actor])).text
        )
        await ana.fill(full, "I paid", total="90", others=[dev.actor])
        assert "1 × soup" in (await order(dev, full, "soup")).text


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


async def test_an_even_split_takes_one_number_counts_guests_and_is_posted_once(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, chi, dev):
        decision = await meal(world, ana, ben, chi, said="at Saffron")
        await chi.press(decision, "Bring a guest")
        form = await ben.press(decision, "I paid")
        await ben.submit(form, total="£30.01")
        assert "a bill already" in (await ana.press(decision, "I paid")).text
        assert await owed(ben) == {"Chi owes you £15.01", "Ana owes you £7.50"}
        assert "for the diners" in (await dev.press(await meal(world, ana, said="at Birch"), "I paid")).text

        [shares] = world.posted("Ben paid")
        await ben.fill(shares, "Change", total="40", among=[str(ana.id), str(ben.id)])
        assert len(world.posted("Ben paid £40.00")) == len(world.posted(" paid ")) == 1
        assert await owed(ana) == {"You owe Ben £20.00"} and not await owed(chi)
        await ana.press(shares, "Withdraw")
        assert await owed(ana)
        await ben.press(shares, "Withdraw")
        assert not await owed(ana) and world.posted("withdrawn")


async def test_a_split_by_order_shares_the_extras_in_proportion(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, chi, _):
        decision = await meal(world, ana, ben, chi)
        await order(ana, decision, "lamb rogan josh", shared="2 plain rice")
        await order(ben, decision, "chana masala, lassi")
        asked = await ana.fill(decision, "I paid", total="60.50", split=["by order"])
        assert "What did “lassi” cost?" in asked.text
        await order(ben, decision, "chana masala, lassi 3.00")
        assert "What did Chi have?" in (await ana.fill(decision, "I paid", total="60.50", split=["by order"])).text
        await order(chi, decision, "chicken korma")
        assert "orders come to more" in (await ana.fill(decision, "I paid", total="30", split=["by order"])).text
        await ana.fill(asked, "Back to the form", split=["by order"])
        assert await owed(ana) == {"Ben owes you £18.70", "Chi owes you £19.80"}
        assert "closed" in (await ben.press(decision, "My order")).text
        assert "paid for" in (await ben.press(decision, "Can't come")).text


async def test_a_doubtful_total_gets_a_question_and_nothing_is_lost(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, *_):
        decision = await meal(world, ana, ben)
        for total in ("1,234", "-20", "0", "twenty", "8450"):
            asked = await ana.fill(decision, "I paid", total=total)
            assert "?" in asked.text and filled_in(await ana.press(asked, "Back")) == {"total": total}
            assert not await owed(ben)
        await ana.fill(asked, "Back")
        assert await owed(ben) == {"You owe Ana £4,225.00"}
        assert "Nobody else" in (await ana.fill(await meal(world, ana, said="at Birch"), "I paid", total="20")).text


async def test_debts_are_netted_by_currency_marked_paid_once_and_undone_by_the_other(tmp_path):
    async with friends_in(tmp_path, zone="Asia/Tokyo") as (world, ana, ben, *_):
        for payer, total in ((ana, "3,001"), (ben, "1000"), (ben, "€10")):
            await payer.fill(await meal(world, ana, ben, said="at Birch"), "I paid", total=total)
        assert await owed(ben) == {"You owe Ana ¥1,000", "Ana owes you €5.00"}
        await ana.fill(await ana.in_plans("Who owes what"), "How to pay me", text="pay.example/ana `@everyone")
        one, another = await ben.in_plans("Who owes what"), await ben.in_plans("Who owes what")
        assert "`pay.example/ana '@everyone`" in one.text
        await ben.press(one, "Mark paid")
        assert "already" in (await ben.press(another, "Mark paid")).text
        assert await owed(ana) == {"You owe Ben €5.00"}
        await ana.press(await ana.in_plans("Who owes what"), "Undo")
        assert len(await owed(ana)) == 2 and not any(map(direct_messages, (ana, ben)))


async def test_forgetting_shows_what_is_open_and_changes_nobody_elses_figures(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, chi, _):
        decision = await meal(world, ana, ben, chi)
        await order(ben, decision, "chana masala")
        await ana.fill(decision, "I paid", total="30")
        await chi.press(decision, "Can't come")
        await world.wait(days=1)
        held = json.loads(await exported(ben))
        assert held["balances"][0]["owed_to_you"] == "-10.00"
        assert held["dinners"][0]["seat"]["order"][0]["name"] == "Chana masala"
        assert "You owe Ana **£10.00**" in (await ben.in_me("Forget me")).text
        for person in (ben, chi):
            await person.forget()
        await world.wait()
        assert (await ana.in_plans("Who owes what")).text.count("A former member owes you **£10.00**") == 2
        assert not world.posted("Ben") and not await ledger.entries_of(world.context.db, chi.id)


@pytest.mark.parametrize("seed", range(3))
async def test_whatever_happens_shares_add_up_to_the_bill_and_balances_to_nothing(tmp_path, seed):
    rng = random.Random(seed)
    async with friends_in(tmp_path) as (world, *people):
        db, meals, bills = world.context.db, [await meal(world, *people) for _ in range(2)], {}

        async def balances():
            members = [one for (one,) in await db.run("SELECT creditor FROM ledger UNION SELECT debtor FROM ledger")]
            return {one: await ledger.load_debts(db, world.guild.id, one) for one in members}

        async def pay(person, decision, dinner):
            amount, (sign, code) = rng.randint(1, 20000), rng.choice([("£", "GBP"), ("€", "EUR")])
            among = [str(one.id) for one in rng.sample(people, rng.randint(1, 4))]
            form = await person.press(decision, "I paid")
            if form.result.modal:
                offered = [one["value"] for one in form.result.modal["components"][2]["component"]["options"]]
                typed = {
                    "split": [rng.choice(["evenly", "by order"])],
                    "among": [one for one in among if one in offered],
                }
                if "The shares are" in (await person.submit(form, total=f"{sign}{amount / 100:.2f}", **typed)).text:
                    bills[dinner] = amount, code

        for _ in range(45):
            person, decision = rng.choice(people), rng.choice(meals)
            if not controls(decision := next(one for one in world.channel.history() if one.id == decision.id)):
                continue
            dinner, step = int(controls(decision)[0]["custom_id"].split(":")[1]), rng.random()
            if step < 0.3 and controls((await person.press(decision, "My order")).message):
                await order(
                    person, decision, f"dish {rng.randint(1, 3000) / 100:.2f}", shared=rng.choice(["", "plain rice"])
                )
            elif step < 0.6:
                await pay(person, decision, dinner)
            elif step < 0.8:
                panel, label = await person.in_plans("Who owes what"), rng.choice(["Mark paid", "Undo"])
                if controls(panel.message, label):
                    await person.press(panel, label)
            elif step < 0.93:
                await person.press(decision, rng.choice(["Can't come", "I'm in"]))
            else:
                before = await balances()
                await person.forget()
                for other, debts in (await balances()).items():
                    if other in before:
                        assert sorted(one.money for one in debts) == sorted(one.money for one in before[other])

            stored = await db.run(
                "SELECT dinner, sum(amount), currency FROM ledger WHERE dinner GROUP BY dinner, currency"
            )
            assert sorted(stored) == sorted((dinner, *total) for dinner, total in bills.items())
            net = Counter()
            for member, debts in (await balances()).items():
                for debt in debts:
                    net[frozenset([member, debt.other]), debt.money.currency] += debt.money.amount
            assert not any(net.values())
        assert bills


async def test_two_dishes_of_one_name_stay_apart(tmp_path):
    menu = "Chicken dishes:\nMadras 12\nKorma 12\nVegan dishes:\nMadras (vegan) 12\nDal (vegan) 9\n"
    async with friends_in(tmp_path, menu) as (world, ana, ben, *_):
        decision = await meal(world, ana, ben)
        for person, section in ((ana, "Chicken"), (ben, "Vegan")):
            panel = await person.press(decision, "My order")
            await person.choose(panel, *(one for one in options_of(panel) if one.startswith(f"Madras ({section}")))
        listed = world.posted("Order from")[0].content.splitlines()[1:]
        assert listed == ["1 × Madras (Chicken dishes)", "1 × Madras (Vegan dishes, vegan)"]


async def test_a_correction_keeps_its_currency_and_the_shares_of_those_who_left(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, chi, _):
        await chi.press(decision := await meal(world, ana, ben, chi), "Bring a guest")
        await ana.fill(decision, "I paid", total="€40")
        assert "withdraw it first" in (await ana.press(decision, "It's full")).text
        await chi.press(decision, "Can't come")
        await ana.fill(decision, "I paid", total="80")
        assert await owed(ana) == {"Ben owes you €20.00", f"{chi.mention} owes you €40.00"}


async def test_a_restore_takes_back_no_bill_or_payment(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, chi, _):
        decision = await meal(world, ana, ben, chi)
        await world.wait(days=1)
        backup = back_up(world.settings.folder, None)
        await ana.fill(decision, "I paid", total="30")
        await ben.press(await ben.in_plans("Who owes what"), "Mark paid")
        await ben.forget()
        await asyncio.to_thread(restore, world.settings.folder, backup)
        assert await owed(ana) == {"Chi owes you £10.00"}
        await ana.fill(decision, "I paid", total="60")
        assert "£60.00" in text_of(*world.posted(" paid "))
