"""One plain request for each call. Composio does not de-duplicate, so nothing is retried and no redirect followed."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic
from typing import Any
from urllib.parse import quote, urlsplit

from andon.base.errors import AndonError, Fault, InputError
from andon.base.loopback import is_loopback
from andon.base.settings import SETTINGS_FILE, Settings
from andon.connectors.replies import body_within

KEY_VARIABLE = "COMPOSIO_API_KEY"
LATEST = "latest"
_SERVICE = "https://backend.composio.dev"
_LONGEST_REPLY_BYTES = 100_000_000
# `successful: false` is also the answer when the app timed out, so only a plain refusal shows that nothing happened.
_REFUSAL = re.compile(
    r"invalid|validation|required|missing|unauthori[sz]ed|forbidden|permission|not.found|not.in.channel"
    r"|no connected account|not.authed|revoked|\b(400|401|403|404|422|429)\b",
    re.IGNORECASE,
)
_DOUBT = re.compile(r"time[d ]*out|deadline|internal|unavailable|response|connection|\b5\d\d\b", re.IGNORECASE)


class ComposioError(AndonError):
    code = "composio_failed"

    def __init__(self, problem: str, *, harmless: bool) -> None:
        super().__init__(f"Composio {problem}")
        self.harmless = harmless  # the call certainly had no effect


@dataclass(frozen=True)
class ComposioSettings:
    user_id: str = "default"
    base_url: str | None = None
    slack_channel: str | None = None
    accounts: Mapping[str, str] = field(default_factory=dict)  # by toolkit: a connected account's id
    versions: Mapping[str, str] = field(default_factory=dict)  # by toolkit
    slugs: Mapping[str, str] = field(default_factory=dict)  # for tools that Composio has renamed
    timeout_seconds: float = 45


class Composio:
    def __init__(self, settings: Settings) -> None:
        self.key = os.environ.get(KEY_VARIABLE, "").strip()
        named = "composio" in settings.sections
        self.is_set_up = named or bool(self.key)
        self.settings = settings.section("composio", ComposioSettings) if named else ComposioSettings()
        self.base_url = (os.environ.get("COMPOSIO_BASE_URL") or self.settings.base_url or _SERVICE).rstrip("/")
        try:
            address = urlsplit(self.base_url)
            self._local = is_loopback(address.hostname)
            safe = address.hostname and not address.username and address.port != 0
        except ValueError:
            safe = False
        if not (safe and address.scheme in (("https", "http") if self._local else ("https",))):
            raise InputError([Fault("composio.base_url must be like https://HOST", SETTINGS_FILE)], code="bad_settings")
        if not 0 < self.settings.timeout_seconds <= 600:
            raise InputError([Fault("composio.timeout_seconds must be above 0 and up to 600", SETTINGS_FILE)])

    def account(self, toolkit: str) -> str:
        """Whose account a call goes to, as a destination says it."""
        chosen = f", account {account}" if (account := self.settings.accounts.get(toolkit)) else ""
        return f"Composio user {self.settings.user_id}{chosen} at {urlsplit(self.base_url).netloc}"

    def version(self, toolkit: str) -> str:
        pinned = self.settings.versions.get(toolkit) or os.environ.get(f"COMPOSIO_TOOLKIT_VERSION_{toolkit.upper()}")
        return pinned or LATEST

    def require_ready(self) -> None:
        if not (self.key and self.key.isascii() and self.key.isprintable()):
            raise AndonError(f"Set {KEY_VARIABLE} to the key of your Composio project.", code="not_set_up")

    def execute(self, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        toolkit = _toolkit(tool)
        body = {"user_id": self.settings.user_id, "version": self.version(toolkit), "arguments": arguments}
        if account := self.settings.accounts.get(toolkit):
            body["connected_account_id"] = account
        reply = self._request("POST", f"execute/{self._slug(tool)}", json=body)
        if reply.get("successful") is not True:
            said = self._told(reply)
            refused = reply.get("successful") is False and _REFUSAL.search(said) and not _DOUBT.search(said)
            raise ComposioError(f"reports that {tool} failed: {said}", harmless=bool(refused))
        data = reply.get("data")
        data = data.get("response_data", data) if isinstance(data, dict) else None  # as older versions wrap it
        return data if isinstance(data, dict) else {}

    def arguments_of(self, tool: str) -> set[str]:
        schema = self._request("GET", self._slug(tool), params={"version": self.version(_toolkit(tool))})
        with understood(tool):
            return set(schema["input_parameters"]["properties"])

    def _slug(self, tool: str) -> str:
        return quote(self.settings.slugs.get(tool, tool), safe="")

    def _request(self, method: str, path: str, **content: Any) -> dict[str, Any]:
        import httpx

        self.require_ready()
        seconds = self.settings.timeout_seconds
        url, deadline = f"{self.base_url}/api/v3.1/tools/{path}", monotonic() + seconds
        try:
            with httpx.stream(
                method, url, headers={"x-api-key": self.key}, timeout=seconds, trust_env=not self._local, **content
            ) as response:
                if (body := body_within(response, _LONGEST_REPLY_BYTES, deadline)) is None:
                    raise ComposioError("sent too long an answer.", harmless=False)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise ComposioError(f"cannot be reached ({type(error).__name__}).", harmless=True) from None
        except httpx.HTTPError as error:
            raise ComposioError(f"gave no answer ({type(error).__name__}).", harmless=False) from None
        reply, status = _object(body), response.status_code
        if status != httpx.codes.OK:
            refused = response.is_client_error and status not in (httpx.codes.REQUEST_TIMEOUT, httpx.codes.CONFLICT)
            raise ComposioError(f"answered {status}: {self._told(reply)}", harmless=refused)
        return reply

    def _told(self, reply: Mapping[str, Any]) -> str:
        error = reply.get("error")
        said = error.get("message") if isinstance(error, dict) else error
        words = " ".join(str(said or "no reason was given.").replace(self.key, "…").split())
        return "".join(filter(str.isprintable, words[:300]))


@contextmanager
def understood(tool: str) -> Iterator[None]:
    """Around code that reads an answer, whose shape Composio may have changed."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError):
        raise ComposioError(f"answered {tool} in a form that Andon does not know.", harmless=False) from None


def _toolkit(tool: str) -> str:
    return tool.partition("_")[0].lower()


def _object(body: bytes) -> dict[str, Any]:
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}
