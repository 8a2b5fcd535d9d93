"""What only a real process shows: signals, pipes, terminals and what is loaded."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from importlib.metadata import version

import pytest

from andon import app
from andon.desks.supply.operations import cases
from tests.cli import workshop

WORKSHOP = [sys.executable, workshop.__file__]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")


def finish(*command, **environment):
    return subprocess.run(command, **PIPES, env=os.environ | environment, check=False)


class Terminal:
    def __init__(self, descriptor):
        self.descriptor, self.screen = descriptor, ""

    def wait_for(self, text):
        with suppress(OSError):  # the program has ended
            while text not in self.screen and select.select([self.descriptor], [], [], 30)[0]:
                self.screen += (chunk := os.read(self.descriptor, 4096).decode(errors="replace"))
                if not chunk:
                    break
        assert text in self.screen

    def answer(self, prompt, text):
        import termios

        self.wait_for(prompt)
        # Some releases of click print the prompt just before they turn the echo off.
        deadline = time.monotonic() + 10
        while termios.tcgetattr(self.descriptor)[3] & termios.ECHO and time.monotonic() < deadline:
            time.sleep(0.01)
        os.write(self.descriptor, f"{text}\n".encode())


@contextmanager
def at_a_terminal(*arguments):
    ours, theirs = os.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*WORKSHOP, *arguments], **streams, env=environment, start_new_session=True) as process:
        os.close(theirs)
        try:
            yield Terminal(ours)
        finally:
            process.kill()
            os.close(ours)


def test_the_version_is_the_packages():
    assert finish(sys.executable, "-m", "andon", "--version").stdout == f"andon {version('andon')}\n"


def modules_loaded_by(*words, **variables):
    done = finish(sys.executable, "-X", "importtime", "-m", "andon", *words, **variables)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_listing_a_desks_proposals_does_not_load_its_calculation():
    with app.open_context() as context:
        case = cases.plan(context, cases.seed(context).id)
        cases.propose(context, case.id, case.recommended, expected_revision=case.revision)
    loaded = modules_loaded_by("inbox")
    assert "sqlalchemy" in loaded
    assert not loaded & {"numpy", "polars", "pydantic", "alembic"}


def test_help_loads_no_heavy_library_or_result_and_creates_no_workspace(tmp_path):
    loaded = modules_loaded_by("--help", ANDON_DATA_DIR=str(tmp_path / "new"))
    assert "click" in loaded
    assert not loaded & {"numpy", "polars", "pydantic", "sqlalchemy", "alembic", "rich", "highspy", "argon2"}
    assert not {name for name in loaded if name.endswith((".results", ".reports", "views"))} - {"andon.base.views"}
    assert not (tmp_path / "new").exists()


def test_openblas_gets_one_thread_unless_the_user_chose(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    command = [*WORKSHOP, "grind", "0", "--json"]
    assert json.loads(finish(*command).stdout)["got"] == {"blas_threads": "1"}
    assert json.loads(finish(*command, OPENBLAS_NUM_THREADS="3").stdout)["got"] == {"blas_threads": "3"}


def test_a_bug_shows_a_traceback_only_on_request():
    assert "Traceback" not in finish(*WORKSHOP, "fail", "bug").stderr
    assert "Traceback" in finish(*WORKSHOP, "fail", "bug", ANDON_DEBUG="1").stderr


def test_text_that_the_console_cannot_show_is_spelled_out():
    done = finish(*WORKSHOP, "parts", "cut", "--tag", "Việt", PYTHONIOENCODING="ascii")
    assert "Vi\\u1ec7t" in done.stdout


@posix
def test_a_reader_that_stops_early_is_no_error():
    with subprocess.Popen([*WORKSHOP, "parts", "list", "20000"], **PIPES) as process:
        assert process.stdout.readline() == "Part\n"
        process.stdout.close()
        assert process.stderr.read().splitlines() == ["The list is \\x1b[31mold."]
    assert process.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_cannot_be_written_is_a_failure():
    done = finish("sh", "-c", '"$@" >/dev/full', "sh", *WORKSHOP, "parts", "cut", "--json")
    assert (done.returncode, done.stderr) == (1, "Error: No space left on device.\n")


@posix
def test_ctrl_c_ends_the_command_with_one_line():
    def listen():  # a test run in the background inherits an ignored SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen([*WORKSHOP, "grind", "60"], **PIPES, preexec_fn=listen) as process:
        assert process.stderr.readline() == "Started.\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "Interrupted.\n")
    assert process.returncode == 130


@posix
def test_long_work_shows_a_bar_at_a_terminal():
    with at_a_terminal("grind", "60") as terminal:
        terminal.wait_for("Grinding [/bold]")
        terminal.wait_for("25%")


@posix
def test_quick_work_shows_no_bar():
    with at_a_terminal("grind", "0") as terminal:
        terminal.wait_for("blas_threads")
    assert "Grinding" not in terminal.screen


def test_a_log_gets_no_bar():
    assert finish(*WORKSHOP, "grind", "0.8").stderr == "Started.\n"


@posix
def test_a_terminal_asks_for_passwords_without_showing_them():
    with at_a_terminal("enrol", "--as", "ann") as terminal:
        terminal.answer("Password for ann:", "hers")
        terminal.answer("New password:", "chosen")
        terminal.answer("Repeat", "chosen")
        terminal.wait_for("[4, 6]")
    assert "hers" not in terminal.screen
    assert "chosen" not in terminal.screen
