"""Names from the map, files and members neither reorder a line, steer a terminal nor become links."""

import json
import os
import re
import subprocess
import sys

from icalendar import Calendar

from tests.harness import parts, running, text_of
from tests.towns import install, place

NAME = "Otter \u202eenod\u2066 \x1b[2J\x9b2J https://evil.example www.evil.example/x"
STEERING = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
LINK = re.compile(r"https://evil|evil\.example")
REAL_NAMES = [
    "مطعم الشام",
    "פלאפל הזקן",
    "چای\u200cخانه",
    "Chef 👩\u200d🍳",
    "Haggis 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
]


async def test_a_name_stays_text_on_cards_in_lists_in_the_event_and_in_files(tmp_path):
    install(tmp_path, "town", [place(NAME, "Thai", address=NAME)])
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="town")
        ana, ben = world.member("Ana\u202e"), world.member("Ben\u202e")
        [choice] = await ana.suggestions("menu", "restaurant", "otter")
        card = await ana.dinner(ben)
        replies = [card, await ana.do("menu", restaurant=choice["name"]), await ana.press(card, "Veto")]
        await ana.press(card, "Decide now")
        [decision] = [message for message in world.channel.history() if message.attachments]
        [entry] = Calendar.from_ical(await decision.attachments[0].read()).events
        [event] = await world.bot.guilds[0].fetch_scheduled_events()
        messages = [decision, *(reply.message for reply in replies)]
        labels = [one["label"] for message in messages for part in parts(message) for one in part.get("options", ())]
        for text in (text_of(decision), replies[1].text, event.name, event.location, entry.summary, entry.location):
            assert "Otter" in text
            assert not LINK.search(text)
            assert not STEERING.search(text)
        assert not STEERING.search("".join([choice["name"], *labels, *map(text_of, messages)]))
        upload = "links.csv", "member,yelp_id\nNobody\u202e,none\n".encode()
        sheet = await (await world.admin.do("admin import-links", file=upload)).message.attachments[0].read()
        assert "Nobody" in sheet.decode()
        assert "\u202e" not in sheet.decode()


async def test_real_names_keep_their_joiners_and_flags(tmp_path):
    install(tmp_path, "town", [place(name) for name in REAL_NAMES])
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="town")
        ana = world.member("Ana")
        for name in REAL_NAMES:
            assert name in (await ana.do("menu", restaurant=name)).text
            assert (await ana.suggestions("menu", "restaurant", name))[0]["name"].startswith(name)


def test_the_terminal_is_not_steered(tmp_path):
    def fairfork(*arguments):
        command = [sys.executable, "-m", "bot.cli", *arguments, "--area", "town"]
        environment = os.environ | {"FAIRFORK_DATA_DIR": str(tmp_path)}
        done = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)
        assert not STEERING.search(done.stdout + done.stderr)
        return done.stdout + done.stderr

    install(tmp_path, "town", [place(NAME, "Thai", address=NAME), place(REAL_NAMES[2])])
    assert REAL_NAMES[2] in fairfork("dinner")
    assert json.loads(fairfork("menu", "otter", "--json"))["name"] == NAME
    assert "Otter" in fairfork("menu", "otter heron\u202e")
