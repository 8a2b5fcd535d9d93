import io
import json

import pytest

from andon.faces.cli.command_line import CommandLine
from tests.cli import workshop
from tests.cli.workshop import run


@pytest.fixture
def answer(capsys, monkeypatch):
    def ask(*arguments, stdin=b"", code=0, **settings):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin), "utf-8", newline="\n"))
        assert run(*arguments, "--json", **settings) == code
        printed = json.loads(capsys.readouterr().out)
        return printed["error" if code else "got"]

    return ask


def test_what_is_not_typed_takes_the_declared_default(answer):
    got = answer("parts", "cut")
    assert (got["count"], got["grade"], got["dry_run"], got["tag"], got["delay"]) == (5, "fine", False, [], None)


def test_inputs_arrive_in_their_declared_types(capsys):
    typed = "a.dxf --count 7 --length-mm 2.5 --budget 0.10 --day 2027-03-31 --at 2027-03-31T14:00 --grade ROUGH"
    run("parts", "cut", *typed.split(), *["--saw", "band", "--dry-run", "--tag", "007", "--tag", "x"])
    shown = dict(map(str.strip, line.split(":", 1)) for line in capsys.readouterr().out.splitlines())
    assert shown["drawing"].endswith("Path('a.dxf')")
    assert (shown["count"], shown["length_mm"], shown["budget"]) == ("7", "2.5", "Decimal('0.10')")
    assert (shown["day"], shown["at"]) == ("datetime.date(2027, 3, 31)", "datetime.datetime(2027, 3, 31, 14, 0)")
    assert (shown["grade"], shown["saw"]) == ("<Grade.ROUGH: 'rough'>", "'band'")
    assert (shown["dry_run"], shown["tag"]) == ("True", "('007', 'x')")


def test_a_pair_splits_at_its_last_equals_sign(answer):
    assert answer("parts", "cut", "--delay", "A=B=2", "--delay", "Acme Ltd = 0")["delay"] == {"A=B": 2, "Acme Ltd": 0}


def test_the_shared_options_go_before_or_after_the_command(answer, capsys):
    assert answer("--data-dir", "here", "parts", "cut")["context"] == "here"
    assert answer("parts", "cut", "--data-dir", "there")["context"] == "there"
    run("--json", "parts", "cut")
    assert json.loads(capsys.readouterr().out)["got"]["context"] is None


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (["parts", "cut", "--count", "many"], "'many' is not a whole number"),
        (["parts", "cut", "--budget", "1,000"], "'1,000' is not a number"),
        (["parts", "cut", "--day", "3/4/27"], "'3/4/27' is not a date"),
        (["parts", "cut", "--grade", "smooth"], "'fine', 'rough'"),
        (["parts", "cut", "--delay", "A"], "PART=DAYS"),
        (["parts", "cut", "--delay", "A=soon"], "'soon' is not a number"),
        (["parts", "cut", "--delay", "A=1", "--delay", "A=2"], "'A' is given twice"),
        (["parts", "cut", "--as", "ann"], "--as"),
        (["--data-dir", "", "parts", "cut"], "'' is not a path"),
        (["settle", "--happened"], "ID..."),
        (["settle", "j1"], "'--happened' or '--did-not-happen'"),
        (["settle", "j1", "--happened", "--did-not-happen"], "not both"),
        (["review"], "No such command"),
    ],
)
def test_a_command_that_cannot_be_understood_exits_2_and_says_why(typed, said, answer, capsys):
    error = answer(*typed, code=2)
    assert error["code"] == "usage"
    assert said in error["message"]
    assert run(*typed) == 2
    printed = capsys.readouterr()
    assert (printed.out, said in printed.err) == ("", True)


def test_every_input_out_of_bounds_is_refused_at_once(answer):
    error = answer("parts", "cut", "--count", "0", "--length-mm", "nan", "--delay", "A=-1", code=1)
    assert [fault["problem"] for fault in error["faults"]] == [
        "The value for count must be at least 1, not 0",
        "The value for length mm must be a number, not nan",
        "The value for delay must be at least 0, not -1.0",
    ]


def test_a_refusal_exits_1_with_its_code(answer):
    assert answer("fail", "conflict", code=1) == {"code": "conflict", "message": str(workshop.FAILURES["conflict"])}


def test_bad_input_lists_each_fault_with_its_place(answer, capsys):
    first, second = answer("fail", "input", code=1)["faults"]
    assert (first["file"], first["row"], first["column"], first["value"]) == ("stock.csv", 3, "quantity", "ten")
    assert second["file"] == "bom.csv"
    assert run("fail", "input") == 1
    assert capsys.readouterr().err.splitlines() == [
        "Error: The input has 2 faults.",
        "  stock.csv, row 3, column quantity: 'ten' is not a number.",
        "  bom.csv: is empty.",
    ]


def test_a_refusal_cannot_drive_the_terminal(capsys):
    run("fail", "conflict")
    assert capsys.readouterr() == ("", "Error: The job \\x1b]0;x\\x07 has moved on.\n")


def test_a_file_that_the_system_refuses_is_named(answer):
    assert answer("fail", "system", code=1) == {"code": "system_error", "message": "plan.xlsx: Permission denied."}


def test_a_bug_is_never_mistaken_for_a_refusal(answer):
    assert answer("fail", "bug", code=1, catch_bugs=True)["code"] == "internal_error"
    with pytest.raises(KeyError):
        run("fail", "bug")


def test_warnings_stay_out_of_the_json(capsys):
    run("parts", "list", "1", "--json")
    assert capsys.readouterr() == ('{"names": ["part-0"]}\n', "The list is \\x1b[31mold.\n")


def test_deciding_with_no_name_reads_no_password(answer):
    got = answer("settle", "j1", "j2", "--did-not-happen", stdin=b"unread\n")
    assert got == {"ids": ["j1", "j2"], "happened": False, "name": None, "password": None}


@pytest.mark.parametrize("line", [" pä ss \n", " pä ss ", "\ufeff pä ss \r\n"])
def test_a_piped_password_loses_only_what_the_pipe_added(line, answer):
    got = answer("settle", "j1", "--happened", "--as", "ann", "--password-stdin", stdin=line.encode())
    assert (got["name"], got["password"]) == ("ann", " pä ss ")


def test_the_deciders_password_comes_before_a_new_one(answer):
    assert answer("enrol", "--as", "ann", "--password-stdin", stdin=b"a\nbb\n")["lengths"] == [1, 2]
    assert answer("enrol", "--password-stdin", stdin=b"bb\n")["lengths"] == [0, 2]


@pytest.mark.parametrize(
    ("typed", "stdin", "said"),
    [
        (["settle", "j1", "--happened", "--as", "ann"], b"a\n", "Add --password-stdin"),
        (["settle", "j1", "--happened", "--as", "ann", "--password-stdin"], b"", "did not hold ann's password"),
        (["enrol", "--as", "ann", "--password-stdin"], b"a\n", "ann's password, then the new password"),
        (["enrol", "--password-stdin"], b"caf\xe9\n", "not UTF-8"),
        (["enrol", "--password-stdin"], b"a" * 5000, "shorter than"),
    ],
    ids=["no flag", "nothing piped", "one of two", "not text", "too long"],
)
def test_a_missing_or_unreadable_password_is_refused(typed, stdin, said, answer):
    assert said in answer(*typed, stdin=stdin, code=1)["message"]


def test_help_comes_from_the_declaration(capsys):
    assert run("--help") == run("parts", "--help") == run("parts", "cut", "-h") == 0
    shown = " ".join(capsys.readouterr().out.split())
    for expected in (
        "parts Work on parts. settle Settle some jobs.",
        "cut Cut parts to length. list List parts.",
        "Usage: andon parts cut [OPTIONS] [DRAWING] Cut parts to length. Offcuts go back to stock.",
        "DRAWING The drawing to follow.",
        "--count N How many. Default: 5.",
        "--delay PART=DAYS A wait. May be repeated.",
    ):
        assert expected in shown


def test_a_secret_cannot_be_typed_on_the_command_line(answer):
    assert "No such option" in answer("enrol", "--new-password", "x", code=2)["message"]


def test_two_commands_cannot_share_a_name():
    with pytest.raises(ValueError, match="parts cut"):
        CommandLine([workshop.cut, workshop.cut], {}, workshop.open_context)
