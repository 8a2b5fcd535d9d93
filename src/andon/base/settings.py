"""A workspace's settings: `andon.toml` in the data folder, overridden by the environment."""

import math
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from andon.base.errors import AndonError, Fault, InputError

SETTINGS_FILE = "andon.toml"
_DEFAULT_LEASE_SECONDS = 60
MAX_LEASE_SECONDS = 86_400
_LARGEST_TOML_BYTES = 1_000_000

Section = TypeVar("Section")


def find_data_dir(given: Path | None = None) -> Path:
    return named_data_dir(given) or user_data_dir()


def named_data_dir(given: Path | None = None) -> Path | None:
    chosen = given or os.environ.get("ANDON_DATA_DIR")
    return Path(chosen).expanduser().absolute() if chosen else None


def user_data_dir() -> Path:
    from platformdirs import user_data_path

    return user_data_path("andon", appauthor=False)


@dataclass(frozen=True)
class Settings:
    database_url: str | None = field(repr=False)  # None: SQLite in the data folder
    lease_seconds: float
    sections: Mapping[str, Any] = field(repr=False)

    def section(self, name: str, shape: type[Section]) -> Section:
        """The table `[name]` as a dataclass or pydantic model, which a desk or connector declares."""
        from pydantic import ValidationError

        kind: type = shape
        try:
            section: Section = _adapter(kind).validate_python(self.sections.get(name, {}), extra="forbid")
        except ValidationError as error:
            # Values are left out, since a setting may hold a password.
            problems = [(".".join(map(str, (name, *each["loc"]))), each["msg"]) for each in error.errors()]
            raise InputError([Fault(f"{key}: {text}", SETTINGS_FILE) for key, text in problems]) from None
        return section


@cache
def _adapter(shape: type) -> Any:
    """Building one takes a millisecond, and a connector reads its section each time that it is opened."""
    from pydantic import TypeAdapter

    return TypeAdapter(shape)


def load_settings(data_dir: Path) -> Settings:
    stored = _read(data_dir / SETTINGS_FILE)
    url = stored.pop("database_url", None)
    lease = stored.pop("lease_seconds", _DEFAULT_LEASE_SECONDS)
    # A mistyped `database_url` must not quietly open another store.
    if unknown := [key for key, value in stored.items() if not isinstance(value, dict)]:
        fix = "Outside a [section] there are database_url and lease_seconds."
        raise InputError([Fault("is not a setting", SETTINGS_FILE, value=key, fix=fix) for key in unknown])
    url = os.environ.get("ANDON_DATABASE_URL") or url
    return Settings(str(url) if url else None, _lease(os.environ.get("ANDON_LEASE_SECONDS") or lease), stored)


def _read(path: Path) -> dict[str, Any]:
    try:
        return read_toml(path)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise AndonError(f"{path} cannot be read: {error}.", code="bad_settings") from None


def read_toml(path: Path) -> dict[str, Any]:
    """Raises ValueError with what is wrong."""
    if path.stat().st_size > _LARGEST_TOML_BYTES:
        raise ValueError("it is larger than 1 MB")
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _lease(given: object) -> float:
    try:
        seconds = float(str(given))
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= MAX_LEASE_SECONDS:
        raise AndonError(
            f"The lease is {given!r}. Set ANDON_LEASE_SECONDS, or lease_seconds in {SETTINGS_FILE}, "
            f"to a number above 0 and up to {MAX_LEASE_SECONDS:,}.",
            code="bad_settings",
        )
    return seconds
