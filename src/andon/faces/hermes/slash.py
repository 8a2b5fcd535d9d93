"""The `/ops` command, as Hermes hands it over, and who sent it."""

from contextvars import ContextVar
from typing import Any

SUMMARY = "List, approve or reject what waits for you in Andon"
ARGUMENTS = "[show ID | approve ID | reject ID REASON]"

# The gateway handles each message in a task of its own. Tasks that it starts inherit the list, so it is used up.
_arrived: ContextVar[list[Any] | None] = ContextVar("andon_arrived", default=None)


def note_sender(event: Any = None, **ignored: object) -> None:
    """Hermes 0.19 gives a command only its text, but shows this hook the message first, before it is authorised."""
    _arrived.set([event])


async def handle(text: str, source: Any = None) -> str:
    """Later hosts pass `source` to a handler that declares it."""
    import asyncio

    from andon.faces.hermes.deciding import answer

    arrived = _arrived.get()
    event = arrived.pop() if arrived else None
    # Another plugin or an alias may have changed the text, and then it is not the sender's word.
    if source is None and event is not None and event.get_command_args().strip() == text:
        source = event.source
    # The gateway's other chats must not wait for the store.
    return await asyncio.to_thread(answer, text, _account(source))


def _account(source: Any) -> str | None:
    platform, user = getattr(source, "platform", None), getattr(source, "user_id", None)
    if not (platform and user) or getattr(source, "is_bot", False):
        return None
    return f"{str(getattr(platform, 'value', platform)).lower()}:{user}"
