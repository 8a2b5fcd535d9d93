"""Long work, in threads of its own so that it holds up no other page."""

import secrets
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from andon.base.errors import AndonError
from andon.base.languages import Words
from andon.faces.web.refusals import unexpected
from andon.ledger.context import Context
from andon.ledger.pages import Download, Go, Show, Work

_MOST_HEAVY, _MOST_LIGHT = 4, 200
_MOST_KEPT = 20


@dataclass
class Running:
    title: Words
    owner: str | None
    heavy: bool
    id: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    done: float = 0
    total: float | None = None
    warnings: list[Words] = field(default_factory=list)
    ended: threading.Event = field(default_factory=threading.Event)
    outcome: Show | Go | Download | AndonError | None = None
    seen: bool = False

    def progress(self, stage: str, done: float, total: float | None, /) -> None:
        self.done, self.total = done, total


class Works:
    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self._all: list[Running] = []
        self._lock = threading.Lock()

    def start(self, work: Work, context: Context, cleanup: ExitStack | None = None) -> Running:
        """It takes over `cleanup`, to be closed when it ends."""
        running = Running(work.title, context.person_id, work.heavy)
        own = context.for_caller(replace(context.caller, warn=running.warnings.append, progress=running.progress))
        own.person_id = context.person_id
        with self._lock:
            under_way = [each for each in self._all if not each.ended.is_set()]
            if sum(each.heavy == work.heavy for each in under_way) >= (_MOST_HEAVY if work.heavy else _MOST_LIGHT):
                raise AndonError("Andon is busy with other work.", code="busy")
            # Other people's clicks must not push out an outcome that its owner has yet to see.
            ended = sorted((each for each in self._all if each not in under_way), key=lambda each: not each.seen)
            self._all = [*ended[-_MOST_KEPT:], *under_way, running]
        held = cleanup.pop_all() if cleanup else ExitStack()
        threading.Thread(target=self._run, args=(work, own, running, held), name="andon-work", daemon=True).start()
        return running

    def of(self, owner: str | None) -> list[Running]:
        return [each for each in self._all if each.owner == owner]

    def _run(self, work: Work, context: Context, running: Running, cleanup: ExitStack) -> None:
        try:
            with cleanup:
                running.outcome = work.run(context)
        except Exception as error:
            running.outcome = unexpected(error, self._report)
        finally:
            running.ended.set()
