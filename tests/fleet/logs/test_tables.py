from pathlib import Path

import pytest

from andon.base.errors import InputError
from andon.base.tables import delimited
from tests.fleet.logs.writing import command, report, write

EXAMPLE = Path(__file__).parents[3] / "examples" / "fleet"


def faults(folder, **tables):
    with pytest.raises(InputError) as refusal:
        report(folder, **tables)
    return [(fault.file, fault.row, fault.column, fault.value) for fault in refusal.value.faults]


def test_the_template_is_the_example_and_measures_alike_as_a_workbook(tmp_path, capsys):
    command(capsys, "fleet", "template", tmp_path / "csv")
    assert {file.name: file.read_text() for file in (tmp_path / "csv").iterdir()} == {
        file.name: file.read_text() for file in EXAMPLE.iterdir()
    }
    command(capsys, "fleet", "template", tmp_path / "fleet.xlsx")
    code, result = command(capsys, "fleet", "oee", EXAMPLE)
    assert (code, result["total"]["oee"], result["rows"][0]["shift_start"]) == (0, 0.768, "2026-03-02T06:00:00+00:00")
    assert command(capsys, "fleet", "oee", tmp_path / "fleet.xlsx") == (0, result)


def test_states_are_known_by_common_words_and_by_the_users_own(tmp_path):
    states = "Equipment;Timestamp;Status\na;09:00;ACTIVE\na;10:00;3\na;10:30;Stopped\na;11:00;UNAVAILABLE"
    total = report(tmp_path, states=states, state_words="word,state\n3.0,down\nstopped,planned").total
    assert (total.running_minutes, total.down_minutes, total.planned_minutes, total.unknown_minutes) == (
        60,
        30,
        150,
        60,
    )


def test_every_fault_is_named_at_once_and_an_unknown_word_only_once(tmp_path):
    assert faults(
        tmp_path,
        machines="machine,ideal_cycle_seconds\nA,10\na,12\nB,0",
        states="machine,start,end,state\nA,09:00,10:00,humming\nA,10:00,09:00,down\nA,11:00,12:00,humming",
        counts="time,machine,good\nsoon,A,1\n10:00,A,-4\n10:00,,1",
    ) == [
        ("machines.csv", 4, "ideal_cycle_seconds", "0"),
        ("machines.csv", 3, "machine", "a"),
        ("states.csv", 3, "end", None),
        ("states.csv", 2, "state", "humming"),
        ("counts.csv", 3, "good", "-4"),
        ("counts.csv", 2, "time", "soon"),
        ("counts.csv", 4, "machine", None),
    ]


@pytest.mark.parametrize("counts", [None, "time,machine,good", "time,machine\n10:00,A", "time,machine,good\nx,,y"])
def test_logs_with_nothing_to_measure_are_refused(tmp_path, capsys, counts):
    code, result = command(capsys, "fleet", "oee", write(tmp_path, counts=counts))
    assert (code, result["error"]["code"]) == (1, "bad_input")


@pytest.mark.parametrize(
    "time",
    [
        "2026-01-05T10:30:00Z",
        "2026-01-05T11:30:00.000+01:00",
        "2026-01-05 05:30-0500",
        "5 Jan 2026 10:30",
        "5.1.26 10:30",
    ],
)
def test_a_time_is_read_however_it_is_spelt(tmp_path, time):
    assert report(tmp_path, states=f"machine,time,state\nA,{time},down").total.down_minutes == 90


def test_a_scrap_column_that_looks_like_a_running_total_is_questioned(tmp_path):
    counts = "time,machine,counter,{}\n09:00,A,0,10\n10:00,A,300,12\n11:00,A,600,15\n12:00,A,900,19"
    assert any("scrap_counter" in str(each) for each in report(tmp_path, counts=counts.format("scrap")).warnings)
    assert report(tmp_path, counts=counts.format("scrap_counter")).total.scrap == 9


class TestInSlices:
    ROWS = tuple(
        f'A;{day:02}/01/2026 09:{minute:02};{"down" if minute % 10 else "running"};"tool\nbroke; é"'
        for day in (5, 6, 13)
        for minute in range(0, 60, 5)
    )

    def test_a_file_gives_the_same_result_and_a_late_date_settles_the_early_ones(self, tmp_path, monkeypatch):
        states = "\n".join(["Export", "machine;time;state;reason", *self.ROWS])
        whole = report(tmp_path, states=states)
        monkeypatch.setattr(delimited, "SLICE_BYTES", 300)
        assert report(tmp_path, states=states) == whole
        assert [row.day.day for row in whole.rows] == [5, 6, 13]

    def test_a_fault_cites_its_row_in_the_file(self, tmp_path, monkeypatch):
        monkeypatch.setattr(delimited, "SLICE_BYTES", 300)
        states = "\n".join(["machine;time;state;reason", *self.ROWS, "", "A;never;down;"])
        assert faults(tmp_path, states=states) == [("states.csv", 39, "time", "never")]

    def test_a_broken_later_slice_is_refused_by_name(self, tmp_path, monkeypatch):
        monkeypatch.setattr(delimited, "SLICE_BYTES", 300)
        states = "\n".join(["machine;time;state;reason", *self.ROWS, 'A;13/01/2026 11:00;down;"open'])
        assert faults(tmp_path, states=states) == [("states.csv", 38, None, None)]
