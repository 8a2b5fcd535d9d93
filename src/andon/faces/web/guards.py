"""What every request passes before it is routed, and the headers of every reply."""

import socket
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from andon.base.errors import AndonError, ForbiddenError
from andon.base.loopback import is_loopback
from andon.faces.web.refusals import as_json, unexpected

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}
_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})


@dataclass(frozen=True)
class Exposure:
    """Who can reach the server."""

    # The names that it answers to, besides the address that was dialled. None inside a host that checks them itself.
    hosts: frozenset[str] | None = _LOOPBACK
    public_origin: str | None = None
    private: bool = False  # others than this machine's users can, so nothing is shown without signing in

    @classmethod
    def of(cls, bound: str, public_url: str | None = None) -> Self:
        bound = bound.lower()
        names = {bound} if is_loopback(bound) else {bound, socket.gethostname().lower()}
        origin = None
        if public_url:
            public = (
                urlsplit(public_url.lower()) if _hostname(public_url.partition("//")[2].partition("/")[0]) else None
            )
            if not (public and public.hostname and public.scheme in ("http", "https")):
                raise AndonError("web.public_url must look like https://andon.example.com.", code="bad_settings")
            names.add(public.hostname)
            origin = f"{public.scheme}://{public.netloc}".removesuffix(":443" if public.scheme == "https" else ":80")
        return cls(_LOOPBACK | names, origin, private=not all(map(is_loopback, names)))


def guarded(app: ASGIApp, exposure: Exposure, report: Callable[[str], None]) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            _check(scope, exposure)
            await app(scope, receive, send_with_headers)
        except Exception as error:
            await as_json(unexpected(error, report))(scope, receive, send_with_headers)

    return guard


def own_path(scope: Scope) -> str:
    """Without the prefix under which the application is mounted."""
    return str(scope["path"]).removeprefix(scope.get("root_path", "")) or "/"


def _check(scope: Scope, exposure: Exposure) -> None:
    headers = Headers(scope=scope)
    hosts = headers.getlist("host")
    dialled = (scope.get("server") or ("",))[0] if exposure.private else ""
    name = _hostname(hosts[0]) if len(hosts) == 1 else None
    if not name or (exposure.hosts is not None and name not in exposure.hosts | {dialled}):
        raise ForbiddenError(
            "Andon does not answer to this name. See web.public_url in docs/web.md.", code="foreign_host"
        )
    own = (f"{scope['scheme']}://{hosts[0].lower()}", exposure.public_origin)
    if any(origin.lower() not in own for origin in headers.getlist("origin")):
        raise ForbiddenError("Requests from other sites are refused.", code="foreign_origin")
    if headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not _follows_a_link(scope, headers):
        raise ForbiddenError("Requests from other sites are refused.", code="cross_site")
    if "transfer-encoding" in headers:
        raise AndonError("Send the body with a Content-Length, not a Transfer-Encoding.", code="transfer_encoding")


def _follows_a_link(scope: Scope, headers: Headers) -> bool:
    """As from a chat message. It opens a page for its reader alone, and no page changes anything."""
    opens_a_page = (headers.get("sec-fetch-mode"), headers.get("sec-fetch-dest")) == ("navigate", "document")
    return opens_a_page and scope["method"] == "GET" and not own_path(scope).startswith("/api/")


def _hostname(authority: str) -> str | None:
    try:
        parts = urlsplit(f"//{authority}")
        parts.port  # noqa: B018 (it raises where the port is not a number)
    except ValueError:
        return None
    return parts.hostname if parts.netloc == authority and "@" not in authority else None
