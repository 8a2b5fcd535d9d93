"""Searches the marketplace's catalog through its memory API. docs/scout.md lists what is assumed of that API."""

import json
import os
from collections.abc import Iterator
from time import monotonic
from typing import Any

from andon.base.errors import AndonError
from andon.base.loopback import is_loopback
from andon.connectors.replies import body_within
from andon.desks.scout.policy import Standing, read_policy
from andon.ledger.context import Context
from andon.ledger.health import Finding, Health

TOKEN_VARIABLE = "ANDON_SCOUT_TOKEN"
_AGENT = "market:catalog"
_HITS = 10
_SECONDS = 5
_LARGEST_BYTES = 2_000_000


class MemorySearch:
    """It follows no redirect, so the words reach the policy's address alone."""

    def __init__(self, address: str) -> None:
        import httpx

        try:
            self._url = httpx.URL(f"{address.rstrip('/').removesuffix('/memory/search')}/memory/search")
        except httpx.InvalidURL:
            self._url = httpx.URL()
        self._local = is_loopback(self._url.host)
        if not self._url.host or self._url.userinfo or self._url.scheme not in ("https", "http" * self._local):
            problem = "memory_url must begin with https://, except on loopback, and hold no password."
            raise AndonError(f"{problem} A token goes in {TOKEN_VARIABLE}.", code="bad_policy")

    def __call__(self, words: str) -> list[dict[str, Any]]:
        import httpx

        try:
            reply = json.loads(self._post({"agent_id": _AGENT, "query": words, "limit": _HITS}))
        except (httpx.HTTPError, ValueError, RecursionError) as error:  # its text could quote the token
            raise _failed(f"gave no usable answer ({type(error).__name__})") from None
        hits = reply.get("results") if isinstance(reply, dict) else reply
        if not isinstance(hits, list):
            raise _failed("answered with no list of results")
        return [_flattened(hit) for hit in hits[:_HITS] if isinstance(hit, dict)]

    def _post(self, body: dict[str, Any]) -> bytes:
        import httpx

        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        deadline = monotonic() + _SECONDS
        with httpx.stream(
            "POST", self._url, json=body, headers=headers, timeout=_SECONDS, trust_env=not self._local
        ) as response:
            if not response.is_success:
                raise _failed(f"answered {response.status_code}")
            if (content := body_within(response, _LARGEST_BYTES, deadline)) is None:
                raise _failed(f"took more than {_SECONDS} seconds or {_LARGEST_BYTES:,} bytes")
        return content


def _flattened(hit: dict[str, Any]) -> dict[str, Any]:
    metadata = hit["metadata"] if isinstance(hit.get("metadata"), dict) else {}
    return {"description": hit.get("content"), **hit, **metadata, "score": hit.get("score")}


def _failed(how: str) -> AndonError:
    return AndonError(f"The memory API {how}.", code="search_failed")


def check(context: Context) -> Iterator[Finding]:
    """It does not call the server."""
    reading = read_policy()
    if reading.standing is Standing.ON and reading.policy.is_remote:
        MemorySearch(reading.policy.memory_url)
        yield Health.OK, f"Listed words go to {reading.policy.memory_url}."
