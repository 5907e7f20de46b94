"""What the real bot and the real command tell people to order."""

import json

import pytest
from typer.testing import CliRunner

from bot import menu_wording
from bot.cli.app import app
from core.dishes.vocabulary import shipped_vocabulary
from core.menus.book import StoredMenu
from core.menus.guesses import typical_for_place
from core.menus.published import MenuSource, MenuSummary, Provider, PublishedMenu
from core.places.diets import Need
from core.places.place import Kind
from core.ranking.diner import Diner, PublicView
from core.ranking.orders import table_order
from core.requests.request import Preferences
from storage.sources.menu_documents.reading import read_document
from tests.harness import running
from tests.towns import FRIDAY, area_of, install, place

REVIEWED = {
    "Marlow's": ("Burgers, Restaurants", ["Superb cheeseburger.", "Wonderful brisket.", "Lovely cheesecake."]),
    "Saffron": ("Indian, Restaurants", ["Superb butter chicken.", "Wonderful chana masala.", "Great palak paneer."]),
    "Cantina Sol": ("Mexican, Restaurants", ["Superb carnitas.", "Great margarita.", "Lovely sorbet."]),
    "Sunrise": (
        "Diners, Restaurants",
        [
            "The Grand Zafiro waffles were superb.",
            "Try the Zeppelin burger, it is great.",
        ],
    ),
    "Chipotle Mexican Grill": ("Mexican, Restaurants", []),
    "Number Nine": (
        "Burgers, Restaurants",
        ["Great fries, onion rings, coleslaw and wings.", "Lovely nachos, chili, brownies and lemonade."],
    ),
}
UNREVIEWED = [
    ("Orchid", {"cuisine": "thai"}),
    ("Chipotle", {"cuisine": "mexican", "amenity": "fast_food"}),
    ("Grill Baron", {"cuisine": "burger", "brand": "Grill Baron"}),
    ("阿福牛肉湯", {"cuisine": "chinese"}),
    ("Dumpling Corner", {"cuisine": "chinese"}),
    ("Бурек Стар Град", {"cuisine": "balkan"}),
    ("Keittobaari Kulma", {"cuisine": "finnish"}),
    ("Corner Window", {"amenity": "cafe"}),
]


def yelp_files(folder):
    businesses = [
        {"business_id": name, "name": name, "categories": categories, "latitude": 40, "longitude": -75, "is_open": 1}
        for name, (categories, _) in REVIEWED.items()
    ]
    said = [(name, text) for name, (_, texts) in REVIEWED.items() for text in texts for _ in range(8)]
    reviews = [
        {"review_id": f"r{n}", "user_id": f"u{n}", "business_id": name, "stars": 5, "date": "2020-01-01", "text": text}
        for n, (name, text) in enumerate(said)
    ]
    for table, rows in (("business", businesses), ("review", reviews)):
        (folder / f"yelp_academic_dataset_{table}.json").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return folder


def map_file(folder):
    nodes = [
        {
            "type": "node",
            "id": n,
            "lat": 40 + n / 1000,
            "lon": -75,
            "tags": {"amenity": "restaurant", "name": name} | tags,
        }
        for n, (name, tags) in enumerate(UNREVIEWED, 1)
    ]
    (path := folder / "map.json").write_text(json.dumps({"elements": nodes}), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    env = {"FAIRFORK_DATA_DIR": str(tmp_path_factory.mktemp("data"))}

    def run(area, *arguments, typed=None):
        result = CliRunner().invoke(app, [*map(str, arguments), "--area", area], env=env, input=typed)
        assert result.exit_code == 0, result.exception
        return result.stdout

    for source, write in (("yelp", yelp_files), ("osm", map_file)):
        run(source, "import", source, write(tmp_path_factory.mktemp(source)))
        run(source, "train")
    return run


def menu(run, place, *options, area="yelp"):
    return json.loads(run(area, "menu", place, *options, "--json"))


def names(dishes):
    return [dish["name"] for dish in dishes]


def test_a_kosher_diner_gets_no_meat_with_dairy_on_a_plate_or_in_a_meal(run):
    found = menu(run, "Marlow's", "--need", "kosher")
    assert sorted(names(found["dishes"])) == ["brisket", "cheesecake"]
    assert names(found["for_you"]) == ["brisket"]


def test_a_drink_or_a_dessert_is_nobodys_meal(run):
    assert menu(run, "Cantina Sol", "--need", "vegan")["for_you"] == []
    assert "No main course is known" in run("yelp", "menu", "Cantina Sol", "--need", "vegan")


def test_what_is_often_made_vegan_is_offered_with_ask(run):
    [dish] = menu(run, "Saffron", "--need", "vegan")["for_you"]
    assert (dish["name"], dish["ask"]) == ("chana masala", True)
    assert not any(dish["ask"] for dish in menu(run, "Saffron", "--need", "vegetarian")["dishes"])


def test_the_end_of_a_longer_name_is_no_dish(run):
    assert sorted(names(menu(run, "Sunrise")["dishes"])) == ["waffles", "zeppelin burger"]


def test_a_guess_is_no_order_and_feeds_nobody(run):
    found = menu(run, "Orchid", "--need", "vegetarian", area="osm")
    assert {dish["basis"] for dish in found["dishes"]} == {"typical"}
    assert found["for_you"] == found["order"] == []
    assert "Best here" not in run("osm", "menu", "Orchid")


@pytest.mark.parametrize("place", ["Chipotle", "Grill Baron", "阿福牛肉湯", "Keittobaari Kulma"])
def test_nothing_is_guessed_for_a_chain_or_a_shop_that_names_its_speciality(run, place):
    assert menu(run, place, area="osm")["dishes"] == []


def test_a_well_known_chain_is_one_in_any_source(run):
    assert menu(run, "Chipotle Mexican Grill")["dishes"] == []


def test_a_dish_in_the_name_rules_out_the_rest_of_the_cuisine(run):
    assert names(menu(run, "Бурек Стар Град", area="osm")["dishes"]) == ["borek"]
    assert "kung pao chicken" not in names(menu(run, "Dumpling Corner", area="osm")["dishes"])


@pytest.mark.parametrize(
    ("area", "craving", "place"), [("yelp", "burger", "Number Nine"), ("osm", "coffee", "Corner Window")]
)
def test_a_craving_finds_the_places_of_that_very_cuisine_or_kind(run, area, craving, place):
    assert place in run(area, "dinner", "--guests", 1, "--craving", craving, "--when", "tomorrow 13:00", "--json")


@pytest.fixture
def much_reviewed(demo_area):
    return demo_area.places[int(demo_area.menus.places.row_of(demo_area.menus.places.mentions.argmax()))].id


async def test_a_notes_verdicts_show_at_a_much_reviewed_place(world, much_reviewed):
    ana = world.member("Ana")
    note = "The lamb vindaloo was amazing. The samosas were soggy"
    assert "samosas" in (await ana.do("rate", restaurant=much_reviewed, stars=5, note=note)).text
    best, skip = (await ana.do("menu", restaurant=much_reviewed)).text.split("**Skip**")
    assert "Lamb vindaloo" in best
    assert "Samosas" in skip


async def test_a_bare_list_counts(world, much_reviewed):
    ana = world.member("Ana")
    await ana.do("rate", restaurant=much_reviewed, stars=4, note="khao soi, som tam, khao kha moo, dave overslept")
    shown = (await ana.do("menu", restaurant=much_reviewed)).text
    assert all(name in shown for name in ("Members have had", "khao soi", "papaya salad", "khao kha moo"))
    assert "overslept" not in shown


async def test_a_craving_follows_a_note_for_as_long_as_it_is_held(world):
    ana = world.member("Ana")
    await ana.add_place("Back Door")

    async def craved():
        return "Back Door" in (await ana.dinner(craving="bobotie", when="fri 7pm")).picks

    assert not await craved()
    await ana.do("rate", restaurant="Back Door", stars=4, note="bobotie")
    assert await craved()
    await ana.do("rate", restaurant="Back Door", stars=4, note="Lovely gyoza")
    assert await craved()
    await ana.forget()
    assert not await craved()


@pytest.mark.parametrize("name", ["Orchid", "Orchid Vegan"])
@pytest.mark.parametrize("cuisine", ["vegan, indian", "vegetarian, indian"])
async def test_a_diet_does_not_displace_the_cuisine_in_a_guess(tmp_path, name, cuisine):
    async with running(tmp_path) as world:
        ana = world.member("Ana")
        await ana.state_taste(needs=["vegan"])
        await ana.add_place(name, "All vegan", cuisine=cuisine)
        menu = (await ana.do("menu", restaurant=name)).text
        assert "A guess" in menu
        assert not any(words in menu for words in ("veggie burger", "buddha bowl", "No main course"))


async def test_a_craving_prefers_places_known_for_the_dish_to_those_that_may_have_it(tmp_path):
    cafes = [place(f"Bean {n}", "Coffee & Tea", kind=Kind.CAFE) for n in range(3)]
    install(tmp_path, "town", [*cafes, *(place(f"Hanoi {n}", "Vietnamese") for n in range(3))])
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="town")
        picks = (await world.member("Ana").dinner(craving="coffee", when="1pm")).picks
        assert sorted(picks) == [cafe.name for cafe in cafes]


@pytest.mark.parametrize(
    ("listed", "needs", "craving", "said"),
    [
        ("Beef burrito 11;Pork torta 10;Street taco 3", [None], "tacos", "Street taco 3"),
        (
            "Margherita 11;Tacos 10",
            [Need.VEGETARIAN],
            "tacos",
            "Tacos 10 (ask if it has meat or seafood)",
        ),
        ("Cowboy steak 12;House wrap 10", [None, Need.VEGETARIAN], "steak", "Cowboy steak 12 (may have beef)"),
        ("Tomato bisque 8", [Need.HALAL], "", "Tomato bisque 8 (ask if the meat is halal)"),
    ],
)
def test_what_an_order_from_a_menu_starts_with(listed, needs, craving, said):
    items = read_document(listed.replace(";", "\n").encode())
    menu = PublishedMenu.of(items, MenuSource(Provider.MEMBER, FRIDAY.date()))
    bar = place("Bar")
    area = area_of([bar]).with_facts({}, {bar.id: StoredMenu(MenuSummary.of(menu), lambda: menu)})
    diners = [Diner.with_needs(Preferences(needs=(need,) if need else ())) for need in needs]
    order = table_order(area, 0, PublicView.unrestricted(diners), craving=craving)
    assert menu_wording.dishes(order)[1][0] == said


def test_a_craving_is_guessed_from_a_diet_only_where_no_cuisine_is_known():
    def guesses(*cuisines):
        return [dish.name for dish in typical_for_place(place("Soul", *cuisines), shipped_vocabulary().get("falafel"))]

    assert guesses("Vegan")[0] == "falafel"
    assert "falafel" not in guesses("Vegan", "Malaysian")
