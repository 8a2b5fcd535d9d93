"""The published Hermes, run from its own environment in a throwaway home."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.servers import free_port, is_listening

PATIENCE_SECONDS = 180
HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
PASSWORD = "a long pass phrase"
DASHBOARD_TOKEN = "the-hosts-own-token"

CONFIG = """\
# The user's own comment.
model:
  provider: custom
  default: scripted
  base_url: "http://127.0.0.1:{port}/v1"
  api_key: unused
  context_length: 256000
security:
  tirith_enabled: false
  allow_lazy_installs: false
model_catalog:
  enabled: false
memory:
  nudge_interval: 0
skills:
  creation_nudge_interval: 0
"""


class Host:
    def __init__(self, environment, folder, model):
        self.programs, self.folder, self.model = environment / "bin", folder, model
        self.home = self.make_home(folder / "hermes")
        self.workspace = self.home / "plugin-data" / "andon"
        # The model's server refuses to be a proxy, which stops any program that Hermes starts from going out.
        proxies = dict.fromkeys(("http_proxy", "https_proxy"), f"http://127.0.0.1:{model.port}")
        self.env = proxies | {
            "no_proxy": "127.0.0.1",
            "PATH": f"{self.programs}{os.pathsep}{os.defpath}",
            "HOME": str(folder),
            "HERMES_HOME": str(self.home),
            "LANG": "C.UTF-8",
            "TERM": "xterm",
            "PYTHONPATH": str(HERE / "loopback_only"),
            "ANDON_TEST_PORTS": str(model.port),
            "ANDON_DEBUG": "1",
        }
        if url := os.environ.get("ANDON_DATABASE_URL"):
            self.env["ANDON_DATABASE_URL"] = url
            self.workspace.mkdir(parents=True)  # as SQLite would

    def make_home(self, home):
        home.mkdir(parents=True)
        (home / "config.yaml").write_text(CONFIG.format(port=self.model.port))
        (home / ".no-bundled-skills").touch()
        return home

    def run(self, program, *arguments, code=0, typed="", **env):
        done = subprocess.run(
            [self.programs / program, *map(str, arguments)],
            env=self.env | env,
            cwd=self.folder,
            input=typed,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def json(self, program, *arguments, **how):
        return json.loads(self.run(program, *arguments, "--json", **how).stdout)

    def chat(self, script, *options):
        """One turn of a real chat, in which the model plays the script."""
        self.model.play(script)
        self.run("hermes", "chat", "-Q", "-q", "What does the late controller delivery do to us?", *options)
        self.model.check()

    def add_plugin(self, folder, settings=""):
        shutil.copytree(folder, self.home / "plugins" / folder.name)
        with (self.home / "config.yaml").open("a") as config:
            config.write(f"{settings}plugins:\n  enabled:\n    - {folder.name}\n")

    @contextmanager
    def running(self, program, *arguments, terminal=None, **env):
        """Yields a function that waits for a condition, and fails with the output if the program ends first."""
        log = self.folder / "output.log"
        with log.open("w") as output:
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal or output)
            command = [self.programs / program, *arguments]
            streams["stdin"] = terminal or subprocess.DEVNULL
            process = subprocess.Popen(command, env=self.env | env, cwd=self.folder, start_new_session=True, **streams)

        def wait_for(condition, shown=log.read_text):
            deadline = time.monotonic() + PATIENCE_SECONDS
            while True:
                ended = process.poll() is not None
                if found := condition():
                    return found
                assert not ended, shown()
                assert time.monotonic() < deadline, shown()
                time.sleep(0.05)

        try:
            yield wait_for
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    @contextmanager
    def dashboard(self):
        port = free_port()
        options = "--host", "127.0.0.1", "--port", str(port), "--no-open", "--skip-build"
        with self.running("hermes", "dashboard", *options, HERMES_DASHBOARD_SESSION_TOKEN=DASHBOARD_TOKEN) as wait_for:
            wait_for(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}"
