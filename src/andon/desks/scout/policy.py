"""`pull-policy.toml`: whether Scout runs, for whom, on what catalog and how often."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import Any

from andon.base.errors import Fault, InputError
from andon.base.messages import Message
from andon.base.text_files import read_text
from andon.desks.scout import messages
from andon.desks.scout.places import policy_file

_LARGEST_BYTES = 1_000_000
_LARGEST_NUMBER = 1000
_KINDS = {bool: "true or false", str: "text in quotes", float: f"a number from 0 to {_LARGEST_NUMBER}"}


class Standing(StrEnum):
    OFF = "off"
    INCOMPLETE = "incomplete"
    REFUSED = "refused"
    ON = "on"


@dataclass(frozen=True)
class Policy:
    """The fields are the keys of `[scout]`."""

    enabled: bool = False
    tenant_id: str = ""
    desktop_id: str = ""
    operator_id: str = ""
    catalog: str = ""
    memory_url: str = ""
    word_catalog: str = ""
    min_score: float = 0.3
    sure_score: float = 0.9
    max_proposals_per_hour: float = 2
    max_proposals_per_day: float = 6
    max_searches_per_hour: float = 60
    cooldown_minutes: float = 10
    listing_cooldown_days: float = 7

    @property
    def is_remote(self) -> bool:
        return bool(self.memory_url) and not self.catalog

    @property
    def catalog_file(self) -> Path | None:
        """The one that is matched, or else the one that only lends its words."""
        named = self.catalog or self.word_catalog
        return policy_file().parent / Path(named).expanduser() if named else None


@dataclass(frozen=True)
class Reading:
    policy: Policy
    standing: Standing
    reason: Message
    unknown: tuple[str, ...] = ()  # the file is shared with the marketplace's own programs, so these are only named


def write_template() -> bool:
    """False if there is a policy already."""
    file = policy_file()
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("xb") as new:
            new.write(Path(__file__).with_name(file.name).read_bytes())
    except FileExistsError:
        return False
    return True


def read_policy() -> Reading:
    """Raises if the file is faulty, so that no mistake can leave a limit at its default."""
    file = policy_file()
    try:
        content = tomllib.loads(read_text(file, _LARGEST_BYTES))
    except (FileNotFoundError, NotADirectoryError):
        return Reading(Policy(), Standing.OFF, messages.NO_POLICY())
    except (OSError, ValueError, RecursionError) as error:
        raise InputError([Fault(f"It cannot be read: {error}", str(file))], code="bad_policy") from None
    given: dict[str, Any] = content["scout"] if isinstance(content.get("scout"), dict) else {}
    kinds: dict[str, Any] = {each.name: each.type for each in fields(Policy)}
    known = {key: _trimmed(value) for key, value in given.items() if key in kinds}
    if wrong := [key for key, value in known.items() if not _is_a(kinds[key], value)]:
        raise InputError([Fault(f"{key} must be {_KINDS[kinds[key]]}", str(file)) for key in wrong], code="bad_policy")
    policy = Policy(**known)
    unknown = tuple(key for key in given if key not in kinds and not key.startswith("raw_"))
    return Reading(policy, *_standing(policy, tuple(_raw_flags(content)), str(file)), unknown)


def _trimmed(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value


def _is_a(kind: type, value: Any) -> bool:
    if kind is float:
        return type(value) in (int, float) and 0 <= value <= _LARGEST_NUMBER
    return isinstance(value, kind) and "\0" not in str(value)


def _raw_flags(table: Mapping[str, Any]) -> Iterator[str]:
    """In any table of the file. Whatever is not plainly false counts as set."""
    for key, value in table.items():
        if key.lower().startswith("raw_") and value is not False:
            yield key
        elif isinstance(value, dict):
            yield from _raw_flags(value)


def _standing(policy: Policy, raw_flags: tuple[str, ...], file: str) -> tuple[Standing, Message]:
    if raw_flags:
        return Standing.REFUSED, messages.REFUSED(flags=raw_flags, file=file)
    if not policy.enabled:
        return Standing.OFF, messages.DISABLED(file=file)
    if not policy.tenant_id:
        return Standing.INCOMPLETE, messages.NO_TENANT(file=file)
    if not (policy.catalog or policy.memory_url):
        return Standing.INCOMPLETE, messages.NO_SOURCE(file=file)
    return Standing.ON, messages.REMOTE() if policy.is_remote else messages.LOCAL()
