"""Menus in every format, read from documents written here."""

import io
import json
import random

import pytest
from matplotlib.figure import Figure
from PIL import Image

from core.errors import UserError
from core.menus.items import Mark
from core.menus.serving import is_for_one_adult, is_served
from storage.sources.menu_documents import reading
from storage.sources.menu_documents.reading import read_document

MENU = {
    "Starters": [
        ("Leek Soup", "with rye bread and salted butter", 6.5),
        ("Crispy Squid", "Lime, Chilli, Garlic Mayo", 9),
        ("Harbour Board", "Smoked trout, pickles and toast", 12),
    ],
    "From the Oven": [
        ("Fish Pie", "Haddock and prawns under mashed potato", 17),
        ("The Lighthouse", "Beef patty, cheddar, onion jam", 15.5),
        ("Squash Risotto", "Sage, hazelnuts, brown butter", 14),
    ],
}
EXPECTED = [(section, *dish) for section, dishes in MENU.items() for dish in dishes]
LAYOUTS = {
    "cards": "<div><h4>{0}</h4><p>{1}</p><span>${2:g}</span><button>Add to cart</button></div>",
    "price on the photo": "<div><div><img><div>{2:.2f} €</div></div><div><h4>{0}</h4><p>{1}</p></div></div>",
    "price twice": "<div><span>${2:g}</span><div class=title>{0}</div><div>{1}</div><div>${2:g}</div></div>",
    "price first": "<h5>£{2:g}</h5><h4>{0}</h4><p>{1}</p>",
    "paragraphs": "<p>{0} {2:g}</p><p>{1}</p>",
    "line breaks": "<p><b>{0}</b><br>{1} {2:g}</p>",
    "one line": "<li>{0} – {1} ... {2:.2f}</li>",
    "table": "<table><tr><td>{0}<td>{1}<td>Small<td>{2:.2f}<td>Large<td>24.00</table>",
}
FOOTER = "<footer><p>4 Quay Lane</p><p>Mon-Fri 11.00 - 22.00</p><p>Tel 555 010 2233</p></footer>"


def read(text):
    return read_document(text.encode())


def facts(items):
    return [(item.section, item.name, item.description, item.price) for item in items]


def page(layout):
    sections = (f"<h2>{name}</h2>" + "".join(layout.format(*dish) for dish in dishes) for name, dishes in MENU.items())
    return f"<html><body><nav><a href=/>Home</a></nav><main>{''.join(sections)}</main>{FOOTER}"


def printed(kind, rotation=0):
    """The sections side by side under one title, drawn row by row across the page."""
    figure = Figure((9, 9 if rotation else 3))

    def write(x, y, text, **style):
        x, y = (1 - y, x) if rotation else (x, y)
        figure.text(x, y, text, rotation=rotation, rotation_mode="anchor", **style)

    write(0.5, 0.88, "The Quay Kitchen and Dining Room", size=20, ha="center")
    for column, name in enumerate(MENU):
        write(0.04 + column / 2, 0.72, name, size=15, weight="bold")
    for row, dishes in enumerate(zip(*MENU.values(), strict=True)):
        for column, (name, description, price) in enumerate(dishes):
            x, y = 0.04 + column / 2, 0.57 - row / 5
            write(x, y, name, size=12, weight="bold")
            write(x + 0.38, y, f"{price:.2f}", size=12)
            write(x, y - 0.07, description, size=9)
    figure.savefig(saved := io.BytesIO(), format=kind, dpi=110)
    return saved.getvalue()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_page_is_read_however_it_is_laid_out(layout):
    assert facts(read(page(LAYOUTS[layout]))) == EXPECTED


def test_a_menu_without_prices_is_still_a_menu():
    assert facts(read(page("<h4>{0}</h4><p>{1}</p>"))) == [(*dish[:3], None) for dish in EXPECTED]


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_pdf_is_read_column_by_column(rotation):
    assert facts(read_document(printed("pdf", rotation))) == EXPECTED


def test_a_tilted_photo_is_read():
    pytest.importorskip("rapidocr")
    photo = Image.open(io.BytesIO(printed("png"))).convert("RGB").rotate(3, Image.BICUBIC, True, fillcolor="white")
    photo.save(saved := io.BytesIO(), "JPEG", quality=90)
    found = {(item.name, item.price) for item in read_document(saved.getvalue())}
    assert found == {(name, price) for _, name, _, price in EXPECTED}


def test_json_ld_is_read_and_a_broken_block_is_passed_over():
    dish = {
        "@type": "MenuItem",
        "name": "Rice &amp; Beans",
        "offers": [{"price": "8.50", "priceCurrency": "CAD"}],
        "suitableForDiet": "https://schema.org/VeganDiet",
    }
    menu = {"@graph": [{"hasMenu": {"hasMenuSection": {"@type": "MenuSection", "name": "Sides", "hasMenuItem": dish}}}]}
    [item] = read("".join(f'<script type="application/ld+json">{block}</script>' for block in ("{", json.dumps(menu))))
    assert (item.name, item.price, item.currency, item.course) == ("Rice & Beans", 8.5, "CAD", "side")
    assert item.marks == (Mark.VEGAN,)


def test_a_few_declared_dishes_do_not_hide_the_rest():
    declared = '<script type="application/ld+json">{"@type": "MenuItem", "name": "Fish Pie"}</script>'
    assert facts(read(page(LAYOUTS["cards"]) + declared)) == EXPECTED


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Welcome</h1><p>Fresh fish and good wine since 1998.</p><h3>Lunch from $12</h3><p>Gift cards $25</p>",
        "".join(f"<div><h3>{name} Lamp</h3><p>$49.00</p></div>" for name in ["Desk", "Floor", "Wall", "Reading"]),
        "".join(f"<h2>Why we bake our own bread on day {n} of every week</h2><p>It rises.</p>" for n in range(9)),
        "".join(f"<li><a href=/{n}>Chicken Curry {n}b</a></li>" for n in range(9)),
        "<h1>Pancakes</h1>" + "".join(f"<li>{n} cups of {food}</li>" for n, food in enumerate(["milk", "rice"] * 4, 1)),
        "<h1>This domain is for sale</h1><p>Buy now $2,495</p><p>Lease $99 a month</p><p>Pizza delivery near me</p>",
    ],
    ids=["home", "shop", "blog", "index", "recipe", "parked"],
)
def test_a_page_with_no_dishes_gives_none(body):
    assert read(f"<html><body>{body}{FOOTER}") == []


@pytest.mark.parametrize(
    ("line", "name", "price", "currency"),
    [
        ("12. Lohikeitto 14,50 €", "Lohikeitto", 14.5, "€"),
        ("Wings (6) $9 / $16", "Wings (6)", 9, "$"),
        ("Dumplings 5 for $7.25", "Dumplings x5", 7.25, "$"),
        ("Köttbullar 145:-", "Köttbullar", 145, ""),
        ("Svíčková 189 Kč", "Svíčková", 189, "Kč"),
        ("唐揚げ定食 1,200円", "唐揚げ定食", 1200, "円"),
        ("Chicken 65 ₹320", "Chicken 65", 320, "₹"),
        ("Pils 0,33 l 3,90", "Pils 0,33 l", 3.9, ""),
        ("Burger (add egg $2) $13", "Burger", 13, "$"),
        ("Penne 8,5O €", "Penne", 8.5, "€"),
        ("Velouté 9€50", "Velouté", 9.5, "€"),
        ("Roast hake, leeks and\nbrown shrimp (540 kcal) 19", "Roast hake", 19, ""),
        ("£8 Cheese Toastie", "Cheese Toastie", 8, "£"),
        ("Gnocchi 3,11 €13", "Gnocchi", 13, "€"),
        ("Apfelsaft 0,25 2,90", "Apfelsaft 0,25", 2.9, ""),
        ("Omelette (with ham £2) £9", "Omelette", 9, "£"),
        ("Fish pie was £18, now £14", "Fish pie", 14, "£"),
        ("Kedgeree (until 10.45) 8.50", "Kedgeree (until 10.45)", 8.5, ""),
        ("Lamb stew £16·75", "Lamb stew", 16.75, "£"),
        ("Lamb stew $16⁹⁹", "Lamb stew", 16.99, "$"),
        ("Lamb stew £16 [75]", "Lamb stew", 16.75, "£"),
        ("Lamb stew from £12", "Lamb stew", 12, "£"),
        ("Lobster - market price", "Lobster", None, ""),
        ("Lamb stew £12 50", "Lamb stew", 12.5, "£"),
        ("Lamb stew £12. 50", "Lamb stew", 12.5, "£"),
        ("Lamb stew 12 50 €", "Lamb stew", 12.5, "€"),
        ("Lamb stew 12 50", "Lamb stew", None, ""),
        ("Lamb stew £18 25", "Lamb stew", None, ""),
        ("Garlic bread 1.10 / 6.50", "Garlic bread", None, ""),
        ("Garlic bread £1.10 / £6.50", "Garlic bread", 1.1, "£"),
        ("Cola 0,33 / 3,50", "Cola", None, ""),
        ("Udon 1 050 ¥", "Udon", 1050, "¥"),
        ("Mie ayam Rp 32K", "Mie ayam Rp 32K", None, ""),
        ("Turbot £11 (per 100g)", "Turbot", None, ""),
        ("Lobster (per lb) $28", "Lobster", None, ""),
    ],
)
def test_the_first_price_is_taken(line, name, price, currency):
    assert [(item.name, item.price, item.currency) for item in read(line)] == [(name, price, currency)]


def test_dishes_written_as_sentences_are_named_by_their_first_part():
    items = read(
        "From the sea\nRoast hake, crushed potatoes, samphire and a\nbrown shrimp butter 19\n"
        "Battered cod with thick chips and mushy peas 16.5\nHam, egg & chips 12"
    )
    assert facts(items) == [
        ("From the sea", "Roast hake", "crushed potatoes, samphire and a brown shrimp butter", 19),
        ("From the sea", "Battered cod", "with thick chips and mushy peas", 16.5),
        ("From the sea", "Ham, egg & chips", "", 12),
    ]


@pytest.mark.parametrize(
    ("name", "rest"),
    [
        ("Apple, Plum & Damson Crumble", "vanilla custard, a little cream"),
        ("Apple, plum and damson crumble", "vanilla custard"),
        ("Apple, pear, plum and damson crumble", ""),
        ("Wild Boar, Pork & Ale Sausages", "spring onion & savoy cabbage mash, red wine sauce"),
        ("Chicken Schnitzel", "rocket & cherry tomato salad, fries"),
    ],
)
def test_a_list_of_ingredients_within_a_name_does_not_end_it(name, rest):
    others = "Roast hake, crushed potatoes, samphire 19\nPork belly, buttery mash, red cabbage 18"
    dish = read(f"{others}\n{', '.join(filter(None, [name, rest]))} 9")[-1]
    assert (dish.name, dish.description) == (name, rest)


def test_names_that_differ_only_after_with_stay_whole():
    names = ["Beef with Broccoli in Garlic Sauce", "Beef with Black Bean Sauce", "Beef with ginger and spring onion"]
    assert [item.name for item in read("".join(f"{name} 9.50\n" for name in names))] == names


def test_a_set_lunch_keeps_the_dishes_that_have_no_price():
    mains = [f"{n}) {name} {price:.2f} €" for n, (_, name, _, price) in enumerate(EXPECTED, 1)]
    lines = ["Starter: Harbour broth", *mains, "7) Baked marrow and barley"]
    names = [item.name for item in read("".join(f"<p>{line}</p>" for line in lines))]
    assert (names[0], names[-1]) == ("Harbour broth", "Baked marrow and barley")


def test_a_headings_price_holds_for_its_section():
    items = read("Desserts $7\nPlum Tart\nLemon Ice\n\nDrinks\nCider $5")
    assert [(item.name, item.price) for item in items] == [("Plum Tart", 7), ("Lemon Ice", 7), ("Cider", 5)]


@pytest.mark.parametrize("offer", ["Set menu £25", "Tasting menu £65", "Two courses £22, three courses £27"])
def test_a_set_menu_gives_its_dishes_without_prices(offer):
    items = read(f"{offer}\n\nStarters\nLeek soup\nCrispy squid\n\nMains\nFish pie\nSquash risotto")
    assert [(item.name, item.price) for item in items] == [
        (name, None) for name in ("Leek soup", "Crispy squid", "Fish pie", "Squash risotto")
    ]


@pytest.mark.parametrize(
    ("menu", "offered"),
    [
        ("Tasting menu £65\nLeek soup\nCrispy squid\n\nMains\nFish pie £18", ["Fish pie"]),
        ("Tasting menu\n£65 per person\nLeek soup\nCrispy squid\n\nMains\nFish pie £18", ["Fish pie"]),
        ("Tasting menu £65\nLeek soup £6\nCrispy squid £9", ["Leek soup", "Crispy squid"]),
        ("Closed Tuesday:\nLeek soup £6\nCrispy squid £9", ["Leek soup", "Crispy squid"]),
    ],
)
def test_only_dishes_that_can_be_had_alone_are_offered(menu, offered):
    assert [item.name for item in read(menu) if is_for_one_adult(item) and is_served(item, None)] == offered


def test_a_section_that_names_no_course_has_that_of_the_heading_over_it():
    items = read("Starters:\nFrom the fryer:\nBreaded mushrooms £5\nCheese cubes £5")
    assert {item.course for item in items} == {"starter"}


def test_raised_numbers_after_a_price_are_its_cents_or_else_codes():
    figure = Figure((6, 3))
    for row, (price, raised) in enumerate([("12", "50"), ("£9.50", "7"), ("£8", "1")]):
        figure.text(0.1, 0.8 - row / 6, MENU["From the Oven"][row][0], size=12)
        figure.text(0.7, 0.8 - row / 6, price, size=12, ha="right")
        figure.text(0.702, 0.82 - row / 6, raised, size=7)
    figure.savefig(saved := io.BytesIO(), format="pdf")
    found = [(item.price, item.warning) for item in read_document(saved.getvalue())]
    assert found == [(12.5, ""), (9.5, "allergen 7"), (8, "allergen 1")]


def test_a_bare_list_gives_an_item_a_line():
    names = [
        "Soup",
        "PAD THAI",
        "chana masala",
        "Chicken 65",
        "Bacon, Egg & Cheese",
        "Vegetarian",
        "Zzyzx",
        "Mixed Veg",
    ]
    names += ["Slow roast lamb with mint", "Pizza", "7 Layer Dip", "Vegan Burger", "Tea", "Ragù", "Mac & Cheese"]
    assert [item.name for item in read("\n".join(names))] == names


@pytest.mark.parametrize("between", ["\n", " - ", ": ", "\t"])
def test_a_name_in_text_may_be_followed_by_its_description(between):
    dishes = [("Green Bowl", "kale, rice and tahini"), ("Night Owl", "Beef in a dark sauce, with mash."), ("Toast", "")]
    items = read("\n".join(between.join(filter(None, dish)) for dish in dishes))
    assert [(item.name, item.description) for item in items] == dishes


def test_a_list_with_dashes_describes_the_dish_above_it():
    dishes = [("Club", "Turkey - Bacon - Lettuce - Tomato"), ("Orchard", "Greens - Grilled Chicken - Apple - Pecans")]
    items = read("\n".join(f"{name} $9.50\n{listed}" for name, listed in dishes))
    assert [(item.name, item.description) for item in items] == dishes


def test_damaged_documents_are_read_or_refused():
    chance = random.Random(1)
    for document in (
        page(LAYOUTS["cards"]).encode(),
        printed("pdf"),
        b"Soup (V) 4,50\n- with bread\n\n# Mains\nPie $9",
    ):
        for _ in range(25):
            at = chance.randrange(len(document))
            try:
                items = read_document(document[:at] + chance.randbytes(2) + document[at + chance.randrange(40) :])
            except UserError:
                continue
            assert all(item.name.isprintable() and item.name.strip() for item in items)


@pytest.mark.parametrize("label", ["Our Menu", "Speisekarte", "Ruokalista", "La carte", "メニュー", "Jídelní lístek"])
def test_the_link_to_the_menu_comes_first(label):
    links = {
        "/about": "About our food",
        "/wine-menu": "Wine menu",
        "mailto:menu@quay.test": "Menu",
        "#": "Menu",
        "http://[": "Menu",
        "/lunch": "Lunch",
        "p/7#top": label,
    }
    html = "<meta charset=utf-8>" + "".join(f'<a href="{target}">{text}</a>' for target, text in links.items())
    ranked = [link.address for link in reading.read(html.encode(), "https://quay.test/").links]
    assert ranked == ["https://quay.test/p/7", "https://quay.test/lunch", "https://quay.test/wine-menu"]


def test_a_text_that_had_to_be_cut_is_incomplete():
    [item] = read(f"Dal $9\nwith {'rice and ' * 200} almonds")
    assert item.incomplete


def test_an_unpriced_dish_does_not_make_soups_of_the_mains_below_it():
    items = read("Mains\nBean stew £9\nSoup of the day\nSteak pie £12\nFalafel wrap £8")
    assert {item.section for item in items} == {"Mains"}


@pytest.mark.parametrize(
    ("menu", "names"),
    [
        ("Lamb Shank\nMashed potatoes\n£18.00\nMoussaka\nGreek salad\n£17.00", ["Lamb Shank", "Moussaka"]),
        ("Club Sandwich\ngood for any appetite\n£8\nAll beef hot dog £5", ["Club Sandwich", "All beef hot dog"]),
        ("Mains:\nBean stew £9\nLobster thermidor\nLamb curry £10", ["Bean stew", "Lobster thermidor", "Lamb curry"]),
        (f"Dal £9\nLamb curry £10\nChips £3\n\nAll {'is ' * 40}good", ["Dal", "Lamb curry", "Chips"]),
    ],
    ids=["price under the description", "no offer", "market price", "many small words"],
)
def test_no_dish_is_lost_to_the_line_beside_it(menu, names):
    assert [item.name for item in read(menu)] == names


@pytest.mark.parametrize(
    "table",
    [
        "Monday\tTuesday\nBeef stew\tTofu curry (V)\t£5.50\nTomato soup (V)\tChicken broth\t£3",
        "Monday\tTuesday\nMain\tBeef stew\tTofu curry (V)\t£5.50\nSoup\tTomato soup (V)\tChicken broth\t£3",
        "Monday\tTuesday\nMain\tBeef stew\tTofu curry (V)\nPrice\t£5.50\t£5.50\n"
        "Soup\tTomato soup (V)\tChicken broth\nPrice\t£3\t£3",
        "<table><tr><th><th>Monday<th>Tuesday<th>Price<tr><td>Main<td>Beef stew<td>Tofu curry (V)<td>£5.50"
        "<tr><td>Soup<td>Tomato soup (V)<td>Chicken broth<td>£3</table>",
    ],
)
def test_a_table_with_a_column_for_each_day_keeps_each_mark_and_price_with_its_dish(table):
    assert [(item.section, item.name, item.price, bool(item.marks)) for item in read(table)] == [
        ("Monday", "Beef stew", 5.5, False),
        ("Monday", "Tomato soup", 3, True),
        ("Tuesday", "Tofu curry", 5.5, True),
        ("Tuesday", "Chicken broth", 3, False),
    ]


def test_a_column_of_prices_after_a_column_of_names_is_paired_in_order():
    prices = {"Beef stew": 12, "Tofu curry": 10, "Fish pie": 11, "Lamb tagine": 14, "Cheese pizza": 9}
    text = "\n".join([*prices, *(f"£{price}" for price in prices.values())])
    assert {item.name: item.price for item in read(text)} == prices


def test_dishes_on_one_line_and_names_in_inline_bold_are_told_apart():
    items = read("Chana Masala £8.50, Lamb Bhuna £11.00, Garlic Naan £3.00")
    assert [(item.name, item.price) for item in items] == [
        ("Chana Masala", 8.5),
        ("Lamb Bhuna", 11),
        ("Garlic Naan", 3),
    ]
    row = '<p><span style="font-weight:bold">{}</span> <span>Tomato, mozzarella, basil</span> £9.50</p>'
    names = ["Margherita", "Marinara", "Napoli"]
    assert [item.name for item in read("<html>" + "".join(map(row.format, names)))] == names


def test_a_long_heading_starts_a_section():
    long = "From our charcoal grill, all served with chips and a side salad"
    page = f"<h2>Vegan dishes</h2><p>Dal £8<p>Bean chilli £9<h2>{long}</h2><p>Lamb curry £12<p>Beef stew £13"
    assert [item.section == "Vegan dishes" for item in read(page)] == [True, True, False, False]


def test_raised_numbers_on_a_page_are_cents_or_codes_as_in_a_pdf():
    items = read("<html><p>Fish pie £12<sup>50</sup><p>Lamb stew £9.50<sup>12</sup><p>Dal £8<sup>10</sup>")
    assert [(item.price, item.warning) for item in items] == [(12.5, ""), (9.5, "allergen 12"), (8, "allergen 10")]
