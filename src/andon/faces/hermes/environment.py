"""The Python environment that Hermes runs in, which need not be the one that this command runs in."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from andon.faces.hermes.homes import PLUGIN, hermes_root

_ASK_SECONDS = 60
_QUESTION = f"""
import json
from importlib.metadata import entry_points, version
ours = [each.dist.version for each in entry_points(group="hermes_agent.plugins", name="{PLUGIN}")]
print(json.dumps([version("hermes-agent"), ours[0] if ours else None]))
"""


class Environment(NamedTuple):
    python: Path
    hermes_version: str
    andon_version: str | None

    @property
    def lack(self) -> str:
        """What to tell someone whose Hermes cannot import Andon."""
        python, source = shlex.quote(str(self.python)), shlex.quote(_source())
        return (
            f"Andon is not installed in Hermes's Python environment, so Hermes cannot load it. Install it there:\n"
            f"{python} -m pip install {source}\n"
            f"or, if that environment has no pip: uv pip install --python {python} {source}\n"
            "Then run `andon hermes install` again."
        )


def find_environment() -> Environment | None:
    for python in dict.fromkeys(_candidates()):
        try:
            answer = subprocess.run([python, "-I", "-c", _QUESTION], capture_output=True, timeout=_ASK_SECONDS)
            return Environment(python, *json.loads(answer.stdout))
        except (OSError, ValueError, subprocess.TimeoutExpired):
            continue
    return None


def _candidates() -> Iterator[Path]:
    yield Path(sys.executable)
    in_environment = "Scripts/python.exe" if os.name == "nt" else "bin/python"
    if command := shutil.which("hermes"):
        script = Path(command).resolve()
        with script.open(errors="replace") as file:
            named = Path(file.readline(1024).removeprefix("#!").strip())
        if named.is_absolute() and named.name.startswith("python"):
            yield named
        yield script.parents[1] / in_environment
    # Hermes's own installer puts a shell script on PATH, and the environment here.
    yield hermes_root() / "hermes-agent" / "venv" / in_environment


def _source() -> str:
    """Where this copy of Andon was installed from."""
    ours = metadata.distribution("andon")
    origin = json.loads(ours.read_text("direct_url.json") or "{}")
    if "vcs_info" in origin:
        return f"{origin['vcs_info']['vcs']}+{origin['url']}@{origin['vcs_info']['commit_id']}"
    url = str(origin.get("url", "PATH_TO_ANDON"))
    return url2pathname(urlsplit(url).path) if url.startswith("file:") else url
