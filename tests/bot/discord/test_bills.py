"""From "I paid" to settled up."""

import asyncio
import json
import random
from collections import Counter

import pytest

from bot.services.operations.backups import back_up, restore
from storage.state import ledger
from tests.bot.discord.takeaways import friends_in, latest, meal, order, owed
from tests.evenings import decisions, direct_messages, exported
from tests.harness import controls, filled_in, text_of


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


async def test_a_spare_seat_is_given_back_and_no_other(tmp_path):
    async with friends_in(tmp_path) as (world, ana, ben, chi, dev):
        decision = await meal(world, ana, ben, said="at Saffron, table for 3")
        for person, label, table in (
            (chi, "I'm in", "3**\n"),
            (chi, "Can't come", "3**, including 1 guest"),
            (chi, "I'm in", "3**\n"),
            (dev, "I'm in", "4**\n"),
            (chi, "Can't come", "3**\n"),
            (dev, "Can't come", "3**, including 1 guest"),
            (ben, "Can't come", "2**, including 1 guest"),
            (chi, "I'm in", "2**\n"),
            (dev, "I'm in", "3**\n"),
            (ana, "Can't come", "2**\n"),
            (chi, "Can't come", "1**\n"),
        ):
            await person.press(decision, label)
            assert f"**Table for {table}" in text_of(latest(decisions(world)))


async def test_the_shares_follow_a_round_that_does_not_divide_evenly(tmp_path):
    async with friends_in(tmp_path, menu="") as (world, ana, ben, *_):
        decision = await meal(world, ana, ben)
        await order(ana, decision, "3 bean chilli £10")
        asked = await order(ben, decision, "3 beers £10")
        assert "for one or for all" in asked.text
        panel = await ben.fill(asked, "Back", dishes="3 beers for £10")
        assert "-# £10.00" in panel.text and "-# £10.00" in (await ben.fill(panel, "Change it")).text
        assert world.posted("Order from")[0].content.splitlines()[1:] == ["1 × 3 bean chilli", "3 × beers"]
        await ana.fill(decision, "I paid", total="500", split=["by order"])
        assert await owed(ben) == {"You owe Ana £250.00"}


async def test_a_form_in_which_empty_erases_opens_with_what_was_saved(tmp_path):
    async with friends_in(tmp_path) as (_, ana, *_):
        balances = await ana.fill(await ana.in_plans("Who owes what"), "How to pay", text="cash")
        assert "To pay you: `cash`" in (await ana.fill(balances, "How to pay")).text
        assert "To pay you" not in (await ana.fill(balances, "How to pay", text="")).text
        saved = await ana.in_me("Starting point", text="55.9612, -3.2077")
        assert "about here" in saved.text and (await ana.in_me("Starting point")).text == saved.text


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
    async with friends_in(tmp_path) as (world, ana, ben, chi, dev):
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
        await dev.fill(await meal(world, dev, ana, said="at Birch"), "I paid", total="30")
        await dev.forget()
        assert "You owe a former member £15.00" in await owed(ana)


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
