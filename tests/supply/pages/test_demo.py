import json
import os
import pty
import re
import signal
import subprocess
import sys
import time

import httpx
import pytest

from andon.faces.cli import run
from tests.supply.plants import ORANGE, write_plant


def answer(capsys, *arguments):
    assert run([*arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_with_no_terminal_the_demo_does_the_main_job_and_ends(capsys):
    assert run(["demo"]) == 0
    shown = capsys.readouterr().out
    assert "now recommends priority" in shown
    assert "The sample company (SIMULATED)" in shown


def test_the_demo_erases_nothing_and_adds_nothing_twice(capsys, tmp_path):
    answer(capsys, "supply", "import", str(write_plant(tmp_path / "plant", **ORANGE)))
    first, second = answer(capsys, "demo"), answer(capsys, "demo")
    assert first["walkthroughs"]["supply"]["next_case"]["recommended"] == "priority"
    assert sum(each["desk"] == "supply" for each in first["waiting"]) == 3
    assert first["waiting"] == second["waiting"]
    assert answer(capsys, "supply", "check")["orders_total"] == 2
    assert answer(capsys, "supply", "playbook", "--simulated")["policy_version"] == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_in_a_terminal_the_demo_opens_a_browser_and_serves_until_interrupted(tmp_path):
    opened, opener = tmp_path / "opened", tmp_path / "browser"
    opener.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    opener.chmod(0o700)
    terminal, screen = pty.openpty()
    command, environment = [sys.executable, "-m", "andon", "demo"], os.environ | {"BROWSER": str(opener)}
    with subprocess.Popen(command, stdout=screen, stderr=subprocess.PIPE, text=True, env=environment) as demo:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", demo.stderr.readline())[0]
            deadline = time.monotonic() + 60
            while "data-refresh" in (today := httpx.get(url, trust_env=False, timeout=60).text):
                assert time.monotonic() < deadline
                time.sleep(0.1)
        finally:
            demo.send_signal(signal.SIGINT)
    os.close(terminal)
    os.close(screen)
    assert "Save 8 of 11 late orders" in today
    assert "Start the walkthrough" in today
    assert (opened.read_text().strip(), demo.returncode) == (url, 0)
