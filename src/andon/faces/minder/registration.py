"""Tells a Minder host where the connector is, for as long as it runs."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import httpx

from andon.base.errors import AndonError
from andon.base.loopback import is_loopback
from andon.faces.minder.replies import MODULE

HOST_VARIABLE, OWN_VARIABLE = "MINDER_URL", "MINDER_MODULE_CONNECTOR_URL"
EVERY_SECONDS: float = 30
_TIMEOUT_SECONDS = 3


@contextmanager
def registered(warn: Callable[[str], None]) -> Iterator[None]:
    """A host that is away is tried again, and is reported once."""
    host, own = (os.environ.get(name, "").strip() for name in (HOST_VARIABLE, OWN_VARIABLE))
    if not (host and own):
        yield
        return
    stop = threading.Event()

    def keep_registered() -> None:
        failing = False
        while True:
            problem = _tell(host, "register", {"module": MODULE, "connector_url": own})
            if problem and not failing:
                warn(f"The Minder host did not take the registration ({problem}). Trying again.")
            failing = problem is not None
            if stop.wait(EVERY_SECONDS):
                _tell(host, "deregister", {"module": MODULE})
                return

    thread = threading.Thread(target=keep_registered, name="andon-minder", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(4 * _TIMEOUT_SECONDS)


def _tell(host: str, verb: str, body: dict[str, str]) -> str | None:
    """What went wrong, without a reply's text or a secret."""
    try:
        _post(f"{host.rstrip('/')}/api/modules/{verb}", json=body, headers=_authorisation())
    except AndonError as error:
        return str(error)
    except httpx.HTTPStatusError as error:
        return f"status {error.response.status_code}"
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError) as error:
        return type(error).__name__
    return None


def _authorisation() -> dict[str, str]:
    url, secret = os.environ.get("KEYCLOAK_TOKEN_URL"), os.environ.get("MINDER_MODULE_CLIENT_SECRET")
    if not (url and secret):
        return {}
    if not (url.startswith("https://") or is_loopback(urlsplit(url).hostname)):
        raise AndonError("KEYCLOAK_TOKEN_URL must begin with https://, except on loopback")
    client = os.environ.get("MINDER_MODULE_CLIENT_ID", "minder-module")
    grant = {"grant_type": "client_credentials", "client_id": client, "client_secret": secret}
    return {"authorization": f"Bearer {_post(url, data=grant).json()['access_token']}"}


def _post(url: str, **parts: Any) -> httpx.Response:
    local = is_loopback(urlsplit(url).hostname)
    return httpx.post(url, timeout=_TIMEOUT_SECONDS, trust_env=not local, **parts).raise_for_status()
