"""The checks that `andon doctor` runs on a workspace. Desks and connectors add theirs in `app.CHECKS`."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from andon.base.errors import AndonError
from andon.ledger.context import Context


class Health(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    WARNING = "warning"
    FAILED = "failed"


Finding = tuple[Health, str]


class Check(NamedTuple):
    """`run` says what it found and, unless all is well, what to do. A refusal that it raises is a failure."""

    name: str
    run: Callable[[Context], Iterable[Finding]]


def _data_folder(context: Context) -> Iterator[Finding]:
    folder = context.data_dir
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.R_OK | os.W_OK | os.X_OK)):
        yield Health.FAILED, f"{nearest} is not a folder that you can write to. Choose another with --data-dir."
    else:
        yield Health.OK, f"{folder}" if nearest == folder else f"{folder} will be made when it is first used."


def unknown_sections(known: Collection[str], context: Context) -> Iterator[Finding]:
    """A section is checked only by the part that reads it, so nothing else would notice a misspelt one."""
    for name in context.settings.sections:
        if name not in known:
            yield Health.WARNING, f"Nothing reads [{name}] in andon.toml. The sections are: {', '.join(known)}."


def is_unused(context: Context) -> bool:
    """Opening the store would create it."""
    from andon.store.database import DATABASE_FILE

    return not (context.settings.database_url or (context.data_dir / DATABASE_FILE).exists())


def require_workspace(context: Context) -> None:
    if is_unused(context):
        raise AndonError(f"There is no workspace in {context.data_dir}. Name it with --data-dir.", code="not_found")


def _database(context: Context) -> Iterator[Finding]:
    if is_unused(context):
        yield Health.SKIPPED, "Nothing is stored yet."
        return
    with context.read() as tx:
        engine = tx.db.dialect.name
        # PostgreSQL checks its pages as it reads them.
        verdict = tx.db.exec_driver_sql("PRAGMA quick_check(1)").scalar() if engine == "sqlite" else "ok"
    if verdict == "ok":
        yield Health.OK, f"The {engine} store opens, and has this release's format."
    else:
        yield Health.FAILED, f"The store is damaged. Restore it from a backup. SQLite says: {verdict}"


def _audit_trail(context: Context) -> Iterator[Finding]:
    from andon.ledger import inbox

    if is_unused(context):
        yield Health.SKIPPED, "There are no entries."
        return
    with context.read() as tx:
        trail = inbox.trail(tx, verify=True, expect=None, limit=1, before=None)
    yield (Health.OK, f"Intact up to entry {trail.total:,}.") if trail.intact else (Health.FAILED, str(trail.problem))


def has_people(context: Context) -> bool:
    from andon.ledger import people

    if is_unused(context):
        return False
    with context.read() as tx:
        return people.anyone_enrolled(tx)


def _people(context: Context) -> Iterator[Finding]:
    if has_people(context):
        yield Health.OK, "Only enrolled people can decide."
    else:
        yield Health.FAILED, "Nobody is enrolled, so whoever can run a command can approve. Run: andon people add NAME"


def _model(context: Context) -> Iterator[Finding]:
    if model := context.model():
        yield Health.OK, f"{model.name} is set up under [model]. It was not called."
    else:
        yield Health.SKIPPED, "None is set up, and none is needed. Inside Hermes, Andon uses Hermes's."


CHECKS = (
    Check("data folder", _data_folder),
    Check("database", _database),
    Check("audit trail", _audit_trail),
    Check("people", _people),
    Check("model", _model),
)
