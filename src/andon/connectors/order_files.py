"""Writes each purchase order, pull-in and reminder to a CSV file, for a person or a script to take to the ERP.

A file is first put in a hidden folder named after its key, which can be made only once, and then moved out of it.
So a key is written once, even if the file has since been taken away or a process dies in between.
"""

import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from andon.base.errors import AndonError
from andon.desks.supply.stored.document_files import file_name, write_document
from andon.desks.supply.stored.messages import CANNOT_WRITE
from andon.ledger.connector import Answer, Done, Reach, Refused
from andon.ledger.context import Context
from andon.ledger.records import Action

_KEYS = ".written"


@dataclass(frozen=True)
class _Settings:
    folder: str = "outbox"  # within the data folder, unless it is absolute


class OrderFiles:
    reach = Reach.FILE
    unique_keys = True

    def __init__(self, context: Context) -> None:
        self.destination = context.settings.section("order_files", _Settings).folder
        self._folder = context.data_dir / Path(self.destination).expanduser()

    def send(self, action: Action) -> Answer:
        waiting, file = self._paths(action)
        if not waiting.parent.exists():
            try:
                _put_aside(action, waiting)
            except (OSError, AndonError) as error:
                if not waiting.parent.exists():
                    cause = error.strerror if isinstance(error, OSError) else None
                    return Refused(CANNOT_WRITE(folder=str(self._folder), cause=cause or str(error)))
        with suppress(FileNotFoundError):
            waiting.replace(file)
        _sync(self._folder)
        return Done(str(file))

    def look_up(self, action: Action) -> Answer | None:
        waiting, file = self._paths(action)
        return Done(str(file)) if waiting.parent.exists() and not waiting.exists() else None

    def _paths(self, action: Action) -> tuple[Path, Path]:
        name = file_name(action)
        return self._folder / _KEYS / action.id / name, self._folder / name


def _put_aside(action: Action, waiting: Path) -> None:
    keys = waiting.parent.parent
    keys.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=keys, prefix=".") as scratch:
        draft = Path(scratch) / "draft"
        write_document(action, draft / waiting.name)
        # A folder that holds something cannot be renamed over, which is what makes the key unique.
        (draft / "key").touch()
        _sync(draft / waiting.name)
        _sync(draft)
        draft.rename(waiting.parent)
    _sync(keys)


def _sync(path: Path) -> None:
    # Windows and some shared drives cannot sync a folder.
    with suppress(OSError):
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
