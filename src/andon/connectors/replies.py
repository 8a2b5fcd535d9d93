"""Reads an HTTP reply within limits. httpx times only each wait, so a server that trickles would never be cut off."""

from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import httpx


def body_within(response: "httpx.Response", longest_bytes: int, deadline: float) -> bytes | None:
    """None once it is too long, or `monotonic()` has passed the deadline."""
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > longest_bytes or monotonic() > deadline:
            return None
    return bytes(body)
