from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.base.tables.deliveries import at, read, read_cells, values

NUMBERS = {
    "12,5": 12.5, "1.234,5": 1234.5, "1,234.5": 1234.5, "1 234,5": 1234.5, "1'234.5": 1234.5, "1.234.567": 1234567,
    "12,34,567": 1234567, "0,125": 0.125, "1.5E+03": 1500, "(5)": -5, "5-": -5, "\u22125": -5, "\uff11\uff12": 12,
    "12 pcs": 12, "-": None,
}  # fmt: skip
TIMES = {
    "2026-01-31": "2026-02-01T00:00",
    "2026-01-31T00:00": "2026-01-31T00:00",
    "2026-07-31 15:30:10": "2026-07-31T15:30:10",
    "2026-01-31T15:30Z": "2026-01-31T15:30+00:00",
    "2026-01-31T15:30:00.000-0530": "2026-01-31T15:30-05:30",
    "2026-01-31 24:00": "2026-02-01T00:00",
    "2026-03-29": "2026-03-30T00:00",
    "2026/1/31": "2026-02-01T00:00",
    "20260131": "2026-02-01T00:00",
    "02.01.2026": "2026-01-03T00:00",
    "31/01/26 3:30 PM": "2026-01-31T15:30",
    "1/31/2026 12:05 am": "2026-01-31T00:05",
    "2-Jan-26": "2026-01-03T00:00",
    "Friday, January 2nd, 2026": "2026-01-03T00:00",
    "2. März 2026": "2026-03-03T00:00",
    "46053": "2026-02-01T00:00",
    "46053,5": "2026-01-31T12:00",
}


def test_numbers_are_read_as_people_write_them(tmp_path):
    assert values(read_cells(tmp_path, "quantity", NUMBERS), "quantity") == list(NUMBERS.values())


def test_what_is_no_plain_number_is_a_fault(tmp_path):
    cells = ["NaN", "inf", "n/a", "#DIV/0!", "about 5", "5 kg", "5k", "1,2,3", "1 2", "(5", "1e400", "3-5", "5%"]
    assert sorted(fault.value for fault in read_cells(tmp_path, "quantity", cells).faults) == sorted(cells)


@pytest.mark.parametrize(
    ("cells", "separator", "mark", "expected"),
    [
        (["1.234", "2,5"], ";", None, 1234),
        (["1.234", "2.5"], ";", None, 1.234),
        (["1,234", "2.5"], ",", None, 1234),
        (["1.234"], ",", None, 1.234),
        (["1.234"], ";", ",", 1234),
        (["1,234"], ",", ".", 1234),
        (["1.234", "2.5"], ";", ",", 1.234),
    ],
)
def test_the_column_or_a_setting_settles_the_decimal_mark(tmp_path, cells, separator, mark, expected):
    assert values(read_cells(tmp_path, "quantity", cells, separator, decimal_mark=mark), "quantity")[0] == expected


def test_another_column_of_the_file_settles_marks(tmp_path):
    assert values(read(tmp_path, "part;quantity;price\nA;1.200;3,50\n"), "quantity", "price") == [(1200, "3.5")]


@pytest.mark.parametrize(
    ("cells", "separator"), [(["1.234"], ";"), (["1.234"], "\t"), (["1,234"], ","), (["1.234", "2.5", "2,5"], ",")]
)
def test_a_number_that_could_be_either_is_refused_with_the_fix(tmp_path, cells, separator):
    (fault,) = read_cells(tmp_path, "quantity", cells, separator).faults
    assert (fault.value, "decimal_mark" in fault.fix) == (cells[0], True)


def test_money_stays_exact_and_has_one_spelling(tmp_path):
    cells = ["0.00012345678901234567", "12.50", "€ 1.234,50", "7 EUR", "1.25E1", "100", ",5"]
    assert values(read_cells(tmp_path, "price", cells), "price") == [
        cells[0],
        "12.5",
        "1234.5",
        "7",
        "12.5",
        "100",
        "0.5",
    ]


def test_an_amount_in_another_currency_is_not_taken_for_the_own(tmp_path):
    assert read_cells(tmp_path, "price", ["$5"]).faults[0].problem == "is in $, not EUR"
    assert read(tmp_path, "part,Price (USD)\nA,5\n").faults[0].problem == "is in USD, not EUR"


def test_times_are_read_as_people_write_them(tmp_path):
    assert values(read_cells(tmp_path, "due", TIMES), "due") == list(map(at, TIMES.values()))
    for cell in list(TIMES)[:7]:
        assert values(read_cells(tmp_path, "due", [cell]), "due") == [at(TIMES[cell])]


@pytest.mark.parametrize(
    "cell", ["2026-02-30", "2026-01-31 25:00", "soon", "12", "9999-12-31", "1900-01-01", "Jan 2026", "0000-00-00"]
)
def test_an_impossible_or_absurd_date_is_a_fault(tmp_path, cell):
    assert [fault.value for fault in read_cells(tmp_path, "due", [cell]).faults] == [cell]


def test_the_order_of_day_and_month_is_shown_by_the_column_or_set(tmp_path):
    assert values(read_cells(tmp_path, "due", ["01/02/2026", "13/02/2026"]), "due")[0] == at("2026-02-02")
    assert values(read_cells(tmp_path, "due", ["01/02/2026", "02/13/2026"]), "due")[0] == at("2026-01-03")
    assert values(read_cells(tmp_path, "due", ["01/02/2026"], date_order="mdy"), "due") == [at("2026-01-03")]
    (fault,) = read_cells(tmp_path, "due", ["01/02/2026", "03/03/2026", "2026-01-20"]).faults
    assert (fault.row, "date_order" in fault.fix) == (2, True)


@pytest.mark.parametrize(
    "cells",
    [
        ["01/02/2026 00:00:00", "13/02/2026 15:30:10"],
        ["1/2/26 3:30 PM", "2/13/26 12:05 AM"],
        ["31.01.2026 24:00", "01.02.2026 08:00 +0530"],
        ["31-Jan-2026 15:30", "2026-02-01"],
    ],
)
def test_a_long_column_of_times_is_read_as_a_short_one(tmp_path, cells):
    short, long = (values(read_cells(tmp_path, "due", cells * times), "due") for times in (1, 600))
    assert None not in short
    assert long == short * 600


def test_flags_clock_times_and_days(tmp_path):
    assert values(read_cells(tmp_path, "urgent", ["YES", "no.", "TRUE", "0"]), "urgent") == [True, False, True, False]
    clocks = values(
        read_cells(tmp_path, "cutoff", ["6:00", "15:30:00", "3 pm", "1530", "24:00", "0.25", "15"]), "cutoff"
    )
    assert [seconds / 3600 for seconds in clocks] == [6, 15.5, 15, 15.5, 24, 6, 15]
    days = values(read_cells(tmp_path, "days", ["mon \u2013 wed", "Sat-Mon", "Monday, Friday", "weekends"]), "days")
    assert days == ["Mon Tue Wed", "Mon Sat Sun", "Mon Fri", "Sat Sun"]
    assert len(read(tmp_path, "part,urgent,cutoff,days\nA,maybe,25:00,Mon-Fry\n").faults) == 3


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.decimals(0, 10**7, places=3).map(Decimal.normalize), min_size=1, max_size=4),
    st.lists(
        st.dates(datetime.fromisoformat("2000-01-01").date(), datetime.fromisoformat("2060-01-01").date()),
        min_size=4,
        max_size=4,
    ),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%Y/%m/%d"]),
)
def test_a_cell_in_any_locale_is_read_rightly_or_refused(tmp_path_factory, numbers, days, marks, form):
    rows = [
        f"P;{f'{n:,f}'.translate(str.maketrans(',.', marks))};{day:{form}} 08:00\n"
        for n, day in zip(numbers, days, strict=False)
    ]
    table = read(tmp_path_factory.mktemp("locale"), "part;quantity;due\n" + "".join(rows))
    for (quantity, due, faulty), number, day in zip(
        table.frame[["quantity", "due", "_faulty"]].rows(), numbers, days, strict=False
    ):
        assert quantity == float(number) or (quantity is None and faulty)
        assert due == at(f"{day}T08:00") or (due is None and faulty)
