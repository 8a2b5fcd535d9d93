"""What starting costs: --help, a light command, and the plugin's load: python -m benchmarks.starting [HERMES_PYTHON]"""

import json
import os
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from andon.faces import tools
from benchmarks.command import andon, median_run, timed, yardstick_seconds

ROUNDS = 11
# Only the entry point's import and `register` are timed, in a process that has loaded no more than Hermes's loader.
LOAD = """
import time
from hermes_cli.plugins import PluginManager
{first}
load = PluginManager._load_plugin

def timed(self, manifest):
    started = time.process_time()
    load(self, manifest)
    if manifest.name == "andon":
        assert self._plugins["andon"].enabled
        print(time.process_time() - started)

PluginManager._load_plugin = timed
PluginManager().discover_and_load()
"""


def time_commands(folder: Path) -> None:
    andon("supply", "seed", data=folder)
    for word in ("--help", "inbox"):
        print(f"andon {word}: {median_run(partial(andon, word, data=folder), ROUNDS).cpu_seconds:.3f} CPU s")


def time_plugin(folder: Path, python: str) -> None:
    (folder / "config.yaml").write_text("plugins: {enabled: [andon]}")
    os.environ.update(HOME=str(folder), HERMES_HOME=str(folder))
    # Registering any slash command makes Hermes import its terminal library, which a chat loads anyway.
    for label, first in (("Loading the plugin", ""), ("Andon's own part of that", "import hermes_cli.commands")):
        seconds = [float(timed([python, "-c", LOAD.format(first=first)]).output) for _ in range(ROUNDS)]
        print(f"{label}: {median(seconds):.3f} CPU s")


def main() -> None:
    with TemporaryDirectory() as name:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(name) / "bytecode")
        time_commands(Path(name))
        if len(sys.argv) > 1:
            time_plugin(Path(name), sys.argv[1])
    for toolset, offers in tools.toolsets().items():
        size = len(json.dumps([{"type": "function", "function": each.schema} for each in offers]))
        print(f"andon_{toolset}: {len(offers)} tools, {size:,} bytes of schema")
    print(f"Yardstick: {yardstick_seconds():.2f} s")


if __name__ == "__main__":
    main()
