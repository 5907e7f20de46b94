"""Columns that are kept between dinners always equal ones that are measured afresh."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.menus.book import MenuBook, ServerMenuBook, StoredMenu

MENUS = st.integers(0, 99).map(lambda price: StoredMenu(price, None))
AREA_CHANGES = st.dictionaries(st.integers(0, 5), st.none() | MENUS)
SUPPLIED = st.dictionaries(st.integers(0, 8), MENUS)


@given(st.lists(st.tuples(AREA_CHANGES, SUPPLIED)))
def test_a_column_follows_the_areas_changes_and_never_shows_another_servers_menus(steps):
    book, stored = MenuBook(), {}
    for changes, supplied in steps:
        book.update(changes)
        stored |= changes
        for view, menus, size in ((ServerMenuBook(book, supplied), stored | supplied, 9), (book, stored, 6)):
            expected = [menus[row].summary if menus.get(row) else np.nan for row in range(size)]
            np.testing.assert_array_equal(view.column(size, float), expected)


def test_one_new_menu_is_measured_alone():
    book, measured = MenuBook(), []
    book.update({row: StoredMenu(row, None) for row in range(50)})

    def measure(summary):
        measured.append(summary)
        return summary

    book.column(50, measure)
    book.update({7: StoredMenu(700, None)})
    book.column(50, measure)
    assert measured[50:] == [700]
