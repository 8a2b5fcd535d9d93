"""Scout's hooks. A hook holds up the turn, so these only queue it for one background thread."""

import atexit
import logging
import re
import sys
import threading
import time
from collections import deque

from andon import app
from andon.base.errors import AndonError
from andon.base.operations import Caller, Face
from andon.desks.scout.places import policy_file
from andon.faces.hermes.homes import plugin_workspace

_MOST_WAITING = 8  # behind a slow search, older turns are dropped
_EXIT_SECONDS = 5
# On the other platforms the writer is a job, a subagent, or someone in a chat app who may be a customer.
_AT_THE_DESKTOP = (None, "", "cli", "tui", "desktop", "acp")
# Hermes puts a subagent's answer, a program's output or a skill in the operator's place, opening with a bracket.
_NOT_TYPED = re.compile(
    r"\A\s*\[(?:[A-Z]{5}|The user |Continuing ).*|\n--- (?:Context Warnings|Attached Context) ---.*", re.DOTALL
)
_SESSION_START = object()


class Lookout:
    def __init__(self) -> None:
        self._waiting: deque[object] = deque(maxlen=_MOST_WAITING)
        self._changed = threading.Condition()
        self._started = self._busy = self._leaving = False
        self._said = ""

    def on_session_start(self, platform: object = None, **ignored: object) -> None:
        self._queue(_SESSION_START, platform)

    def post_llm_call(self, user_message: object = None, platform: object = None, **ignored: object) -> None:
        """Only the operator's own message is read: never the answer, the history or a tool's output."""
        self._queue(user_message, platform)

    def finish(self, seconds: float = _EXIT_SECONDS) -> bool:
        """Waits for what is queued, and says whether it is done."""
        with self._changed:
            return self._changed.wait_for(lambda: not (self._waiting or self._busy), seconds)

    def _queue(self, item: object, platform: object) -> None:
        # Hermes reviews a chat by giving itself a prompt, on a thread of this name.
        if platform not in _AT_THE_DESKTOP or threading.current_thread().name == "bg-review":
            return
        with self._changed:
            if not self._started:
                if not policy_file().exists():
                    return
                threading.Thread(target=self._work, name="andon-scout", daemon=True).start()
                atexit.register(self._leave)
                self._started = True
            self._waiting.append(item)
            self._changed.notify_all()

    def _leave(self) -> None:
        """A one-question chat ends at once. A long indexing is stopped, and goes on from there next time."""
        self._leaving = not self.finish()
        self.finish(1)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._waiting)
                item, self._busy = self._waiting.popleft(), True
            time.sleep(0.01)  # the hook returns before this thread competes for the interpreter
            try:
                self._handle(item)
            except (AndonError, OSError) as error:
                self._say(f"Scout is not running. {error}")
            except Exception as error:  # the thread must outlive a bug, and the error's text may quote the turn
                self._say(f"Scout failed on a turn ({type(error).__name__}).")

    def _handle(self, item: object) -> None:
        from andon.desks.scout.policy import Standing, read_policy

        reading = read_policy()  # each time, so that opting out takes effect at once
        if reading.standing is Standing.REFUSED and reading.policy.enabled:
            self._say(str(reading.reason))
        if reading.standing is not Standing.ON:
            return
        from andon.connectors import market_memory, toasts
        from andon.desks.scout.watching import Outside, Scout

        with app.open_context(plugin_workspace(), Caller(Face.HERMES, progress=self._go_on)) as context:
            scout = Scout(context, reading.policy, Outside(market_memory.MemorySearch, toasts.show))
            if item is _SESSION_START:
                scout.warm_up()
            elif text := _typed(item):
                scout.watch(text)

    def _go_on(self, *progress: object) -> None:
        if self._leaving:
            raise SystemExit

    def _say(self, problem: str) -> None:
        if problem != self._said:
            self._said = problem
            logging.getLogger(__name__).warning(problem)
            print(problem, file=sys.stderr)


def _typed(message: object) -> str:
    """What the operator wrote, less what Hermes added. A message with a picture is a list of parts."""
    parts = [each.get("text") for each in message if isinstance(each, dict)] if isinstance(message, list) else [message]
    text = "\n".join(part for part in parts if isinstance(part, str))
    return _NOT_TYPED.sub("", text).encode(errors="replace").decode()
