"""What one running control room holds between requests."""

import secrets
from contextlib import suppress
from functools import cached_property

from andon.faces.web.guards import Exposure
from andon.faces.web.work import Running, Works
from andon.ledger.context import Context
from andon.ledger.pages import Pages


class Room:
    def __init__(self, context: Context, exposure: Exposure, *, patience_seconds: float = 0.4) -> None:
        self.context = context
        self.exposure = exposure
        self.patience_seconds = patience_seconds  # work that ends within this shows no progress page
        self.csrf = secrets.token_urlsafe(32)
        self.works = Works(context.caller.warn)
        self.opening: Running | None = None  # a demo's loading of its sample company

    @property
    def is_opening(self) -> bool:
        return self.opening is not None and not self.opening.ended.is_set()

    def prepare(self) -> None:
        for desk in self.desks.values():
            with suppress(Exception):  # the page that needs it tries again, and says what went wrong
                desk.prepare(self.context)

    @cached_property
    def desks(self) -> dict[str, Pages]:
        return {desk.name: desk.pages() for desk in self.context.desks.values() if desk.pages}
