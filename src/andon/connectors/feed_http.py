"""Asks a feed's HTTP server, within limits of time and size."""

import ssl
from collections.abc import Mapping
from time import monotonic
from typing import Any

import httpx

from andon.connectors.replies import body_within
from andon.desks.fleet.feeds.declared import Feed
from andon.desks.fleet.feeds.reader import SourceError

_QUIET_SECONDS = 3
_LONGEST_SECONDS = 30
_LONGEST_REPLY_BYTES = 50_000_000


def trusted(feed: Feed) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=feed.ca_file or None)
    except OSError as error:
        raise SourceError(feed, f"has a ca_file that cannot be read: {error.strerror}.") from None


class FeedHttp:
    """It follows no redirect and uses no proxy, so it reaches the declared address alone."""

    def __init__(self, feed: Feed, transport: httpx.BaseTransport | None = None) -> None:
        self._feed = feed
        # Loading certificates is slow, and plain HTTP needs none.
        verify = trusted(feed) if feed.url.lower().startswith("https") else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._client = httpx.Client(timeout=_QUIET_SECONDS, transport=transport, trust_env=False, verify=verify)

    def get(self, path: str, query: Mapping[str, int] | None = None) -> tuple[int, bytes]:
        return self._ask("GET", path, params=query)

    def post(self, path: str, body: Mapping[str, Any], headers: Mapping[str, str]) -> tuple[int, bytes]:
        return self._ask("POST", path, json=body, headers=headers)

    def _ask(self, method: str, path: str, **parts: Any) -> tuple[int, bytes]:
        deadline = monotonic() + _LONGEST_SECONDS
        try:
            with self._client.stream(method, self._feed.url.rstrip("/") + path, **parts) as response:
                body = body_within(response, _LONGEST_REPLY_BYTES, deadline)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            problem = f"cannot be reached ({str(error) or type(error).__name__}). Check that it runs, and its address."
            raise SourceError(self._feed, problem) from None
        if body is None:
            limit = f"{_LONGEST_REPLY_BYTES // 10**6} MB or {_LONGEST_SECONDS} seconds"
            raise SourceError(self._feed, f"answered {path} with more than {limit}.")
        return response.status_code, body

    def close(self) -> None:
        self._client.close()
