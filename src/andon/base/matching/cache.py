"""A catalog's index on disk. It can be deleted at any time, and only entries that changed are worked out again."""

import json
import sqlite3
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile

import numpy as np

from andon.base.errors import AndonError
from andon.base.matching import lexical, semantic
from andon.base.matching.encoders import Encoder
from andon.base.matching.entries import MOST_PASSAGES, Entry, digest_of
from andon.base.matching.index import Index
from andon.base.matching.lexical import Arrays, Lexicon
from andon.base.matching.models import Models
from andon.base.matching.semantic import Meanings
from andon.base.progress import Progress, unwatched

_FORMAT = 4  # raised by any change to how entries are cut, counted or scored, or to the probes
_PASSAGES = MOST_PASSAGES, MOST_PASSAGES // 2  # by model: the multilingual one is ten times slower
_PROBES = "probes"
_SAVE_EVERY = 50
_MOST_OPEN = 4

_open: dict[Path, tuple[str, Index]] = {}
_locks: dict[Path, threading.Lock] = {}  # indexing one catalog must not hold up a search of another


def open_index(
    folder: Path, version: str, entries: Callable[[], Sequence[Entry]], models: Models, progress: Progress = unwatched
) -> Index:
    """`folder` is this catalog's own. `version` changes with the entries, which are fetched only when it is new."""
    encoders = [each for each in (models.english, models.multilingual) if each] if models.english else []
    key = digest_of([_FORMAT, version, [each.key for each in encoders]])
    with _locks.setdefault(folder, threading.Lock()):
        known, index = _open.pop(folder, ("", None))
        if index is None or known != key:
            index = _load(folder, key, encoders) or _build(folder, key, entries(), encoders, progress)
        _open[folder] = key, index
        for oldest in list(_open)[:-_MOST_OPEN]:
            _open.pop(oldest, None)
        return index


def _index(ids: list[str], parts: Sequence[Arrays], encoders: Sequence[Encoder], chance: Sequence[float] = ()) -> Index:
    return Index(ids, Lexicon(parts[0]), list(map(Meanings, parts[1:], encoders)), chance)


def _load(folder: Path, key: str, encoders: Sequence[Encoder]) -> Index | None:
    try:
        with (folder / "index.npz").open("rb") as file, np.load(file) as saved:
            about = json.loads(saved["about"].tobytes())
            if about["key"] != key:
                return None
            parts = [{name: saved[f"{at}.{name}"] for name in names} for at, names in enumerate(about["parts"])]
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        return None
    return _index(about["ids"], parts, encoders, about["chance"])


def _build(folder: Path, key: str, entries: Sequence[Entry], encoders: Sequence[Encoder], progress: Progress) -> Index:
    if not entries:
        return _index([], [lexical.assemble([])], [])
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = folder / "entries.db"
    try:
        parts = _parts(file, entries, encoders, progress)
    except sqlite3.OperationalError as error:
        raise AndonError(f"The search index {file} cannot be written: {error}.", code="system_error") from None
    except sqlite3.DatabaseError:  # it is damaged
        file.unlink(missing_ok=True)
        parts = _parts(file, entries, encoders, progress)
    index = _index([each.id for each in entries], parts, encoders)
    about = {"key": key, "ids": index.ids, "chance": list(index.chance.values()), "parts": list(map(list, parts))}
    arrays = {f"{at}.{name}": array for at, part in enumerate(parts) for name, array in part.items()}
    with TemporaryDirectory(dir=folder) as scratch:
        whole = Path(scratch, "index.npz")
        np.savez(whole, allow_pickle=False, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)
        whole.replace(folder / whole.name)
    return index


def _parts(file: Path, entries: Sequence[Entry], encoders: Sequence[Encoder], progress: Progress) -> list[Arrays]:
    digests = [each.digest for each in entries]
    with closing(sqlite3.connect(file, timeout=60)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS parts (kind, digest, content, PRIMARY KEY (kind, digest))")

        def of_each(kind: str, work: Callable[[Entry], bytes], stage: str) -> list[bytes]:
            wanted = {digest: partial(work, entry) for digest, entry in zip(digests, entries, strict=True)}
            done = _kept(db, kind, wanted, partial(progress, stage))
            return [done[digest] for digest in digests]

        parts = [lexical.assemble(of_each("terms", lexical.count_terms, "Indexing words"))]
        for encoder, most in zip(encoders, _PASSAGES, strict=False):
            embed = partial(semantic.embed, encoder=encoder, most_passages=most)
            probes = _kept(db, f"{_PROBES} {encoder.key}", {_PROBES: partial(semantic.embed_probes, encoder)})
            parts.append(
                semantic.assemble(of_each(f"{most} {encoder.key}", embed, "Indexing meanings"), probes[_PROBES])
            )
        gone = {digest for (digest,) in db.execute("SELECT digest FROM parts")} - {*digests, _PROBES}
        with db:
            db.execute("DELETE FROM parts WHERE digest IN (SELECT value FROM json_each(?))", [json.dumps([*gone])])
    return parts


def _kept(
    db: sqlite3.Connection,
    kind: str,
    wanted: Mapping[str, Callable[[], bytes]],
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, bytes]:
    """Works out those that are missing, and saves as it goes, so that an interrupted run is not lost."""
    kind = f"{_FORMAT} {kind}"
    done = dict(db.execute("SELECT digest, content FROM parts WHERE kind = ?", [kind]))
    missing = [digest for digest in wanted if digest not in done]
    for start in range(0, len(missing), _SAVE_EVERY):
        batch = missing[start : start + _SAVE_EVERY]
        for number, digest in enumerate(batch, start):
            progress(number, len(missing))
            done[digest] = wanted[digest]()
        with db:
            db.executemany(
                "INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", [(kind, each, done[each]) for each in batch]
            )
    return done
