import json
import weakref
from datetime import UTC, datetime

from bot.services.areas import AreaShelf
from storage.files import DataFolder


async def test_a_server_s_corrected_area_is_kept_until_its_next_edit(data_dir):
    shelf = AreaShelf(DataFolder(data_dir))
    shared = await shelf.get("demo", datetime.now(UTC))
    cheap, dear = (json.dumps({shared.places[0].id: {"price": price}}) for price in (1, 4))
    before = weakref.ref(shelf.corrected(1, shared, cheap))
    assert shelf.corrected(2, shared, dear).places[0].price == 4
    assert shelf.corrected(1, shared, cheap) is before()
    assert shelf.corrected(1, shared, dear).places[0].price == 4
    assert before() is None
