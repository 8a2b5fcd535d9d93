"""What a person waits for before any work is done, and what an idle server costs.

python -m benchmarks.starting [--hermes PYTHON] [--no-bytecode] [--idle SECONDS] [--data WORKSPACE]
"""

import argparse
import json
import os
import shutil
import sysconfig
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

import httpx

import andon as package
from andon import app
from andon.base.operations import Caller
from andon.faces import tools
from andon.ledger import people, tokens
from andon.ledger.operations.deciding import inbox
from benchmarks.command import andon, command_line, cpu_seconds_of, server_process, timed, yardstick_seconds
from benchmarks.faces import mcp_server

ROUNDS = 3  # the sample company has as many mails
PASSWORD = "a benchmark's password"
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
Timings = dict[str, Callable[[], float]]


def commands(data: Path) -> Timings:
    """On the sample company's mails, with one person enrolled."""
    with app.open_context(data) as context:
        ids = [each.id for each in inbox(context, desk="sales").items if each.kind == "send_email"]
        people.add(context, "ann", PASSWORD)
    waiting, approved = iter(ids), iter(ids)

    def cpu(*words: object) -> float:
        return timed(command_line(data, *words), typed=PASSWORD).cpu_seconds

    return {
        "--help": partial(cpu, "--help"),
        "inbox": partial(cpu, "inbox"),
        "show": partial(cpu, "show", ids[0]),
        "approve, with a password": lambda: cpu("approve", next(waiting), "--as", "ann", "--password-stdin"),
        "execute": lambda: cpu("execute", next(approved)),
        "audit": partial(cpu, "audit"),
        "inbox in a new workspace": lambda: andon("inbox").cpu_seconds,
    }


def servers(data: Path) -> Timings:
    def mcp() -> float:
        with mcp_server(data) as server:
            return cpu_seconds_of(server)

    def mcp_over_http() -> float:
        with server_process(data, "mcp", "--http") as (server, url):
            headers = {"authorization": f"Bearer {token}", "accept": "application/json"}
            asked = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
            httpx.post(url, json=asked, headers=headers, timeout=60, trust_env=False).raise_for_status()
            return cpu_seconds_of(server)

    def page(folder: Path | None, *words: str, showing: str = "") -> float:
        with server_process(folder or mkdtemp(dir=data.parent), *words) as (server, url):
            while showing not in httpx.get(url, timeout=60, trust_env=False).text:
                time.sleep(0.2)
            return cpu_seconds_of(server)

    with app.open_context(data, Caller(name="ann", password=PASSWORD)) as context:
        token = tokens.issue(context, "timing", read_only=True).token
    return {
        "mcp, to its list of tools": mcp,
        "mcp --http, to its list of tools": mcp_over_http,
        "serve, to Today": partial(page, data, "serve"),
        "the first demo, to its first page": partial(page, None, "demo", "--no-browser"),
        "the first demo, to its decisions": partial(page, None, "demo", "--no-browser", showing="/proposals/p-"),
    }


def plugin(home: Path, python: str) -> Timings:
    def load(first: str) -> float:
        return float(timed([python, "-c", LOAD.format(first=first)]).output)

    (home / "config.yaml").write_text("plugins: {enabled: [andon]}")
    os.environ.update(HERMES_HOME=str(home))
    # Registering any slash command makes Hermes import its terminal library, which a chat loads anyway.
    return {"the plugin": partial(load, ""), "Andon's own part of that": partial(load, "import hermes_cli.commands")}


def go_without(bytecode: Path) -> None:
    """Python's own modules come compiled, whatever the installer does."""
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    for folder in (sysconfig.get_path("purelib"), *package.__path__):
        shutil.rmtree(bytecode / folder.lstrip("/"), ignore_errors=True)


def time_idling(data: Path, seconds: int) -> None:
    with server_process(data, "serve") as (server, _):
        time.sleep(seconds / 4)
        settled = cpu_seconds_of(server)
        time.sleep(seconds)
        share = (cpu_seconds_of(server) - settled) / seconds
    print(f"serve, with each job's first run: {settled:.2f} CPU s; then, idle, {share:.2%} of a core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--hermes", help="the Python of a Hermes that has Andon installed")
    parser.add_argument("--no-bytecode", action="store_true", help="compile Andon and its libraries at each start")
    parser.add_argument("--idle", type=int, default=120, help="how long to watch an idle server, or 0")
    parser.add_argument("--data", type=Path, help="the idle server's workspace, in place of the sample company")
    given = parser.parse_args()
    with TemporaryDirectory() as name:
        data = Path(name) / "data"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        if given.no_bytecode:
            os.environ["PYTHONPYCACHEPREFIX"] = str(Path(name) / "bytecode")
        andon("demo", data=data)
        timings = commands(data) | servers(data) | (plugin(Path(name), given.hermes) if given.hermes else {})
        if given.no_bytecode:
            go_without(Path(name) / "bytecode")
        for label, timing in timings.items():
            print(f"{label}: {median(timing() for _ in range(ROUNDS)):.3f} CPU s", flush=True)
        if given.idle:
            time_idling(given.data or data, given.idle)
    for toolset, offers in tools.toolsets().items():
        size = len(json.dumps([{"type": "function", "function": each.schema} for each in offers]))
        print(f"andon_{toolset}: {len(offers)} tools, {size:,} bytes of schema")
    print(f"Yardstick: {yardstick_seconds():.2f} s")


if __name__ == "__main__":
    main()
