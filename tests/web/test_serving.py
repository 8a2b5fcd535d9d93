import re
import subprocess
import sys
import time

import httpx

from andon import app
from andon.faces.cli import run
from andon.faces.web import serving
from andon.ledger.schema import jobs


def test_serve_listens_on_loopback_runs_the_jobs_and_stops_cleanly(data_dir):
    command = [sys.executable, "-m", "andon", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            assert "Today" in httpx.get(url, trust_env=False, timeout=60).text
            with app.open_context(data_dir) as context:
                for _ in range(300):
                    with context.read() as tx:
                        if started := set(tx.db.scalars(jobs.select())):
                            break
                    time.sleep(0.1)
        finally:
            server.terminate()
        assert server.communicate(timeout=30) == ("The control room has stopped.\n", "")
    assert ("ledger.expire" in started, server.returncode) == (True, 0)


def test_a_port_that_is_taken_is_refused_in_words(capsys):
    with serving.listen("127.0.0.1", 0) as taken:
        assert run(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "Choose another --port" in capsys.readouterr().err
