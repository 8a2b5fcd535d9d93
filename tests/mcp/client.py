"""The official client as a program, so that it can run under either SDK: a request a line in, its result out.

Its argument is a server's address, with the token in TOKEN, or else options for `andon mcp`.
"""

import json
import os
import sys
from contextlib import asynccontextmanager

import anyio
from mcp import ClientSession, StdioServerParameters
from mcp.client import streamable_http
from mcp.client.stdio import stdio_client


@asynccontextmanager
async def connected(arguments):
    if arguments and arguments[0].startswith("http://"):
        http = getattr(streamable_http, "httpx2", None) or streamable_http.httpx
        headers = {"authorization": f"Bearer {os.environ['TOKEN']}"}
        async with (
            http.AsyncClient(headers=headers, timeout=60, trust_env=False) as client,
            streamable_http.streamable_http_client(arguments[0], http_client=client) as streams,
        ):
            yield streams[:2]
    else:
        words = ["-m", "andon", "mcp", *arguments]
        async with stdio_client(
            StdioServerParameters(command=sys.executable, args=words, env={**os.environ})
        ) as streams:
            yield streams


async def main():
    async with connected(sys.argv[1:]) as streams, ClientSession(*streams) as session:
        await session.initialize()
        while line := await anyio.to_thread.run_sync(sys.stdin.readline):
            method, *arguments = json.loads(line)
            print((await getattr(session, method)(*arguments)).model_dump_json(by_alias=True), flush=True)


if __name__ == "__main__":
    anyio.run(main)
