import csv
import gzip
import io
import json
import re
import tarfile
from contextlib import suppress

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from bot.cli import importing as command
from bot.services.importing import import_yelp
from core.errors import UserError
from core.geo import Point
from storage.areas.catalogue import Catalogue
from storage.files import DataFolder
from tests.uploads import zipped


def skipped(result):
    return +result.listing.skipped


def business(business_id, lat=27.77, lon=-82.64, **fields):
    usual = {"name": "Café Mill", "categories": "Thai, Restaurants", "city": "St. Petersburg", "is_open": 1}
    return {"business_id": business_id, "latitude": lat, "longitude": lon} | usual | fields


def review(business_id="-a", user_id="-ana", **fields):
    usual = {"stars": 4, "date": "2020-01-02 19:00:00", "text": 'Good, "hot"\nsoup; 🍜'}
    return {"business_id": business_id, "user_id": user_id} | usual | fields


def lines(rows):
    return b"".join(json.dumps(row).encode() + b"\n" for row in rows)


def table(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


BUSINESSES = [business("-a"), business("b", city="Saint Petersburg", is_open=0), business("c", categories="Shoes")]
REVIEWS = [review(), review(stars=2), review("b", "ben"), review("c"), review("gone")]
B, R = "yelp_academic_dataset_business.json", "yelp_academic_dataset_review.json"
FILES = {B: lines(BUSINESSES), R: lines(REVIEWS), "yelp_academic_dataset_user.json": b"{}\n" * 999}
TAR = tarred(FILES)
DOWNLOAD = zipped(
    {
        "__MACOSX/Yelp JSON/._yelp_dataset.tar": b"junk",
        "Yelp JSON/Terms.pdf": b"%PDF",
        "Yelp JSON/yelp_dataset.tar": gzip.compress(TAR),
    }
)
TWO_METROS = [business(f"t{n}") for n in range(4)] + [business(f"r{n}", 39.5, -119.8, city="Reno") for n in range(3)]


@pytest.fixture
def folder(tmp_path):
    return DataFolder(tmp_path / "data")


@pytest.fixture
def run(folder, tmp_path_factory):
    def run(files, point_at="", **options):
        source = tmp_path_factory.mktemp("source")
        for name, data in files.items():
            (source / name).parent.mkdir(exist_ok=True)
            (source / name).write_bytes(data)
        return import_yelp(folder, "town", source / point_at, **options)

    return run


def test_restaurants_and_all_their_reviews_are_kept_and_the_rest_counted(run, folder):
    result = run(FILES)
    assert (result.info.places, result.info.timezone) == (2, "America/New_York")
    assert skipped(result) == {
        "not a restaurant": 1,
        "reviews of a skipped business": 1,
        "reviews of an unknown business": 1,
    }
    with Catalogue(folder.catalogue("town")) as catalogue:
        assert [place.id for place in catalogue.places()] == ["yelp:-a", "yelp:b"]
        reviews = catalogue.reviews()
        assert list(catalogue.texts(0, 1)) == [REVIEWS[0]["text"]]
    assert reviews.user_ids[reviews.user].tolist() == [b"-ana", b"-ana", b"ben"]
    assert (reviews.place.tolist(), reviews.stars.tolist(), reviews.day[0]) == ([0, 0, 1], [4, 2, 4], 18263)


def spreadsheet(rows):
    header, body = table(rows, delimiter=";").split(b"\r\n", 1)
    body = re.sub(rb"(\d)\.(\d)", rb"\1,\2", body)
    return b"\xef\xbb\xbfMy export\r\n\r\n" + header.upper().replace(b"_", b" ") + b"\r\n;;\r\n" + body


PACKAGINGS = {
    "download": ({"Yelp-JSON.zip": DOWNLOAD}, "Yelp-JSON.zip"),
    "folder of the download": ({"Yelp-JSON.zip": DOWNLOAD, "Yelp-Photos.zip": b"", "a.zip": b""}, ""),
    "unzipped download": ({"Yelp JSON/yelp_dataset.tar": gzip.compress(TAR)}, ""),
    "plain tar": ({"x.tar": TAR}, "x.tar"),
    "no extension": ({"yelp_dataset": gzip.compress(TAR)}, "yelp_dataset"),
    "reviews first": ({"x.tgz": gzip.compress(tarred({f"._{B}": b"junk", R: FILES[R], f"./{B}": FILES[B]}))}, "x.tgz"),
    "zip of files": ({"x.zip": zipped({f"d/{R}": FILES[R], f"d/{B}.gz": gzip.compress(FILES[B])})}, "x.zip"),
    "a zip a file": ({f"{name}.zip": zipped({name: data}) for name, data in FILES.items()}, ""),
    "gzipped": ({f"{name}.gz": gzip.compress(data) for name, data in FILES.items()}, ""),
    "beside the archive": (FILES | {"yelp_dataset.tar": TAR, f"{B}.gz": gzip.compress(FILES[B])}, ""),
    "old names": ({"yelp_training_set_business.json": FILES[B], "Review.JSON": FILES[R]}, ""),
    "windows": ({name: b"\xef\xbb\xbf" + FILES[name].replace(b"\n", b"\r\n\r\n") for name in (B, R)}, ""),
    "shuffled businesses": (FILES | {B: lines(BUSINESSES[::-1]).rstrip()}, ""),
    "csv": ({"yelp_business.csv": table(BUSINESSES), "yelp_review.csv": table(REVIEWS)}, ""),
    "spreadsheet": ({"business.csv": spreadsheet(BUSINESSES), "review.csv": spreadsheet(REVIEWS)}, ""),
}


@pytest.mark.parametrize("packaging", PACKAGINGS)
def test_every_packaging_gives_the_same_import(run, packaging):
    result, plain = run(*PACKAGINGS[packaging]), run(FILES)
    assert (result.info, skipped(result)) == (plain.info, skipped(plain))


def test_flattened_csv_columns_are_gathered(run):
    nested = business("a", hours={"Monday": "9:0-17:0"}, attributes={"WiFi": "free", "RestaurantsPriceRange2": 2})
    flat = business("a") | {"hours.Monday": "9:0-17:0", "hours.Friday": "", "attributes.WiFi": "u'free'"}
    assert run({"business.csv": table([flat | {"attributes.RestaurantsPriceRange2": 2.0}])}) == run(
        {B: lines([nested])}
    )


def test_a_few_broken_rows_are_counted_by_reason(run):
    broken = b'{"business_id": \n\xff\xfe\n' + b'{"x":' + b"[" * 100_000 + b"\n" + lines([review(stars=9)])
    odd = lines([review(user_id="#NAME?"), review("#NAME?"), review(date="1/2/20")])
    result = run({B: lines([*BUSINESSES, business("#NAME?"), business("b")]), R: broken + lines([review()] * 5) + odd})
    damage = "a spreadsheet damaged the ID (#NAME?)"
    assert result.info.reviews == 5
    assert skipped(result) == {
        "not a restaurant": 1,
        damage: 3,
        "listed twice": 1,
        "unreadable review rows": 4,
        "reviews whose date is not YYYY-MM-DD": 1,
    }


def test_lines_survive_block_boundaries_and_progress_is_reported(run, monkeypatch):
    monkeypatch.setattr("storage.sources.yelp.dataset._REVIEWS_PER_REPORT", 2000)
    messages = []
    result = run(FILES | {R: lines([review()] * 3000)}, progress=messages.append)
    assert (result.info.reviews, skipped(result)) == (3000, {"not a restaurant": 1})
    assert messages == [f"Reading {B}", f"Reading {R}", "  2,000 reviews read"]


def nested_tars(depth):
    return tarred({"x.tar": nested_tars(depth - 1)}) if depth else TAR


def packed_by_windows(data):
    """The zip, with its directory saying that the first file is in Deflate64."""
    method = data.index(b"PK\1\2") + 10
    return data[:method] + b"\x09" + data[method + 1 :]


REFUSALS = {
    "Deflate64": ({"x.zip": packed_by_windows(zipped({B: FILES[B]}))}, "Unpack it first"),
    "cut zip": ({"x.zip": DOWNLOAD[:-30]}, "cut short"),
    "cut gzip": ({B: FILES[B], f"{R}.gz": gzip.compress(FILES[R])[:-12]}, "cut short"),
    "cut after the reviews": ({"x.tar": gzip.compress(TAR)[:-4]}, "cut short"),
    "tar cut in a file": ({"x.tar": TAR[: TAR.index(FILES[R]) + 50]}, "cut short"),
    "tar cut between files": ({"x.tar": TAR[: TAR.index(FILES[R]) - 512]}, "cut short"),
    "nothing": ({"notes.txt": b"hello"}, "no Yelp business file"),
    "no restaurants": ({B: lines(BUSINESSES[2:])}, "Restaurants category"),
    "two releases": ({f"2018/{B}": FILES[B], f"2022/{B}": FILES[B]}, "only one"),
    "two review files": ({"x.tar": tarred(FILES | {"review.json": FILES[R]})}, "more than one review file"),
    "an array": ({B: json.dumps(BUSINESSES).encode()}, "one JSON object a line"),
    "utf-16": (FILES | {R: FILES[R].decode().encode("utf-16")}, "UTF-8"),
    "latin-1 csv": ({"business.csv": table(BUSINESSES).decode().encode("cp1252")}, "UTF-8"),
    "other csv": ({"business.csv": b"name,town\nMill,Tampa\n"}, "no business_id column"),
    "unclosed quote": ({"business.csv": table(BUSINESSES) + b'd,"' + b"words\n" * 30_000}, "never closed"),
    "local dates": (FILES | {R: lines([review(date="1/2/2020")])}, "dates"),
    "long line": (FILES | {R: lines([review(text="x" * 2**20)])}, "longer than 1 MiB"),
    "deep archives": ({"x.tar": nested_tars(3)}, "more than 3 archives"),
    "zip in a zip": ({"x.zip": zipped({"y.zip": DOWNLOAD})}, "zip inside another"),
    "bomb": ({"x.tgz": gzip.compress(TAR) + gzip.compress(bytes(2**20)) * 100}, "expands more than 100 times"),
}


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_refusal_names_the_cause_and_changes_nothing(run, folder, refusal):
    files, cause = REFUSALS[refusal]
    run({B: lines([business("old")])})
    before = folder.catalogue("town").read_bytes()
    with pytest.raises(UserError, match=cause):
        run(files)
    assert folder.catalogue("town").read_bytes() == before


def test_an_archive_of_too_many_files_is_refused(run, monkeypatch):
    monkeypatch.setattr("storage.sources.yelp.archives.MAX_MEMBERS", 2)
    for files in ({"x.tar": TAR}, {"x.zip": DOWNLOAD}):
        with pytest.raises(UserError, match="more than 2 files"):
            run(files)


def test_several_metros_are_listed_with_options_that_import_each(run):
    with pytest.raises(UserError, match="several metros") as refusal:
        run({B: lines(TWO_METROS)})
    offers = re.findall(r"--near (\S+),(\S+) --radius (\d+)", str(refusal.value))
    results = [run({B: lines(TWO_METROS)}, near=Point(float(a), float(b)), radius_km=int(km)) for a, b, km in offers]
    assert "Reno (3 restaurants)" in str(refusal.value)
    assert [(result.info.places, skipped(result)["too far away"]) for result in results] == [(4, 3), (3, 4)]


def test_a_centre_with_nothing_near_lists_the_metros(run):
    with pytest.raises(UserError, match=r"(?s)within 50 km.*Reno"):
        run({B: lines(TWO_METROS)}, near=Point(27.77, 82.64))


def test_strays_are_dropped_but_outskirts_and_unplaced_restaurants_stay(run):
    town = [business(f"t{n}") for n in range(10)]
    result = run({B: lines([*town, business("village", lat=28.5), business("stray", lat=51), business("x", None)])})
    assert (result.info.places, skipped(result)) == (12, {"far from all the others": 1})


FUZZED = [("x.zip", DOWNLOAD), ("x.zip", zipped(FILES)), ("x.tar", TAR), ("x.tar", gzip.compress(TAR))]
FUZZED += [(B, FILES[B]), ("business.csv", table(BUSINESSES))]


@given(
    original=st.sampled_from(FUZZED), edits=st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), max_size=4)
)
def test_damage_anywhere_gives_an_import_or_a_plain_refusal(run, original, edits):
    name, data = original[0], bytearray(original[1])
    for where, byte in edits:
        data[int(where * len(data))] = byte
    with suppress(UserError):
        assert 1 <= run({name: bytes(data)}).info.places <= 3


@pytest.fixture
def cli(tmp_path, folder):
    app = typer.Typer()
    app.command()(command.import_yelp)
    (tmp_path / "Yelp-JSON.zip").write_bytes(DOWNLOAD)
    arguments = [str(tmp_path / "Yelp-JSON.zip"), "--area", "Tampa Bay"]
    return lambda *more: CliRunner(env={"FAIRFORK_DATA_DIR": str(folder.root)}).invoke(app, [*arguments, *more])


def test_the_command_reports_the_counts_the_terms_and_the_next_step(cli):
    result = cli("--near", "27.8,-82.6", "--radius", "10")
    assert "2 places (1 closed) and 3 reviews" in result.stdout
    assert "terms apply" in result.stdout
    assert result.stdout.endswith("fairfork train --area tampa-bay\n")
    assert "Reading" in result.stderr


@pytest.mark.parametrize("options", [("--near", "Tampa"), ("--radius", "5"), ("--near", "27,-82", "--radius", "-1")])
def test_the_command_explains_bad_options(cli, folder, options):
    assert isinstance(cli(*options).exception, UserError)
    assert folder.areas() == []
