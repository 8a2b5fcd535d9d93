import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from andon.base.errors import InputError
from andon.base.tables import limits
from andon.base.tables.sheets import read_sheets
from tests.base.tables.deliveries import find, read, values

CLEAN = "part,note,quantity\n00123,Müller,1200.5\n1E5,two words,3\n"
SAVED = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": "part;note;quantity\n00123;Müller;1.200,5\n1E5;two words;3",
    "title with a comma": "Report, May\npart;note;quantity\n00123;Müller;1200,5\n1E5;two words;3,0",
    "ids kept as text": CLEAN.replace("00123", '="00123"'),
    "separator line": "sep=|\n" + CLEAN.replace(",", "|"),
    "padding": ' part , note , quantity \n 00123 , "Müller" ,1200.5\n1E5,two\u00a0words, 3 \n',
    "title": f"Deliveries, by part\n\n# Exported: 2026-01-05\n{CLEAN}",
    "grouped header": f"Details,,Values\n{CLEAN}",
    "empty rows": CLEAN.replace("\n1E5", "\n\n  \n,,\n1E5") + ",,\n\n",
    "total": f"{CLEAN}Total,,1203.5\n",
    "units row": CLEAN.replace("\n00123", "\n,,pcs\n00123"),
    "header again": CLEAN.replace("\n1E5", "\npart,note,quantity\n1E5"),
    "synonyms, reordered": "Qty (pcs),Remarks,NOTE,SKU,\n1200.5,x,Müller,00123,\n3,y,two words,1E5,\n",
    "decomposed accent": CLEAN.replace("ü", "u\u0308"),
    "escape codes": CLEAN.replace("Müller", "\x1b[32mMüller\x1b[0m\0"),
    "line break": CLEAN.replace("two words", '"two\nwords"'),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, way):
    rows = values(read(tmp_path, SAVED[way]), "part", "note", "quantity")
    assert rows == [("00123", "Müller", 1200.5), ("1E5", "two words", 3)]


@pytest.mark.parametrize("name", ["Boë Nâvâ-Vaçgîmô", "槐豢艰肮", "Time 👩\u200d🔬 ✅"])
def test_utf8_is_never_taken_for_another_encoding(tmp_path, name):
    assert values(read(tmp_path, f"part,note\nA,{name}\n"), "note") == [name]


def test_inch_marks_do_not_join_rows(tmp_path):
    assert values(read(tmp_path, 'part,note\nA,5" pipe\nB,plain\nC,6" pipe\n'), "note") == [
        '5" pipe',
        "plain",
        '6" pipe',
    ]


def test_an_unclosed_quote_is_refused_at_its_row(tmp_path):
    (fault,) = read(tmp_path, 'part,note\nA,fine\nB,"open\nC,lost\n').fatal
    assert (fault.row, fault.problem) == (3, "A quotation mark is not closed")


def test_a_row_shifted_by_a_bare_comma_is_a_fault_wherever_it_is(tmp_path):
    table = read(tmp_path, "part,quantity\n" + "A,1\n" * 200 + "B,12,5\n")
    assert [(fault.row, fault.value) for fault in table.faults] == [(202, "5")]
    assert table.frame["_faulty"].sum() == 1


def test_faults_cite_the_row_and_header_that_the_user_sees(tmp_path):
    table = read(tmp_path, "Report\n\nSKU,Qty,due\nA,many,2026-02-30\n\n,1,\n")
    assert {(fault.file, fault.row, fault.column, fault.value) for fault in table.faults} == {
        ("deliveries.csv", 4, "Qty", "many"),
        ("deliveries.csv", 4, "due", "2026-02-30"),
        ("deliveries.csv", 6, "SKU", None),
    }


def test_a_column_that_is_all_wrong_lists_a_bounded_number_of_faults(tmp_path):
    table = read(tmp_path, "part,quantity\n" + "A,x\n" * 5_000)
    assert len(table.faults) == limits.FAULTS_OF_A_KIND + 1
    assert "4,899 later ones" in table.faults[-1].problem
    assert table.frame["_faulty"].all()


def test_a_missing_column_suggests_the_near_miss(tmp_path):
    (fault,) = read(tmp_path, "prat,quantity\nA,1\n").fatal
    assert (
        str(fault)
        == "deliveries.csv, row 1: The deliveries table has no column part. If 'prat' is that column, name it part."
    )


def test_two_columns_of_one_name_must_agree(tmp_path):
    assert values(read(tmp_path, "part,quantity,Quantity\nA,1,1\n"), "quantity") == [1]
    assert "Two columns" in read(tmp_path, "part,quantity,Quantity\nA,1,2\n").fatal[0].problem


def test_what_is_ignored_is_named(tmp_path):
    (tmp_path / "holiday photos.csv").write_text("a,b\n1,2\n")
    (tmp_path / "notes.pdf").write_bytes(b"%PDF")
    (tmp_path / "~$deliveries.xlsx").write_bytes(b"lock")
    table = read(tmp_path, "part,colour,quantitty\nA,red,1\n")
    assert list(map(str, table.notes)) == [
        "Ignored the column quantitty of deliveries.csv. If it is quantity, name it quantity.",
        "Ignored a column of deliveries.csv: colour.",
    ]
    assert list(map(str, find(tmp_path).notes)) == [
        "Ignored, as no table has that name: holiday photos.csv, notes.pdf."
    ]


@pytest.mark.parametrize(
    "name", ["Deliveries.CSV", "arrivals.tsv", "Plant - deliveries.csv", "deliveries 2026-01-05 (1).csv"]
)
def test_a_table_is_found_under_the_names_that_exports_give_it(tmp_path, name):
    (tmp_path / name).write_text(CLEAN, encoding="utf-8")
    assert [table.file for table in find(tmp_path).tables] == [name]


def test_two_files_for_one_table_are_refused(tmp_path):
    for name in ("deliveries.csv", "deliveries.tsv"):
        (tmp_path / name).write_text(CLEAN, encoding="utf-8")
    assert "so does deliveries.csv" in find(tmp_path).faults[0].problem


def test_a_part_called_total_is_data(tmp_path):
    assert values(read(tmp_path, "part,quantity\nTotal,5\nB,1\n"), "part") == ["Total", "B"]
    assert values(read(tmp_path, "part,quantity\nB,1\nTotal,5\n"), "part") == ["B", "Total"]


def test_a_last_row_that_says_only_total_is_not_data(tmp_path):
    assert values(read(tmp_path, "part,note\nB,new\nTotal,\n"), "part") == ["B"]
    assert values(read(tmp_path, "part,note\nB,new\nTotal,1\n"), "part") == ["B"]
    assert values(read(tmp_path, "part,urgent\nB,1\nTotal,1\n"), "part") == ["B", "Total"]


def test_an_empty_file_is_a_failed_export_not_an_empty_table(tmp_path):
    assert read(tmp_path, "").fatal[0].problem == "The file is empty"
    assert values(read(tmp_path, "part\n"), "part") == []


def test_input_past_the_limits_is_refused(tmp_path, monkeypatch):
    assert "columns" in read(tmp_path, "part" + "," * limits.COLUMNS + "\n").fatal[0].problem
    assert "longer than" in read(tmp_path, "part\n" + "x" * 200_000).faults[0].problem
    monkeypatch.setattr(limits, "TEXT_FILE_BYTES", 10)
    assert "larger than" in read(tmp_path, CLEAN).fatal[0].problem


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file or folder"):
        read_sheets(tmp_path / "nowhere")


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.text('\n\r,;"\t -.:/019eEaé%$€(\0', max_size=60)
    | st.binary(max_size=40).map(lambda data: data.decode("latin-1"))
)
def test_whatever_a_file_holds_each_row_is_read_or_faulted(tmp_path_factory, body):
    table = read(tmp_path_factory.mktemp("any"), f"part,quantity,price,due,cutoff,days\n{body}")
    faulted = {fault.row for fault in table.faults}
    assert table.fatal or all(part or row in faulted for part, row in table.frame[["part", "_row"]].rows())
