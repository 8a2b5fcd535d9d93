import unicodedata
from datetime import UTC, date, datetime
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from andon.base.money import Money
from andon.base.views import Facts, Heading, Table
from andon.faces.cli.text import lines_of
from tests.cli.workshop import Grade

LATE = Table(
    ["Order", "Cost", "Cause"],
    [("SO-1", Money(125_000, "USD"), "It waits for PO-7 from Acme, which is five days late."), ("SO-22", None, "Busy")],
)


def lines(*blocks, width=None):
    return list(lines_of(blocks, width))


def test_in_a_pipe_each_row_is_one_line():
    assert lines(LATE)[2:] == [
        "SO-1   USD 1,250.00  It waits for PO-7 from Acme, which is five days late.",
        "SO-22                Busy",
    ]


def test_a_terminal_wraps_the_widest_column():
    assert lines(LATE, width=50) == [
        "Order          Cost  Cause",
        "-----  ------------  -----------------------------",
        "SO-1   USD 1,250.00  It waits for PO-7 from Acme,",
        "                     which is five days late.",
        "SO-22                Busy",
    ]


def test_a_narrow_terminal_stacks_each_row():
    assert lines(LATE, width=36) == [
        "Order:  SO-1",
        "Cost:   USD 1,250.00",
        "Cause:  It waits for PO-7 from Acme,",
        "        which is five days late.",
        "",
        "Order:  SO-22",
        "Cause:  Busy",
    ]


def test_wide_characters_keep_the_columns_in_line():
    assert lines(Table(["Item", "Left"], [("歯車箱", 1), ("gear", 20)]))[2:] == ["歯車箱     1", "gear      20"]


def test_a_cut_list_says_how_to_see_the_rest():
    table = Table(["N"], [(number,) for number in range(1502)], limit=2, rest="Use --out.")
    assert lines(table) == ["N", "-", "0", "1", "... and 1,500 more. Use --out."]


def test_empty_tables_and_unknown_facts_are_left_out():
    view = "One.", "Two.", Table(["N"], []), Heading("Plan"), Facts([("Known", 0), ("Unknown", None)]), "End."
    assert lines(*view) == ["One.", "Two.", "", "Plan", "====", "Known:  0", "", "End."]


def test_values_read_as_people_write_them():
    row = True, 1200.5, Decimal("0.10"), Grade.FINE, date(2027, 3, 1), datetime(2027, 3, 1, 9, 30, tzinfo=UTC)
    assert lines(Table("abcdef", [row]))[2] == "yes  1,200.5  0.10  fine  2027-03-01  2027-03-01 09:30"


def test_markup_is_shown_and_escape_codes_are_spelled_out():
    assert lines("[red]a[/red] :smile: \x1b[2J\u202e\r\nb") == ["[red]a[/red] :smile: \\x1b[2J\\u202e b"]


@settings(derandomize=True, deadline=None)
@given(st.text(), st.none() | st.integers(1, 120))
def test_no_text_puts_a_control_character_on_the_screen(text, width):
    table = Table([text, "b"], [(text, text)] * 2, limit=1, rest=text)
    shown = "".join(lines(text, Heading(text), Facts([(text, text)]), table, width=width))
    assert not [each for each in shown if unicodedata.category(each) == "Cc"]
