"""The backup file: a ZIP of a manifest, the store as SQLite whatever its engine, and the data folder's own files."""

import json
import os
import re
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import TypeAdapter

from andon.base.errors import AndonError
from andon.base.settings import SETTINGS_FILE
from andon.ledger.context import Context
from andon.ledger.keeping.tally import Tally
from andon.store.database import DATABASE_FILE

FORMAT = 1
MANIFEST = "manifest.json"
FILES = "files"
_MAX_MANIFEST_BYTES = 1_000_000
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError, OverflowError)
_DATABASE_URL = re.compile(rb"""(?m)^(\xef\xbb\xbf)?[ \t]*["']?database_url["']?[ \t]*=.*\n?""")


def own_files(context: Context, folder: Path) -> Iterator[Path]:
    """Those of a data folder that belong to the workspace, relative to it."""
    for name in (SETTINGS_FILE, *(name for desk in context.desks.values() for name in desk.files)):
        found = (folder / name, *sorted((folder / name).rglob("*")))
        yield from (each.relative_to(folder) for each in found if each.is_file())


def copy_file(source: Path, target: Path) -> None:
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if source.suffix == ".db":  # another process may be writing to either
        with closing(sqlite3.connect(source)) as original:
            copy_pages(original, target)
    elif source.name == SETTINGS_FILE:
        # A restored workspace would otherwise open the store that the backup was taken from.
        target.write_bytes(_DATABASE_URL.sub(b"", source.read_bytes()))
    else:
        shutil.copyfile(source, target)


def copy_pages(original: sqlite3.Connection, target: Path) -> None:
    try:
        with closing(sqlite3.connect(target)) as copy:
            original.backup(copy)
    except sqlite3.Error as error:
        raise AndonError(f"The copy {target} cannot be made: {error}.", code="system_error") from None


def pack(folder: Path, tally: Tally, made_at: datetime, file: Path) -> None:
    """`folder` is on the same disk as `file`, which appears whole or not at all."""
    (folder / MANIFEST).write_text(json.dumps({"format": FORMAT, "made_at": made_at.isoformat(), **tally}, indent=1))
    members = sorted(each for each in folder.rglob("*") if each.is_file())
    packed = folder / "packed"
    packed.touch(mode=0o600)
    with packed.open("wb") as stream:
        with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for member in members:
                archive.write(member, member.relative_to(folder))
        stream.flush()
        os.fsync(stream.fileno())
    packed.replace(file)


def unpack(file: Path, folder: Path) -> tuple[Tally, datetime]:
    with ZipFile(file) as archive:
        with archive.open(MANIFEST) as stream:
            manifest = json.loads(stream.read(_MAX_MANIFEST_BYTES))
        if manifest["format"] != FORMAT:
            raise AndonError(f"{file} was made by a later Andon. Upgrade to restore it.", code="newer_format")
        archive.getinfo(DATABASE_FILE)
        if (size := sum(each.file_size for each in archive.infolist())) > shutil.disk_usage(folder).free // 2:
            raise AndonError(f"{file} holds {size:,} bytes, and the disk needs twice that free.", code="too_large")
        archive.extractall(folder)
    made_at = datetime.fromisoformat(manifest["made_at"]).astimezone(UTC)
    return TypeAdapter(Tally).validate_python(manifest), made_at


@contextmanager
def refusing_damage(file: Path) -> Iterator[None]:
    """Around all that reads a backup, since a spoilt row shows only when it is used."""
    try:
        yield
    except _DAMAGE as error:
        raise AndonError(f"{file} is not a backup that Andon made, or it is damaged.", code="bad_backup") from error


def is_backup(file: Path) -> bool:
    try:
        with ZipFile(file) as archive:
            return {MANIFEST, DATABASE_FILE} <= set(archive.namelist())
    except BadZipFile:
        return False
