import random
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.cli.understand import understood_json
from core.errors import UserError
from core.places.diets import Food
from core.requests.phrases import meanings
from core.requests.reader import understand
from core.requests.reading import Setting
from core.requests.request import DinnerRequest, Topic
from tests.towns import area_of, at

WEDNESDAY = Setting(datetime(2027, 1, 6, 15, 10, tzinfo=ZoneInfo("Europe/London")), "GB", spots=["the office"])


def january(day, hour=19, minute=0):
    return datetime(2027, 1, day, hour, minute)


def said(text, setting=WEDNESDAY, area=None):
    """All that a sentence says, under the terminal's keys, but with cuisines and foods as the engine names them."""
    found = understand(text, setting, area)
    request, keys = DinnerRequest(january(1), tuple(found.wishes)), understood_json(found)
    keys |= {"cuisines": request.wanted(Topic.CUISINE), "not_cuisines": request.refused(Topic.CUISINE)}
    keys |= {"wants": request.wanted(Topic.OCCASION), "avoids": request.preferences.avoids}
    keys |= {"question": bool(keys["question"])}
    return {key: value for key, value in keys.items() if value}


NUTS = Food.NUTS | Food.PEANUTS
SENTENCES = {
    "@ben @chi fri 7, under 25 a head, near the station, not pizza": {
        "mentions": ["@ben", "@chi"], "times": [january(8)], "budget": 25, "near": "the station",
        "not_cuisines": ["Pizza"]
    },
    "@a @b @c can't make it": {"mentions": ["@a", "@b"], "out": ["@c"]},
    "<@&1> without <@2> and <@3>": {"mentions": ["<@&1>"], "out": ["<@2>", "<@3>"]},
    "<@1> -<@2> I'm not coming +2": {"mentions": ["<@1>"], "out": ["<@2>"], "caller_out": True, "guests": 2},
    "@ben can't eat pork": {"mentions": ["@ben"], "avoids": Food.PORK},
    "table for six at 8": {"party": 6, "times": [january(6, 20)]},
    "Mum's coming, she's gluten-free": {"guests": 1, "needs": ["gluten-free"]},
    "wheelchair access, nut allergy": {"needs": ["step-free"], "avoids": NUTS},
    "allergic to crab and almonds": {"avoids": Food.SHELLFISH | Food.NUTS},
    "no red meat": {"avoids": Food.BEEF | Food.LAMB | Food.PORK},
    "don't eat sushi": {"not_cuisines": ["Sushi Bars"]},
    "fri 7 ££": {"times": [january(8)], "price": 2},
    "2 vegans": {"needs": ["vegan"], "unread": ["2"]},
    "anything but sushi": {"not_cuisines": ["Sushi Bars"]},
    "i dont want indian or chinese": {"not_cuisines": ["Indian", "Chinese"]},
    "no pizza thai please": {"not_cuisines": ["Pizza"], "cuisines": ["Thai"]},
    "not in the mood for burgers, maybe pho?": {"not_cuisines": ["Burgers"], "dishes": ["pho"]},
    "pizza's out": {"not_cuisines": ["Pizza"]},
    "haven't had ramen": {"cuisines": ["Ramen"]},
    "🍕 or mexcian": {"cuisines": ["Pizza", "Mexican"], "corrections": {"mexcian": "Mexican"}},
    "vegan burger": {"needs": ["vegan"], "cuisines": ["Burgers"]},
    "spicy lamb burger": {"dishes": ["spicy lamb burger"]},
    "quick, no fast food": {"wants": ["quick"], "not_kinds": ["fast food"]},
    "one of our favourites, takeaway": {"wants": ["favourite", "takeaway"]},
    "nothing too expensive": {"price": 2},
    "somewhere nice": {"price": 3, "min_price": 2},
    "100 quid total for 4 people": {"budget": 25, "party": 4},
    "between 7 and 8:30": {"times": [january(6)], "leeway_minutes": 90},
    "10 min walk from the office": {"within_km": 0.8, "walk_minutes": 10, "near": "the office"},
    "within half a mile": {"within_km": 0.805},
    "within 500": {"within_km": 0.5},
    "near 12 High Street at 7": {"near": "12 High Street", "times": [january(6)]},
    "near the French quarter cheap thai": {"near": "the French quarter", "price": 1, "cuisines": ["Thai"]},
    "luigi's pizza": {"unread": ["luigi's pizza"]},
    "thai with a trampoline": {"cuisines": ["Thai"], "unread": ["trampoline"]},
    "can't decide between thai and indian": {"cuisines": ["Thai", "Indian"]},
    "@everyone but @ben": {"mentions": ["@everyone"], "out": ["@ben"]},
    "pizza to go in 20": {"cuisines": ["Pizza"], "wants": ["takeaway"], "times": [january(6, 15, 30)]},
    "lunch tmrw, meeting at 2": {"times": [january(7, 12, 30)], "unread": ["meeting at 2"]},
    "this weekend but not sunday": {"times": [january(9)]},
    "sat 16th": {"times": [january(16)]},
    "not friday": {"unread": ["not friday"]},
    "lunch 10:30": {"times": [january(7, 10, 30)]},
    "half 7": {"times": [january(6, 19, 30)]},
    "quarter to eight": {"times": [january(6, 19, 45)]},
    "7-8pm": {"times": [january(6)], "leeway_minutes": 60},
    "sat 8-9am": {"times": [january(9, 8)], "leeway_minutes": 60},
    "after work": {"times": [january(6, 17, 30)]},
    "this weekend": {"times": [january(9), january(10)]},
    "fri or sat at 8": {"times": [january(8, 20), january(9, 20)]},
    "fri 7 or sat lunch": {"times": [january(8), january(9, 12, 30)]},
    "tonight 8 or 9": {"times": [january(6, 20), january(6, 21)]},
    "day after tomorrow": {"times": [january(8)]},
    "tomorow 7 in the evening": {"times": [january(7)]},
    "16.1.": {"times": [january(16)]},
    "Saturday 16 January": {"times": [january(16)]},
    "tomorrow @9pm": {"times": [january(7, 21)]},
    "<t:1800000000:F>": {"times": [january(15, 8)]},
    "mon-fri 12:15 from 16 Jan": {"times": [january(day, 12, 15) for day in range(18, 23)], "every_weeks": 1},
    "mon and thu from 16 Jan": {"times": [january(18), january(21)]},
    "no peanuts, milk or shellfish": {"avoids": Food.PEANUTS | Food.DAIRY | Food.SHELLFISH},
    "a week on friday": {"times": [january(15)]},
    "week on friday": {"times": [january(15)]},
    "two weeks from fri 8pm": {"times": [january(22, 20)]},
    "a fortnight tomorrow": {"times": [january(21)]},
    "for 12 weeks from monday": {"times": [january(11)], "unread": ["12 weeks"]},
    "next week tue or thu": {"times": [january(12), january(14)]},
    "next week mon, tue or thu": {"times": [january(11), january(12), january(14)]},
    "fri or sat in 2 weeks": {"times": [january(22), january(23)]},
    "next weekend, sat or sun": {"times": [january(16), january(17)]},
    "this fri or mon next week": {"times": [january(8), january(11)]},
    "sat 16 jan, sun 17 jan": {"times": [january(16), january(17)]},
    "thursday week after next": {"times": [january(21)]},
    "in a fortnight": {"times": [january(20)]},
    "next week but not thu or fri": {"times": [january(day) for day in (11, 12, 13, 16, 17)]},
    "not this friday, next week": {"times": [january(day) for day in range(11, 18)]},
    "jan 15 or 16": {"times": [january(15)], "unread": ["16"]},
    "4 of us, 2 veggie": {"party": 4, "needs": ["vegetarian"]},
    "fri 2 vegan": {"times": [january(8)], "needs": ["vegan"], "unread": ["2"]},
    "fri at 2 vegan": {"times": [january(8, 14)], "needs": ["vegan"]},
    "£15 max each": {"budget": 15},
    "sunday dinner at 1": {"times": [january(10, 13)]},
    "friday night at 1": {"times": [january(9, 1)]},
    "this friday or next friday": {"times": [january(8), january(15)]},
    "fri 7 burgers": {"times": [january(8)], "cuisines": ["Burgers"]},
    "sat 150 all in": {"times": [january(9)], "unread": ["150"]},
    "£120 for the table, 4 of us": {"party": 4, "budget": 30},
    "8ish people": {"party": 8},
    "2 for dinner": {"times": [january(6)], "unread": ["2"]},
    "at 7 for dinner": {"times": [january(6)]},
    "fri 7:30 £20 a head": {"times": [january(8, 19, 30)], "budget": 20},
    "table for 4 £25 each": {"party": 4, "budget": 25},
    "6 of us £25 all in": {"party": 6, "budget": 25},
    "6 of us fri 8 no stairs": {"party": 6, "times": [january(8, 20)], "needs": ["step-free"]},
    "tue next week or thu next week": {"times": [january(12), january(14)]},
    "next fri lunch or next fri dinner": {"times": [january(8, 12, 30), january(8)]},
    "sat 8 for dinner": {"times": [january(9, 20)]},
    "dinner tonight at 12": {"times": [january(7, 0)]},
    "sat not fri and 8pm": {"times": [january(9, 20)]},
    "pizza or seafood is fine": {"cuisines": ["Pizza", "Seafood"]},
    "₩₩": {"price": 2},
    "about a tenner": {"budget": 10},
    "100 for the 4 of us": {"party": 4, "unread": ["100"]},
    "this week on friday": {"times": [january(8)]},
    "once a week on friday": {"times": [january(8)], "every_weeks": 1},
    "saturday after next at 8": {"times": [january(16, 20)]},
    "we can't afford anything fancy": {"price": 2},
    "it doesn't have to be cheap": {"dropped": ["price"]},
    "every thu starting 12 Jan": {"times": [january(14)], "every_weeks": 1},
    "I don't fancy chinese or indian": {"not_cuisines": ["Chinese", "Indian"]},
    "nobody wants pizza": {"not_cuisines": ["Pizza"]},
    "sushi? no thanks": {"not_cuisines": ["Sushi Bars"]},
    "no gluten, dairy or nuts": {"needs": ["gluten-free"], "avoids": Food.DAIRY | NUTS},
    "egg and dairy free": {"avoids": Food.EGG | Food.DAIRY},
    "allergic to peanuts, fish and eggs": {"avoids": Food.PEANUTS | Food.FISH | Food.EGG},
    "lamb, nut free": {"dishes": ["lamb"], "avoids": NUTS},
    "one of us is veggie": {"needs": ["vegetarian"]},
    "4 of us are going": {"party": 4},
    "£15-20": {"budget": 20},
    "between 20 and 30 a head": {"budget": 30},
    "at least 30 a head": {"unread": ["at least 30", "head"]},
    "more than 2 km away": {"unread": ["more than 2", "km away"]},
    "in an hour and a half": {"times": [january(6, 16, 40)]},
    "fancy thai?": {"cuisines": ["Thai"]},
    "@ben fancy getting ramen": {"mentions": ["@ben"], "cuisines": ["Ramen"]},
    "i really fancy noodles": {"cuisines": ["Noodles"]},
    "a fancy greek place?": {"cuisines": ["Greek"], "price": 4, "min_price": 3},
    "fancy restaurant?": {"price": 4, "min_price": 3},
    "too expensive, too spicy": {"price": 2, "avoids": Food.CHILLI},
    "pizza for tea": {"cuisines": ["Pizza"]},
    "bubble tea at 6": {"cuisines": ["Bubble Tea"], "times": [january(6, 18)]},
    "my gf is vegan": {"needs": ["vegan"]},
    "bringing my gf": {"guests": 1},
    "with the gf menu": {"needs": ["gluten-free"]},
    "2 veggie, fri 7 vegan": {"needs": ["vegetarian", "vegan"], "times": [january(8)], "unread": ["2"]},
    "had curry last friday, sat?": {
        "not_cuisines": ["Indian"], "times": [january(9)], "unread": ["last friday"], "question": True
    },
    "yesterday": {"unread": ["yesterday"]},
    "kebabs in Turkey": {"cuisines": ["Kebab"], "unread": ["Turkey"]},
    "interested in Thai": {"cuisines": ["Thai"]},
    "good health scores": {"unread": ["health scores"]},
    "chili's": {"unread": ["chili's"]},
    "where is burrito bonanza": {"unread": ["burrito bonanza"]},
    "is pizza alright?": {"cuisines": ["Pizza"]},
    "🍣🍣 or 🥩": {"cuisines": ["Sushi Bars", "Steakhouses"]},
    "no pork or booze": {"avoids": Food.PORK | Food.ALCOHOL},
    "pizza again? nah": {"not_cuisines": ["Pizza"]},
    "thai, no wait, greek": {"not_cuisines": ["Thai"], "cuisines": ["Greek"]},
    "£20ish": {"budget": 20},
    "under a tenner": {"budget": 10},
    "sunday roast at 1": {"dishes": ["sunday roast"], "times": [january(10, 13)]},
    "sat, sunday roast": {"dishes": ["sunday roast"], "times": [january(9)]},
    "in like 20 mins": {"times": [january(6, 15, 30)]},
    "no gluten, dairy and eggs are fine": {"needs": ["gluten-free"], "question": True},
    "i don't really fancy pizza": {"not_cuisines": ["Pizza"]},
    "september second": {"times": [datetime(2027, 9, 2, 19)]},
    "fri second choice": {"times": [january(8)], "unread": ["second"]},
    "no pork, beef, lamb": {"avoids": Food.PORK | Food.BEEF | Food.LAMB, "question": True},
    "in 1 second": {"times": [january(6, 15, 10)]},
    "snacks": {"kinds": ["fast food"]},
    "near mine": {"unread": ["near mine"]},
}  # fmt: skip


@pytest.mark.parametrize("text", SENTENCES)
def test_a_sentence_says_this_and_no_more(text):
    assert said(text) == SENTENCES[text]


@pytest.mark.parametrize(("country", "month", "day"), [("GB", 2, 3), ("US", 3, 2)])
def test_day_and_month_follow_the_country(country, month, day):
    assert understand("3/2", replace(WEDNESDAY, country=country)).times == [datetime(2027, month, day, 19)]


def test_abroad_a_date_may_be_written_either_way_and_tea_is_still_a_meal():
    abroad = replace(WEDNESDAY, country="US", is_abroad=True)
    assert not understand("3/2", abroad).is_certain
    assert said("13/2 for tea", abroad) == {"times": [datetime(2027, 2, 13, 19)]}


@pytest.mark.parametrize(
    "text",
    [
        *("Saturday 11 February", "3/2", "around 20", "7pm 8pm", "under 30 euros", "£90 in total", "fancy thai"),
        *(
            "no pizza, sushi or thai",
            "skip the pizza and get sushi",
            "pizza no sushi yes",
            "we had pizza",
        ),
        *("can't we have pizza", "isn't it pizza night", "who doesn't like pizza", "not sure about sushi"),
        *("I prefer thai to indian", "sushi is fine but I'd rather have thai", "vegan or vegetarian", "cheap or fancy"),
        *("pizza? nah sushi", "pizza? no sushi", "breakfast for dinner", "allergic to salmon", "can't have bread"),
        *("veggie but eats fish", "peanuts are fine", "no meat but chicken", "this time next week"),
        *("no dairy, eggs ok", "no nuts and dairy is fine", "no pizza and sushi is fine", "fri 2 nut allergies"),
        *("5 jan", "tea at 6", "fri 7 +1 each", "£120 for the table", "fri 6 vegans"),
        *(
            "bagels saturday at 9",
            "nuts or dairy are fine",
            "6 of us sunday 1 halal",
            "weekdays except next fri",
            "every tue and thu, not this thu",
        ),
        *("fri or mon next week", "not thu or fri", "next week not mon, tue or wed"),
        *("thai > indian", "~~sushi~~", "pizza :/", "❌ pizza", "£20+", "from £20", "at least 30 a head"),
        *("i have a thing at 7", "mon-fri next week", "I can't do fridays, thursday?", "sometime mon-fri", "daily"),
        *(
            "pizzaaaa",
            "sat 10:30",
            "burgers can do one",
            "christmas eve",
            "3 adults and 2 kids",
            "with Martina",
            "I finish at 6",
        ),
    ],
)
def test_what_could_mean_something_else_is_not_certain(text):
    assert not understand(text, replace(WEDNESDAY, country="" if text == "3/2" else "GB")).is_certain


@pytest.mark.parametrize("text", ["31 feb", "today 9am", "within 9999 km"])
def test_what_cannot_be_used_is_a_problem(text):
    assert text in understand(text, WEDNESDAY).problem


@pytest.mark.parametrize("text", ["pizzeria 1926", "at time 4 thai", "Five Dumplings"])
def test_a_number_in_a_restaurant_s_name_is_no_time(text):
    area = area_of([listed := at(0, text.removeprefix("at ").title())])
    assert said(f"{text} on fri", area=area) == {"places": [listed.id], "times": [january(8)]}


@pytest.mark.parametrize("text", ["not Kalpna or pizza", "not pizza or Kalpna", "no Kalpna and pizza"])
def test_a_place_and_a_food_share_a_refusal(text):
    area = area_of([listed := at(0, "Kalpna")])
    found = understand(text, WEDNESDAY, area)
    assert [(wish.places or wish.value, wish.wanted) for wish in found.wishes] == [
        ((listed.id,), False),
        ("Pizza", False),
    ]


@pytest.mark.parametrize(
    ("when", "first"),
    {"thu 8pm": january(14, 20), "mon": january(11), "thu from 21 jan": january(21)}.items(),
)
def test_a_fortnightly_meal_keeps_its_weeks_unless_a_date_is_given(when, first):
    assert understand(f"every other {when}", replace(WEDNESDAY, instead_of=[january(14)])).times[0] == first


def test_a_food_that_is_fine_does_not_join_the_refusal_before_it():
    assert said("no pork, dairy is fine")["avoids"] == Food.PORK
    assert said("no gluten, dairy or nuts ok")["avoids"] == Food.DAIRY | NUTS


def test_a_spot_that_is_an_everyday_word_needs_a_near():
    setting = replace(WEDNESDAY, spots=["work"])
    assert understand("near work", setting).has(Topic.SPOT)
    assert not any(understand(text, setting).has(Topic.SPOT) for text in ("fri after work", "does fri work?"))


def test_a_named_restaurant_is_suggested_left_out_or_a_spot(demo_area):
    names = [place.name for place in demo_area.places]
    open_places = [place for place in demo_area.places if not place.closed and names.count(place.name) == 1]
    for place in open_places[:40]:
        assert said(f"let's go to {place.name} on fri", area=demo_area) == {"places": [place.id], "times": [january(8)]}
        assert said(f"not {place.name}", area=demo_area) == {"not_places": [place.id]}
        for lead in ("near", "close to", "near to"):
            assert said(f"{lead} {place.name}", area=demo_area) == {"near": place.name}


@pytest.mark.parametrize(
    ("text", "is_plan"),
    [
        *((f"{lead} like Saffron Court", True) for lead in ("i'd", "we would", "i feel")),
        *((f"{lead} like Saffron Court", False) for lead in ("@ben", "food", "somewhere")),
        *((f"Saffron Court {rest}", False) for rest in ("but cheaper", "is too expensive", "vibes")),
        ("Saffron Court, under 25", True),
    ],
)
def test_a_place_that_is_only_an_example_is_no_plan(demo_area, text, is_plan):
    found = understand(text, WEDNESDAY, demo_area)
    assert found.is_certain == found.has(Topic.ONLY_NAMED) == is_plan


def test_a_request_over_500_characters_is_refused():
    assert said("thai " * 100) == {"cuisines": ["Thai"]}
    with pytest.raises(UserError, match="up to 500 characters"):
        understand("thai " * 100 + "!", WEDNESDAY)


PIECES = " ".join(
    [
        *SENTENCES,
        "0 00 24:00 99 999999 31 feb 29/2 9999-12-31 0001-01-01T00:00+23:00 2027-02-30T25:00Z <t:9999999999>",
        ": . , - / $ € ² ٣ İ ß 寿司 \x00 \ufffd \u0301",
        "in from now years hundred second a half between and to km m mins total next week the later over",
    ]
).split()


def test_no_text_crashes_the_reader_or_gives_a_past_time_unasked(demo_area):
    chance, known = random.Random(17), sorted(meanings())
    for _ in range(1500):
        pool = [*chance.sample(PIECES, chance.randint(1, 12)), chance.choice(known), chr(chance.randrange(0x3000))]
        words = chance.choices(pool, k=chance.choice([2, 4, 8, 8, 200] if chance.random() < 0.1 else [2, 4, 8]))
        text = "".join(word + chance.choice([" ", " ", ""]) for word in words)[:500]
        found = understand(text, WEDNESDAY, demo_area)
        assert found.problem or all(at >= WEDNESDAY.now.replace(tzinfo=None) for at in found.times), text
        assert all(words.strip() for words in found.unread), text
