"""Times a call of the agents' tools through each transport: python -m benchmarks.tools [PLANT]"""

import argparse
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import anyio
from mcp import ClientSession, StdioServerParameters
from mcp.client import streamable_http
from mcp.client.stdio import stdio_client

from andon import app
from andon.base.operations import Caller, Face
from andon.faces import tools
from andon.ledger import people, tokens
from benchmarks.command import command_line, serving

Calls = dict[str, tuple[dict[str, Any], int]]  # by tool: its arguments, and how often to call it


def prepare(data: Path, plant: Path | None) -> tuple[Calls, str]:
    (data / "andon.toml").write_text(f"[tools]\nfolders = {json.dumps([str(plant)] if plant else [])}")
    with app.open_context(data, Caller(Face.MCP)) as context:
        case = {"case_id": json.loads(tools.call(context, "ops_seed_demo", {}).text)["id"]}
        tools.call(context, "ops_plan", case)
        people.add(context.for_caller(Caller()), "Admin", password := os.urandom(12).hex())
        token = tokens.issue(context.for_caller(Caller(name="Admin", password=password)), "timing", read_only=True)
    calls: Calls = {"hbo_list_actions": ({}, 200), "ops_case": (case, 50)}
    return calls | ({"ops_check_plant": ({"plant": str(plant)}, 5)} if plant else {}), token.token


@asynccontextmanager
async def over_stdio(data: Path, token: str) -> AsyncIterator[Any]:
    program, *arguments = command_line(data, "mcp")
    async with stdio_client(StdioServerParameters(command=program, args=arguments, env={**os.environ})) as streams:
        yield streams


@asynccontextmanager
async def over_http(data: Path, token: str) -> AsyncIterator[Any]:
    http = getattr(streamable_http, "httpx2", None) or streamable_http.httpx
    with serving(data, "mcp", "--http") as url:
        async with (
            http.AsyncClient(headers={"authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as client,
            streamable_http.streamable_http_client(url, http_client=client) as streams,
        ):
            yield streams[:2]


async def time_calls(label: str, call: Any, calls: Calls) -> None:
    for name, (arguments, count) in calls.items():
        seconds = []
        for _ in range(count + 1):  # the first loads what the tool needs
            started = perf_counter()
            text = await call(name, arguments)
            seconds.append(perf_counter() - started)
        if "error" in json.loads(text):
            raise SystemExit(text)
        print(f"{label:11} {name:17} median {median(seconds[1:]) * 1000:7.1f} ms, {len(text.encode()):,} bytes")


async def measure(data: Path, plant: Path | None) -> None:
    calls, token = prepare(data, plant)

    async def directly(name: str, arguments: object) -> str:
        with app.open_context(data, Caller(Face.HERMES)) as context:
            return tools.call(context, name, arguments).text

    async def through_mcp(name: str, arguments: dict[str, Any]) -> str:
        return (await session.call_tool(name, arguments)).content[0].text

    await time_calls("in process", directly, calls)
    for label, transport in (("stdio", over_stdio), ("HTTP", over_http)):
        started = perf_counter()
        async with (
            transport(data, token) as streams,
            ClientSession(*streams) as session,
        ):
            await session.initialize()
            print(f"{label:11} ready in {perf_counter() - started:.2f} s")
            await time_calls(label, through_mcp, calls)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plant", nargs="?", type=lambda text: Path(text).absolute(), help="tables for ops_check_plant")
    plant = parser.parse_args().plant
    with TemporaryDirectory() as data:
        anyio.run(measure, Path(data), plant)


if __name__ == "__main__":
    main()
