"""Shows a short notice on this desktop: by notify-send, or else as a toast in Herdr."""

import json
import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path

from andon.desks.scout.policy import Standing, read_policy
from andon.ledger.context import Context
from andon.ledger.health import Finding, Health

_SECONDS = 3
_LONGEST_REPLY_BYTES = 65_536


def show(title: str, body: str) -> str | None:
    """Says which of them showed it, if either did."""
    return "notify-send" if _by_notify_send(title, body) else "herdr" if _by_herdr(title, body) else None


def _by_notify_send(title: str, body: str) -> bool:
    command = ["notify-send", "--app-name=Andon", "--", title, body]
    quiet = subprocess.DEVNULL
    try:
        return subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=_SECONDS).returncode == 0
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return False


def _herdr_socket() -> Path:
    """As Herdr's own command finds it."""
    if named := os.environ.get("HERDR_SOCKET_PATH"):
        return Path(named)
    folder, session = Path.home() / ".config/herdr", os.environ.get("HERDR_SESSION")
    return (folder / "sessions" / session if session else folder) / "herdr.sock"


def _by_herdr(title: str, body: str) -> bool:
    if not _herdr_socket().is_socket():
        return False
    request = {"id": "andon_scout", "method": "notification.show", "params": {"title": title, "body": body}}
    try:
        with socket.socket(socket.AF_UNIX) as herdr:
            herdr.settimeout(_SECONDS)
            herdr.connect(str(_herdr_socket()))
            herdr.sendall(f"{json.dumps(request)}\n".encode())
            with herdr.makefile("rb") as replies:
                return json.loads(replies.readline(_LONGEST_REPLY_BYTES))["result"]["shown"] is True
    except (OSError, ValueError, KeyError, TypeError):
        return False


def check(context: Context) -> Iterator[Finding]:
    """It shows nothing."""
    if read_policy().standing is not Standing.ON:
        return
    found = ["notify-send"] * bool(shutil.which("notify-send")) + ["Herdr"] * _herdr_socket().is_socket()
    if found:
        yield Health.OK, f"Proposals are shown by {', or else '.join(found)}."
    else:
        yield Health.WARNING, "There is neither notify-send nor Herdr, so only `andon scout status` shows proposals."
