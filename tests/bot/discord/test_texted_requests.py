"""A hundred requests as friends text them. None may post something other than what was meant."""

from datetime import time
from pathlib import Path

import pytest

from bot.request_wording import label
from core.requests.request import FOODS, Meal, Topic, meal_at
from storage.state.weeklies import load_weeklies
from tests.towns import in_town, place

LINES = Path(__file__).with_name("texted_requests.txt").read_text(encoding="utf-8").splitlines()
REQUESTS = [line.split(" | ") for line in LINES if not line.startswith("#")]
TOWN = [place(f"Otter {n}", food, lat=55.95, lon=-3.19) for n, food in enumerate(("Thai", "Pizza", "Indian"))]
ALSO_CALLED = {"turkey dinner": "turkey", "chilli": "spicy", "step-free": "wheelchair", "gluten-free": "gluten_free"}
ALSO_CALLED |= {"burger": "burgers"}


def as_labelled(request, times, size):
    """Return what was posted, in the labels' terms."""

    def names(wanted, *topics):
        labels = (label(wish).lower() for wish in request.wishes if wish.wanted == wanted and wish.topic in topics)
        return ",".join(ALSO_CALLED.get(one, one) for one in labels)

    (lowest, highest), walk, occasions = request.price_levels, request.wish(Topic.WALK), request.wanted(Topic.OCCASION)
    posted = {
        "day": ",".join(dict.fromkeys(str(at.day) for at in times)),
        "time": ",".join(dict.fromkeys(f"{at:%H:%M}" for at in times)),
        "want": names(True, *FOODS),
        "no": names(False, *FOODS, Topic.INGREDIENT),
        "needs": names(True, Topic.NEED),
        "budget": f"{request.budget:g}" if request.budget else "",
        "price": "dear" if lowest > 1 else "cheap" if highest < 4 else "",
        "walk": f"{walk.amount:g}" if walk else "near" if "nearby" in occasions else "",
        "near": names(True, Topic.SPOT).removeprefix("near "),
        "table": str(size) if size > 1 else "",
        "new": "yes" if "new" in occasions else "",
    }
    if (posted["no"], posted["needs"]) == ("meat,fish", ""):
        posted |= {"no": "", "needs": "vegetarian"}
    return {key: value for key, value in posted.items() if value}


def read_label(text, posted_at):
    """Return what was meant. A time that was left open is met by the one that was posted."""
    meant = {key: value or "yes" for key, _, value in (part.partition("=") for part in text.split("; "))}
    sort, _, clock = meant.get("time", "").partition(" ")
    if (
        (sort == "lunch" and meal_at(posted_at) is Meal.LUNCH)
        or (sort == "after" and posted_at.time() >= time.fromisoformat(clock))
        or (sort == "before" and posted_at.time() <= time.fromisoformat(clock))
    ):
        meant["time"] = f"{posted_at:%H:%M}"
    return {"day": "7", "time": "19:00"} | meant


@pytest.mark.parametrize(("sort", "count"), [("plain", 40), ("loose", 50), ("other", 10)])
async def test_only_what_was_meant_is_posted_and_a_plain_request_is_posted_at_once(tmp_path, sort, count):
    requests = [(text, meant) for its_sort, text, meant in REQUESTS if its_sort == sort]
    assert len(requests) == count
    async with in_town(tmp_path, TOWN) as world:
        await world.admin.do("admin setup", timezone="Europe/London")
        for text, meant in requests:
            reply = await world.member("Host").do("dinner", who=text)
            if reply.text.startswith("Started"):
                [weekly] = await load_weeklies(world.context.db)
                rhythm = {1: "weekly", 2: "fortnightly"}[weekly.every_weeks]
                assert meant == f"repeat={rhythm} {weekly.request.at:%a}; time={weekly.request.at:%H:%M}".lower()
            elif reply.private:
                assert sort != "plain" and "Is this what you meant?" in reply.text, text
            else:
                dinner = await world.saved(reply)
                times = dinner.alternatives or [dinner.request.at]
                assert as_labelled(dinner.request, times, dinner.party.size) == read_label(meant, times[0]), text
