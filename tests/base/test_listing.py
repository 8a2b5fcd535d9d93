from hypothesis import given, settings
from hypothesis import strategies as st

from andon.base.charts import Scale
from andon.base.listing import Listing


def test_a_query_that_makes_no_sense_gives_the_defaults():
    for page in ("0", "-1", "x", "9" * 5000):
        assert Listing.asked({"sort": "drop table", "page": page}, ["-due", "name"]) == Listing("", "due", True)


def test_rows_are_found_whatever_their_accents_and_blanks_sort_last():
    rows = [("Bơm Đức", None), ("bom duc 2", 1), ("Van", 5), ("BOM DUC 3", 2)]
    paged = Listing("duc bơm", "size", True).cut(rows, text=lambda row: row[0], keys={"size": lambda row: row[1]})
    assert [size for _, size in paged.rows] == [2, 1, None]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-(10**12), 10**12).map(lambda n: n / 1000), max_size=4))
def test_a_rounded_scale_covers_its_values_with_a_few_ticks(values):
    scale = Scale.round(values, 0, 100)
    assert all(0 <= scale(value) <= 100 for value in [0, *values])
    assert 2 <= len(scale.ticks()) <= 8
