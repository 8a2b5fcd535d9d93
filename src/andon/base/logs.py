"""The structured log: one JSON object to a line. A field is an id, a name from the code or a number, never text."""

import json
import logging
import sys
from datetime import UTC, datetime
from logging.handlers import WatchedFileHandler

from andon.base.errors import AndonError

_LOG = logging.getLogger("andon.events")
_LOG.propagate = False  # a host's own log gets nothing that was not asked for


def write_to(destination: str) -> None:
    """A file, which may be rotated while it is open, or `-` for stderr."""
    handler = logging.StreamHandler(sys.stderr) if destination == "-" else WatchedFileHandler(destination, "a", "utf-8")
    _LOG.handlers = [handler]
    _LOG.setLevel(logging.INFO)


def log(event: str, **fields: str | float | None) -> None:
    if _LOG.handlers:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        _LOG.info(json.dumps({"time": now, "event": event, **fields}))


def code_of(error: BaseException) -> str:
    """What kind of failure it is. Its message may quote an address or a password."""
    return error.code if isinstance(error, AndonError) else type(error).__name__
