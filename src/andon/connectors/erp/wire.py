"""One plain request for each call. Nothing is retried, and no redirect is followed."""

import json
import ssl
from collections.abc import Callable
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

import httpx

from andon.base.errors import AndonError
from andon.base.loopback import is_loopback
from andon.connectors.erp.settings import SECRET_VARIABLE, ErpSettings, secret
from andon.connectors.replies import body_within

_LONGEST_REPLY_BYTES = 100_000_000
_LONGEST_QUOTE = 400


class ErpError(AndonError):
    code = "erp_failed"

    def __init__(self, problem: str, *, harmless: bool = True, absent: bool = False) -> None:
        super().__init__(problem)
        self.harmless = harmless  # the call certainly had no effect
        self.absent = absent  # the site has no such model


class Wire:
    def __init__(self, erp: ErpSettings) -> None:
        self._erp, self.secret = erp, secret(erp)
        self.headers: dict[str, str] = {}
        address = urlsplit(erp.url)
        # Loading certificates is slow, and plain HTTP needs none.
        verify = _trusted(erp.ca_file) if address.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        local = is_loopback(address.hostname)
        self._client = httpx.Client(timeout=erp.timeout_seconds, verify=verify, trust_env=not local)

    def ask(
        self, method: str, path: str, *, hook: Callable[[dict[str, Any]], Any] | None = None, **content: Any
    ) -> tuple[int, Any]:
        """The status and the JSON of the answer, which is None if it has none."""
        title, deadline = self._erp.title, monotonic() + self._erp.timeout_seconds
        url = self._erp.url.rstrip("/") + path
        try:
            with self._client.stream(method, url, headers=self.headers, **content) as reply:
                if (body := body_within(reply, _LONGEST_REPLY_BYTES, deadline)) is None:
                    raise ErpError(f"{title}'s answer is too long or slow. Lower erp.page_size.", harmless=False)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL, UnicodeError) as error:
            cause = self.quoted(error if isinstance(error, httpx.ConnectError) else type(error).__name__)
            raise ErpError(f"{title} cannot be reached at {self._erp.url}: {cause}") from None
        except httpx.HTTPError as error:
            raise ErpError(f"{title} gave no answer ({type(error).__name__}).", harmless=False) from None
        try:
            return reply.status_code, json.loads(body, object_hook=hook)
        except (ValueError, RecursionError):
            return reply.status_code, None

    def refusal(self, said: object, *, absent: bool = False) -> ErpError:
        """For an error of the ERP's own that it rolled back."""
        return ErpError(f"{self._erp.title} refused: {self.quoted(said)}", absent=absent)

    def failure(self, status: int, said: object = None) -> ErpError:
        """For any other answer. A gateway may time out, or an ERP fail, after the commit."""
        title = self._erp.title
        if status == httpx.codes.UNAUTHORIZED:
            return ErpError(f"{title} does not accept the sign-in. Check {SECRET_VARIABLE}, and [erp].")
        turned_away = status in (httpx.codes.FORBIDDEN, httpx.codes.NOT_FOUND, httpx.codes.TOO_MANY_REQUESTS)
        told = f": {self.quoted(said)}" if said else ", in a form that Andon does not know. Check [erp]."
        return ErpError(f"{title} answered {status}{told}", harmless=turned_away)

    def quoted(self, said: object) -> str:
        text = str(said)
        for part in (self.secret, *(part for part in self.secret.split(":") if len(part) > 7)):
            text = text.replace(part, "…")
        words = "".join(filter(str.isprintable, " ".join(text.split())[:_LONGEST_QUOTE]))
        return words if words.endswith((".", "!", "?")) else f"{words}."

    def close(self) -> None:
        self._client.close()


def _trusted(ca_file: str) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file or None)
    except OSError as error:
        raise ErpError(f"erp.ca_file cannot be read: {error.strerror}.") from None
