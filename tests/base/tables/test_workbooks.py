from datetime import date, datetime, time
from xml.sax.saxutils import escape
from zipfile import ZipFile

import pytest
from xlsxwriter import Workbook

from tests.base.tables.deliveries import at, find, read_path, values


def workbook(folder, rows, *, name="Deliveries", file="plant.xlsx", finish=lambda sheet: None):
    """A cell is a value, or a value with its number format."""
    with Workbook(folder / file) as book:
        book.add_worksheet("Read me").write(0, 0, "Exported on Monday")
        sheet = book.add_worksheet(name)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                value, form = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.write(row, column, value, book.add_format({"num_format": form}))
        finish(sheet)
    return folder / file


def test_numeric_cells_as_ids_read_as_they_are_shown(tmp_path):
    path = workbook(tmp_path, [["part"], [123], [(123, "00000")], [4006381333931], [1.234], ["1E5"]])
    assert values(read_path(path), "part") == ["123", "00123", "4006381333931", "1.234", "1E5"]


def test_a_numeric_cell_is_never_ambiguous_and_says_nothing_of_typed_ones(tmp_path):
    rows = [["part", "quantity", "price"], ["A", 1.234, 0.1 + 0.2], ["B", 2.5, 1.125]]
    assert values(read_path(workbook(tmp_path, rows)), "quantity", "price") == [(1.234, "0.3"), (2.5, "1.125")]
    assert [fault.value for fault in read_path(workbook(tmp_path, [*rows, ["C", "1.200"]])).faults] == ["1.200"]


def test_a_percentage_is_read_as_it_is_shown(tmp_path):
    path = workbook(tmp_path, [["part", "loss_percent"], ["A", (0.05, "0%")], ["B", (0.01125, "0.000%")], ["C", 5]])
    assert values(read_path(path), "loss_percent") == [5, 1.125, 5]


def test_a_date_cell_ends_its_day_unless_it_shows_a_time(tmp_path):
    rows = [
        ["part", "due", "cutoff"],
        ["A", (date(2026, 1, 31), "dd/mm/yyyy"), (time(15, 30), "hh:mm")],
        ["B", (date(2026, 1, 31), "yyyy-mm-dd hh:mm"), (1, "[h]:mm")],
        ["C", (datetime.fromisoformat("2026-01-31T16:00"), "yyyy-mm-dd hh:mm"), (1, "hh:mm")],
    ]
    assert values(read_path(workbook(tmp_path, rows)), "due", "cutoff") == [
        (at("2026-02-01"), 55_800),
        (at("2026-01-31"), 86_400),
        (at("2026-01-31T16:00"), 86_400),
    ]


@pytest.mark.parametrize(("result", "shown"), [("#DIV/0!", "#DIV/0!"), ("", "#UNCALCULATED!")])
def test_a_formula_with_no_result_is_a_fault_not_a_blank(tmp_path, result, shown):
    rows = [[], ["", "part", "quantity"], ["", "A"]]
    path = workbook(tmp_path, rows, finish=lambda sheet: sheet.write_formula(2, 2, "=1/0", None, result))
    (fault,) = read_path(path).faults
    assert (fault.file, fault.row, fault.column, fault.value) == ("plant.xlsx, sheet Deliveries", 3, "quantity", shown)


def test_a_cell_merged_down_holds_for_each_row(tmp_path):
    rows = [["part", "note"], ["A"], ["B"], ["C"]]
    path = workbook(tmp_path, rows, finish=lambda sheet: sheet.merge_range(1, 1, 2, 1, "rush"))
    assert values(read_path(path), "note") == ["rush", "rush", None]


def test_a_workbook_named_for_a_table_gives_the_sheet_that_fits(tmp_path):
    workbook(tmp_path, [["part"], ["A"]], name="Sheet1", file="deliveries.xlsx")
    assert values(read_path(tmp_path), "part") == ["A"]


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_unpacked(tmp_path):
    path = workbook(tmp_path, [["part"]], finish=lambda sheet: sheet.write(1_048_575, 900, "x"))
    assert "spans more than" in find(path).faults[0].problem


def test_a_damaged_or_foreign_workbook_is_refused_with_the_fix(tmp_path):
    path = workbook(tmp_path, [["part"], ["A"]])
    path.write_bytes(path.read_bytes()[:-200])
    assert "save it again" in find(path).faults[0].fix
    assert read_path(path.rename(tmp_path / "deliveries.xlsb")).fatal[0].fix == "Save it as .xlsx or CSV."


def open_document(folder, *rows):
    """A cell is text, or the attributes of one that is not."""

    def cell(value):
        attributes = value if "=" in value else 'office:value-type="string"'
        return f"<table:table-cell {attributes}><text:p>{escape(value)}</text:p></table:table-cell>"

    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with ZipFile(folder / "plant.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Deliveries">{table}</table:table>')
    return folder / "plant.ods"


def test_an_open_document_workbook_is_read(tmp_path):
    loss, due = (
        'office:value-type="float" office:value="2.5"',
        'office:value-type="date" office:date-value="2026-01-02"',
    )
    path = open_document(tmp_path, ["part", "loss_percent", "due"], ["00123", loss, due])
    assert values(read_path(path), "part", "loss_percent", "due") == [("00123", 2.5, at("2026-01-03"))]


def test_a_percentage_whose_format_is_not_known_is_not_guessed(tmp_path):
    share = 'office:value-type="percentage" office:value="0.05"'
    (fault,) = read_path(open_document(tmp_path, ["part", "loss_percent"], ["A", share], ["B", "0.5%"])).faults
    assert (fault.row, fault.fix) == (2, "Save the workbook as .xlsx.")
