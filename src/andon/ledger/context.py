"""The first argument of every operation. It opens the settings and the store only when they are asked for."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from datetime import UTC, datetime
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from andon.base.errors import AndonError
from andon.base.operations import Caller

if TYPE_CHECKING:
    from andon.base.models import Model
    from andon.base.settings import Settings
    from andon.ledger.connector import Connector
    from andon.ledger.desk import Desk
    from andon.ledger.kind import Kind
    from andon.ledger.notices import Channel
    from andon.ledger.transaction import Transaction
    from andon.store.database import Store

# Takes the context and a sandbox, or `records.REAL`. For a connector called NAME:WHICH, it also takes WHICH.
Connect = Callable[..., "Connector"]

# 32 characters with no look-alikes, so that an id can be read out and typed.
_ID_CHARACTERS = bytes.maketrans(bytes(range(256)), b"0123456789abcdefghjkmnpqrstvwxyz" * 8)


def random_id(random_bytes: Callable[[int], bytes] = os.urandom) -> str:
    return random_bytes(8).translate(_ID_CHARACTERS).decode()


def system_clock() -> datetime:
    return datetime.now(UTC)


class Context:
    """One caller in one workspace, for one thread. `for_caller` makes another on the same store."""

    def __init__(
        self,
        data_dir: Path | None = None,
        caller: Caller | None = None,
        *,
        desks: Sequence[Desk] = (),
        connectors: Mapping[str, Connect] | None = None,
        open_model: Callable[[Settings], Model | None] = lambda settings: None,
        open_channels: Callable[[Context], Mapping[str, Channel]] = lambda context: {},
        readers: Mapping[str, Callable[..., Any]] | None = None,
        clock: Callable[[], datetime] = system_clock,
        new_id: Callable[[], str] = random_id,
    ) -> None:
        self.given_data_dir = data_dir
        self.caller = caller or Caller()
        self.desks = {desk.name: desk for desk in desks}
        self.connectors = connectors or {}
        self._open_model = open_model
        self.open_channels = open_channels
        self.readers = readers or {}  # each opens a source that is only read, for the desk that names it
        self.clock = clock
        self.new_id = new_id
        self.person_id: str | None = None  # set once the caller has proved who they are
        self.token_id: str | None = None  # the caller is a program with this API token
        self.unattended = False  # the worker is calling
        self.transaction: Transaction | None = None
        self._kinds: dict[str, dict[str, Kind]] = {}

    @cached_property
    def data_dir(self) -> Path:
        from andon.base.settings import find_data_dir

        return find_data_dir(self.given_data_dir)

    @cached_property
    def settings(self) -> Settings:
        from andon.base.settings import load_settings

        return load_settings(self.data_dir)

    @cached_property
    def store(self) -> Store:
        from andon.store.database import Store

        # Whatever is read from the store may hold any desk's messages.
        for module in ("andon.ledger.messages", *(name for desk in self.desks.values() for name in desk.messages)):
            import_module(module)
        return Store.open(self.data_dir, self.settings.database_url)

    def read(self) -> AbstractContextManager[Transaction]:
        """A consistent view of the store."""
        return self._begin(writing=False)

    def write(self) -> AbstractContextManager[Transaction]:
        """The workspace's one writing transaction. It commits, with its audit entries, unless the block raises."""
        return self._begin(writing=True)

    def kind(self, desk: str, name: str) -> Kind:
        if desk not in self._kinds and desk in self.desks:
            self._kinds[desk] = {kind.name: kind for kind in self.desks[desk].kinds()}
        if name not in self._kinds.get(desk, ()):
            raise AndonError(f"This Andon has no {desk} proposal of the kind {name!r}.", code="unknown_kind")
        return self._kinds[desk][name]

    def connector(self, name: str, sandbox: str = "") -> Connector:
        family, *which = name.split(":", 1)
        if family not in self.connectors:
            raise AndonError(f"The connector {name!r} is not set up.", code="unknown_connector")
        return self.connectors[family](self, sandbox, *which)

    def model(self) -> Model | None:
        """The host's own, else the one in the settings. Everything must work with none."""
        return self.caller.model or self._open_model(self.settings)

    def for_caller(self, caller: Caller) -> Self:
        other = copy(self)
        other.store = self.store
        other.caller, other.person_id, other.token_id, other.transaction = caller, None, None, None
        return other

    def close(self) -> None:
        if store := vars(self).pop("store", None):
            store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    @contextmanager
    def _begin(self, *, writing: bool) -> Iterator[Transaction]:
        from andon.ledger.transaction import Transaction

        if self.transaction is not None:
            # A second connection would wait for this one's lock for ever, so an inner block joins the outer.
            if writing and not self.transaction.writing:
                raise RuntimeError("A write cannot begin inside a read")
            yield self.transaction
            return
        with self.store.begin(writing=writing) as db:
            tx = self.transaction = Transaction(self, db, writing=writing)
            try:
                yield tx
                tx.seal()
            finally:
                self.transaction = None
        tx.log_entries()
