"""How much loading the plugin adds to Hermes's start. Run it with the Python of Hermes's environment."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from command import yardstick_seconds

ROUNDS = 9
# Only the entry point's import and `register` are timed, in a process that has loaded no more than Hermes's loader.
LOAD = """
import time
from hermes_cli.plugins import PluginManager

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


def load_seconds(folder: Path) -> float:
    env = {"HOME": str(folder), "HERMES_HOME": str(folder), "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    return float(subprocess.check_output([sys.executable, "-c", LOAD], env=env | {"PATH": os.defpath}))


def main() -> None:
    from andon.faces import tools

    with TemporaryDirectory() as name:
        (Path(name) / "config.yaml").write_text("plugins: {enabled: [andon]}")
        _compiling, *seconds = [load_seconds(Path(name)) for _ in range(1 + ROUNDS)]
    print(f"Loading the plugin: {median(seconds):.3f} CPU s (median of {ROUNDS}; slowest {max(seconds):.3f})")
    for toolset, offers in tools.toolsets().items():
        size = len(json.dumps([{"type": "function", "function": each.schema} for each in offers]))
        print(f"andon_{toolset}: {len(offers)} tools, {size:,} bytes of schema")
    print(f"Yardstick: {yardstick_seconds():.2f} s")


if __name__ == "__main__":
    main()
