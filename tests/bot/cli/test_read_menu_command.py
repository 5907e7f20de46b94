"""`fairfork read-menu`, and the limits of the process that reads a document."""

import io
import json
import sys

import psutil
import pypdfium2
import pytest
from PIL import Image
from typer.testing import CliRunner

from bot.cli.app import app
from core.errors import UserError
from storage.sources.menu_documents import limits, photos
from storage.sources.menu_documents.isolation import read_isolated
from storage.sources.menu_documents.reading import read_document


def run(*arguments):
    return CliRunner().invoke(app, ["read-menu", *map(str, arguments)])


def blank_png(side):
    Image.new("1", (side, side)).save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def test_a_bad_file_does_not_lose_the_others(tmp_path):
    (tmp_path / "torn.pdf").write_bytes(b"%PDF-1.7 and no more")
    (tmp_path / "menu.txt").write_text("Crème Brûlée (V) 7,50 €\nSorbet (VG) 5 €\nSteak 21 €", encoding="utf-16")
    result = run(tmp_path / "torn.pdf", tmp_path / "absent", tmp_path / "menu.txt", "--json")
    torn, absent, menu = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert "damaged" in torn["error"] and "No such file" in absent["error"] and "torn.pdf" in result.stderr
    assert [(item["name"], item["price"], item["vegetarian"], item["vegan"]) for item in menu["items"][:2]] == [
        ("Crème Brûlée", 7.5, True, False),
        ("Sorbet", 5, True, True),
    ]


@pytest.mark.parametrize(("encoding", "warns"), [("cp1250", True), ("utf-8", False)])
def test_an_assumed_encoding_is_named(tmp_path, encoding, warns):
    (tmp_path / "menu.txt").write_text("Svíčková 189 Kč\nGuláš 169 Kč", encoding=encoding)
    assert ("menu.txt: The file is not UTF-8" in run(tmp_path / "menu.txt").stderr) == warns


def test_a_joined_emoji_leaves_nothing_behind():
    assert [item.name for item in read_document("Fish Pie 👩\u200d🍳 $14".encode())] == ["Fish Pie"]


def test_items_are_printed_under_their_sections(tmp_path):
    (tmp_path / "menu.txt").write_text("Sides:\nChips \x1b(V) $4")
    result = run(tmp_path / "menu.txt")
    assert (result.exit_code, result.stdout.split()[-5:]) == (0, ["Sides", "Chips", "4.00", "$", "vegetarian"])


def test_a_web_page_gives_its_facts_with_addresses_as_it_writes_them(tmp_path):
    body = "<img src=img/pie.jpg><a href=../book>Book</a><p>Tel 0131 496 0001<p>Mon-Fri 12-15, 18-late<p>Closed Sunday"
    (tmp_path / "page").write_text(f"<html><body>{body}<p>Saturday: ask us")
    (tmp_path / "text").write_text("Fish pie 12")
    page, text = map(json.loads, run(tmp_path / "page", tmp_path / "text", "--json").stdout.splitlines())
    hours = {day: [["12:00", "15:00"], ["18:00", None]] for day in ("mo", "tu", "we", "th", "fr")} | {"su": []}
    links = {"booking": "../book", "ordering": None, "photo": "img/pie.jpg"}
    assert page["site"] == {"hours": hours, "phone": "0131 496 0001", **links, "closed": False}
    assert "site" not in text


async def test_a_fetched_page_gives_its_links():
    reading = await read_isolated(b"<html><a href=menu.pdf>Download</a>", "https://quay.test/")
    assert (reading.items, [link.address for link in reading.links]) == ([], ["https://quay.test/menu.pdf"])


@pytest.mark.parametrize(
    ("limit", "value", "message"), [("SECONDS", 0.01, "too long"), ("MEMORY", 1000, "much memory")]
)
async def test_a_reader_past_its_limit_is_stopped(monkeypatch, limit, value, message):
    monkeypatch.setattr(f"storage.sources.menu_documents.isolation.MOST_{limit}", value)
    before = psutil.Process().children()
    with pytest.raises(UserError, match=message):
        await read_isolated(b"Fish Pie $12\n" * 50_000)
    assert set(psutil.Process().children()) <= set(before)


async def test_too_many_bytes_pages_or_pixels_are_refused():
    with pytest.raises(UserError, match="larger than 20 MB"):
        await read_isolated(bytes(limits.MOST_BYTES + 1))
    book = pypdfium2.PdfDocument.new()
    for _ in range(limits.MOST_PAGES + 1):
        book.new_page(100, 100)
    book.save(saved := io.BytesIO())
    with pytest.raises(UserError, match="more than 40 pages"):
        read_document(saved.getvalue())
    with pytest.raises(UserError, match="megapixels"):
        read_document(blank_png(7300))


def test_without_the_extra_a_photo_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    photos._engine.cache_clear()
    with pytest.raises(UserError, match=r"fairfork\[ocr\]"):
        read_document(blank_png(50))


@pytest.fixture
def items_in(tmp_path, in_one_process):
    def read(text):
        (tmp_path / "menu").write_text(text, encoding="utf-8")
        return json.loads(run(tmp_path / "menu", "--json").stdout)["items"]

    return read


def test_a_mark_does_not_outweigh_the_words(items_in):
    lines = [
        "Lamb burger - brioche bun, slaw (vegan), fries 9",
        "Garden salad (V) - romaine, anchovies 8",
        "Mac and cheese (VG) 8",
        "Grilled vegetables (not vegan) 7",
    ]
    items = items_in("\n".join(lines))
    assert [(item["vegetarian"], item["vegan"]) for item in items] == [
        (False, False),
        (None, None),
        (True, None),
        (None, False),
    ]
    assert (items[0]["marks"], items[0]["description"]) == ([], "brioche bun, slaw (vegan), fries")


def test_what_the_menu_does_not_say_is_not_claimed(items_in):
    potatoes, unknown = items_in("Roast potatoes - in schmaltz, thyme 4\nRoast potatoes - in quagga, thyme 5")
    assert (potatoes["vegetarian"], unknown["vegetarian"]) == (False, None)
    [bowl] = items_in("Quinoa bowl (V) 9\nV = vegetarian, VG = vegan")
    assert (bowl["vegetarian"], bowl["vegan"]) == (True, False)


def test_a_mushroom_with_a_meats_name_is_no_meat(items_in):
    items = items_in("Chicken of the woods - olive oil, garlic 9\nLobster mushroom - thyme 11")
    assert [item["vegetarian"] for item in items] == [True, True]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Beef satay 9\nMoules frites 22\nSundae 6\nMonkfish 20\nWedges 4\n1/2 Roast Duck 16",
            {"Beef satay": 9, "Moules frites": 22, "Sundae": 6, "Monkfish": 20, "Wedges": 4, "1/2 Roast Duck": 16},
        ),
        ("£14.50\nFish pie\n£11\nLentil stew", {"Fish pie": 14.5, "Lentil stew": 11}),
        (
            "Lunch menu: £8 for any main\nFish pie\nLentil stew\nBeef curry",
            dict.fromkeys(["Fish pie", "Lentil stew", "Beef curry"]),
        ),
        ("Bean soup 2 190 Ft\nMenu 1 189 Kč", {"Bean soup": 2190, "Menu 1": 189}),
        ("Mushy peas 80p\nCrab £7 per 100g\nFish pie £12", {"Mushy peas": 0.8, "Crab": None, "Fish pie": 12}),
    ],
    ids=["like weekdays", "price first", "one price", "thousands", "pence and weight"],
)
def test_each_dish_gets_its_own_price_or_none(items_in, text, expected):
    assert {item["name"]: item["price"] for item in items_in(text)} == expected


@pytest.mark.parametrize("row", ["<tr><td>{0}<td>{1}", "<tr><td>{1}<td>{0}", "<tr><td>{0} {1}"])
def test_a_table_of_allergens_is_a_legend(items_in, row):
    dishes = "<p>Fish pie 12</p><p>Lamb stew<sup>1,7</sup> 14</p><p>Bean chilli <img alt='Contains nuts'> 9</p>"
    table = "".join(row.format(*entry) for entry in [(1, "Gluten"), (3, "Eggs"), (7, "Milk")])
    assert [(item["name"], item["description"]) for item in items_in(f"{dishes}<table>{table}</table>")] == [
        ("Fish pie", ""),
        ("Lamb stew", "contains Gluten, Milk"),
        ("Bean chilli", "contains nuts"),
    ]


GRID = [["Monday", "Tuesday", "Wednesday"], ["Fish pie", "Lamb stew", "Bean chilli"], ["£9", "£10", "£8"]]


@pytest.mark.parametrize(
    "text",
    [
        "<table>"
        + "".join(f"<tr><td>{label}<td>{'<td>'.join(row)}" for label, row in zip(["", "Main", ""], GRID, strict=True)),
        "\n\n".join("\t".join(row) for row in GRID),
        "\n".join(f"| {' | '.join(row)} |" for row in GRID),
        "\n".join("".join(cell.ljust(14) for cell in row) for row in GRID),
    ],
    ids=["html", "tabs", "bars", "spaces"],
)
def test_a_week_in_a_grid_is_read_a_day_at_a_time(items_in, text):
    found = [(item["section"], item["name"], f"£{item['price']:g}") for item in items_in(text)]
    assert found == list(zip(*GRID, strict=True))
