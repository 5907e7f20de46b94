"""Four friends, a small town and the steps of a takeaway."""

from contextlib import asynccontextmanager

from tests.evenings import all_in, decisions
from tests.harness import controls, running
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
