"""How a mail carries its key: in its Message-ID, and in a header of its own, since some servers replace that id."""

import re

KEY_HEADER = "X-Andon-Key"
KEY = re.compile(r"[a-z0-9-]{1,64}")
_IN_ID = re.compile(rf"<andon\.({KEY.pattern})@")


def id_prefix(key: str) -> str:
    return f"andon.{key}@"


def message_id(key: str, sender: str) -> str:
    return f"<{id_prefix(key)}{sender.rpartition('@')[2]}>"


def keys_in(ids: str) -> list[str]:
    return _IN_ID.findall(ids)
