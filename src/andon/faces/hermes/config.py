"""Our entries in a home's `config.yaml`. The rest of the file, comments included, stays as the user wrote it."""

import os
import re
import shutil
from collections.abc import Sequence
from io import StringIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import YAMLError
from ruamel.yaml.representer import RoundTripRepresenter, SafeRepresenter

from andon.base.errors import AndonError
from andon.faces.hermes.homes import CONFIG_FILE, PLUGIN

_ENABLED, _DISABLED = ("plugins", "enabled"), ("plugins", "disabled")
_DATA_DIR = ("plugins", "entries", PLUGIN, "settings", "data_dir")


class Config:
    def __init__(self, home: Path) -> None:
        self.path = home / CONFIG_FILE
        self.changed = False
        reader = YAML()
        reader.preserve_quotes = True
        try:
            self._text = self.path.read_bytes().decode() if self.path.exists() else ""
            self._data = reader.load(self._text.replace("\r\n", "\n"))
        except (YAMLError, UnicodeError) as error:
            # The parser's own message quotes the file, which holds keys.
            mark = getattr(error, "problem_mark", None)
            problem = "a key is repeated" if isinstance(error, DuplicateKeyError) else "it is not YAML in UTF-8"
            raise self._unusable(f"{problem} at line {mark.line + 1}" if mark else problem) from None
        self._blank = self._data is None
        if self._blank:
            self._data = CommentedMap()

    @property
    def enabled(self) -> list[str]:
        return [str(name) for name in self._get(_ENABLED, list) or () if name not in (self._get(_DISABLED, list) or ())]

    @property
    def data_dir(self) -> Path | None:
        chosen = self._get(_DATA_DIR, str)
        return self.path.parent / Path(chosen).expanduser() if chosen else None

    def choose_data_dir(self, folder: Path | None) -> None:
        if folder != self.data_dir:
            self._put(_DATA_DIR, folder and str(folder))

    def enable(self) -> None:
        self._strike(_DISABLED)
        self.include(_ENABLED, [PLUGIN])

    def names(self, keys: tuple[str, ...]) -> list[str]:
        return self._get(keys, list) or []

    def include(self, keys: tuple[str, ...], wanted: Sequence[str]) -> None:
        """Adds to a list what it lacks."""
        names = self.names(keys)
        if missing := [name for name in wanted if name not in names]:
            names.extend(missing)
            self._put(keys, names)

    def inherit(self, other: "Config", sections: Sequence[str]) -> None:
        for name in sections:
            if value := other._get((name,), object):
                self._put((name,), _without_comments(value))

    def forget(self) -> None:
        self._strike(_ENABLED)
        self._strike(_DISABLED)

    def save(self) -> None:
        if not self.changed:
            return
        written = StringIO()
        if self._blank:
            written.write(self._text.rstrip() and self._text.rstrip() + "\n")  # comments, which the parser drops
        _writer(self._text).dump(self._data, written)
        text = written.getvalue()
        _replace(self.path.resolve(), text.replace("\n", "\r\n") if "\r\n" in self._text else text)

    def _get(self, keys: tuple[str, ...], kind: type) -> Any:
        value = self._data
        for depth, key in enumerate(keys):
            if not isinstance(value, dict):
                raise self._unusable(f"{'.'.join(keys[:depth]) or 'it'} is not a mapping")
            if (value := value.get(key)) is None:
                return None
        if not isinstance(value, kind):
            raise self._unusable(f"{'.'.join(keys)} is not {'a list' if kind is list else 'text'}")
        return value

    def _put(self, keys: tuple[str, ...], value: object) -> None:
        """None takes the key out, with any mappings that held nothing else."""
        holders = [self._data]
        for key in keys[:-1]:
            if holders[-1].get(key) is None:
                holders[-1][key] = CommentedMap()
            holders.append(holders[-1][key])
        holders[-1][keys[-1]] = value
        for holder, key in zip(reversed(holders), reversed(keys), strict=True):
            if not holder[key]:
                del holder[key]
        self.changed = True

    def _strike(self, keys: tuple[str, ...]) -> None:
        names = self.names(keys)
        while PLUGIN in names:
            names.remove(PLUGIN)
            self._put(keys, names)

    def _unusable(self, reason: str) -> AndonError:
        return AndonError(f"Andon cannot use {self.path}: {reason}. Mend it and try again.", code="bad_hermes_config")


def _without_comments(value: Any) -> Any:
    """The parser hangs the comments of the next section on this one."""
    if isinstance(value, dict):
        return {key: _without_comments(part) for key, part in value.items()}
    return list(map(_without_comments, value)) if isinstance(value, list) else value


class _WithNulls(RoundTripRepresenter):
    """Hermes writes `null`, where the library would leave a blank."""


_WithNulls.add_representer(type(None), SafeRepresenter.represent_none)


def _writer(like: str) -> YAML:
    """It lays the file out as it was."""
    writer = YAML()
    writer.width = 1 << 20
    if ": null" in like:
        writer.Representer = _WithNulls
    nested = re.search(r"^( +)\w", like, re.MULTILINE)
    listed = re.search(r"^( *)\S.*:\s*\n\1( *)- ", like, re.MULTILINE)
    dash = len(listed[2]) if listed else 2
    writer.indent(mapping=len(nested[1]) if nested else 2, sequence=dash + 2, offset=dash)
    return writer


def _replace(path: Path, text: str) -> None:
    """A running Hermes never sees half a file, and the file keeps its owner and permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as new:
        try:
            new.write(text.encode())
            new.flush()
            os.fsync(new.fileno())
            new.close()
            if path.exists():
                shutil.copymode(path, new.name)
                if hasattr(os, "geteuid") and os.geteuid() == 0:
                    os.chown(new.name, path.stat().st_uid, path.stat().st_gid)
            Path(new.name).replace(path)
        finally:
            Path(new.name).unlink(missing_ok=True)
