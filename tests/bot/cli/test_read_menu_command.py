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
        ("Crème Brûlée", 7.5, True, None),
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


async def test_a_fetched_page_gives_its_links():
    reading = await read_isolated(b"<html><a href=menu.pdf>Download</a>", "https://quay.test/")
    assert (reading.items, [url for url, _ in reading.links]) == ([], ["https://quay.test/menu.pdf"])


@pytest.mark.parametrize(("limit", "message"), [({"seconds": 0.01}, "too long"), ({"memory": 1000}, "too much memory")])
async def test_a_reader_past_its_limit_is_stopped(limit, message):
    before = psutil.Process().children()
    with pytest.raises(UserError, match=message):
        await read_isolated(b"Fish Pie $12\n" * 50_000, **limit)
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
