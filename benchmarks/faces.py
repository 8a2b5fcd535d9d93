"""Calls any operation through each face, and gives the CPU seconds that Andon's process spent on the call."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import process_time
from typing import Any

import httpx

from andon.base.operations import AnyOperation, Face
from andon.faces import tools
from andon.faces.web.api import Endpoint
from andon.ledger.context import Context
from benchmarks.command import andon, command_line, cpu_seconds_of, server_process

Inputs = Mapping[str, Any]
Call = Callable[[AnyOperation[Context], Inputs], float]

# Hermes's own loader and dispatcher, with no model.
HERMES = """
import json, sys
from hermes_cli.plugins import discover_plugins
from tools.registry import registry
discover_plugins()
for line in sys.stdin:
    print(registry.dispatch(**json.loads(line)), flush=True)
"""


def offers(face: Face | None, operation: AnyOperation[Context]) -> bool:
    """An agent's tool for a decision only asks a person, which is other work."""
    asks = face in (Face.HERMES, Face.MCP) and operation.tool and operation.tool.request
    return face is None or (face in operation.faces and not asks)


def in_process(context: Context) -> Call:
    def call(operation: AnyOperation[Context], inputs: Inputs) -> float:
        started = process_time()
        operation.run(context, inputs)
        return process_time() - started

    return call


def command(data: Path) -> Call:
    def call(operation: AnyOperation[Context], inputs: Inputs) -> float:
        words = operation.name.split()
        for each in (each for each in operation.parameters if each.name in inputs):
            value, option = inputs[each.name], [] if each.positional else [f"--{each.name.replace('_', '-')}"]
            words += option if value is True else [*option, *(value if each.container else [value])]
        return andon(*words, data=data).cpu_seconds

    return call


@contextmanager
def http(data: Path) -> Iterator[Call]:
    def call(operation: AnyOperation[Context], inputs: Inputs) -> float:
        endpoint = Endpoint(operation)
        fields = {alias: inputs[each.name] for alias, each in endpoint.others.items() if each.name in inputs}
        sent: dict[str, Any] = {"params" if endpoint.method == "GET" else "json": fields}
        if endpoint.upload and (path := inputs.get(endpoint.upload.name)):
            files = sorted(path.iterdir()) if path.is_dir() else [path]
            sent = {"data": fields, "files": [(endpoint.upload.name, (f.name, f.read_bytes())) for f in files]}
        started = cpu_seconds_of(server)
        reply = client.request(endpoint.method, endpoint.path.format_map(inputs), **sent)
        if reply.is_error:
            raise SystemExit(f"{operation.name}: {reply.text}")
        return cpu_seconds_of(server) - started

    with (
        server_process(data, "serve", "--no-jobs") as (server, url),
        httpx.Client(base_url=url, timeout=600, trust_env=False) as client,
    ):
        client.headers["X-Ops-CSRF"] = client.get("/audit").text.split('name="csrf-token" content="')[1].split('"')[0]
        yield call


@contextmanager
def hermes(data: Path, python: str, home: Path) -> Iterator[Call]:
    def call(operation: AnyOperation[Context], inputs: Inputs) -> float:
        name, arguments = _as_tool(operation, inputs)
        seconds, reply = _exchange(host, {"name": name, "args": arguments})
        if reply.get("error"):
            raise SystemExit(f"{name}: {reply}")
        return seconds

    home.mkdir(exist_ok=True)
    (home / "config.yaml").write_text("plugins: {enabled: [andon]}")
    with _piped([python, "-c", HERMES], HERMES_HOME=str(home), ANDON_DATA_DIR=str(data)) as host:
        yield call


@contextmanager
def mcp(data: Path) -> Iterator[Call]:
    def call(operation: AnyOperation[Context], inputs: Inputs) -> float:
        name, arguments = _as_tool(operation, inputs)
        seconds, reply = _exchange(server, _message("tools/call", id=2, params={"name": name, "arguments": arguments}))
        if reply["result"].get("isError"):
            raise SystemExit(f"{name}: {reply}")
        return seconds

    with mcp_server(data) as server:
        yield call


@contextmanager
def mcp_server(data: Path) -> Iterator[subprocess.Popen[str]]:
    """Over stdio, once it has listed its tools."""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "timing", "version": "1"}}
    with _piped(command_line(data, "mcp")) as server:
        _exchange(server, _message("initialize", id=0, params=hello))
        print(json.dumps(_message("notifications/initialized")), file=server.stdin)
        _exchange(server, _message("tools/list", id=1))
        yield server


def open_all(stack: ExitStack, context: Context, hermes_python: str | None) -> dict[Face | None, Call]:
    """None stands for the work alone."""
    data = context.data_dir
    faces = {None: in_process(context), Face.CLI: command(data), Face.HTTP: stack.enter_context(http(data))}
    if hermes_python:
        faces[Face.HERMES] = stack.enter_context(hermes(data, hermes_python, data.parent / "hermes"))
    return faces | {Face.MCP: stack.enter_context(mcp(data))}


def takes(face: Face | None, operation: AnyOperation[Context], inputs: Inputs) -> bool:
    return face not in (Face.HERMES, Face.MCP) or len(_as_tool(operation, inputs)[1]) == len(inputs)


def _as_tool(operation: AnyOperation[Context], inputs: Inputs) -> tuple[str, dict[str, Any]]:
    offer = tools.offers()[operation.tool.name]
    given = {name: each for name, each in offer.arguments.items() if each.input in inputs}
    return offer.name, {name: inputs[each.input][0] if each.one else inputs[each.input] for name, each in given.items()}


def _message(method: str, **rest: object) -> dict[str, object]:
    return {"jsonrpc": "2.0", "method": method, **rest}


def _piped(command: list[str], **variables: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | variables
    )


def _exchange(process: subprocess.Popen[str], message: object) -> tuple[float, Any]:
    started = cpu_seconds_of(process)
    print(json.dumps(message, default=str), file=process.stdin, flush=True)
    reply = json.loads(process.stdout.readline())
    return cpu_seconds_of(process) - started, reply
