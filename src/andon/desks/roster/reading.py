"""Specialists from Markdown files with front matter, or from an agents.json."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.reader import ReaderError

from andon.base.errors import Fault, InputError
from andon.base.text_files import read_json, read_text
from andon.desks.roster.specialists import Specialist, slug_of

MOST_SPECIALISTS = 50_000
_LARGEST_FILE_BYTES = 500_000
_LARGEST_JSON_BYTES = 500_000_000
_LONGEST = {"slug": 200, "name": 200, "division": 200, "description": 10_000, "vibe": 2000, "body": 500_000}
_LONGEST_FRONT_MATTER = 30_000
_MOST_BRACKETS = 200  # deep nesting takes the YAML reader seconds
_MOST_EXAMPLES = 100
_OWN_DIVISION = "general"

_NOT_DIVISIONS = {"examples", "integrations", "scripts", "node_modules"}
_NOT_SPECIALISTS = ("readme", "contributing", "changelog", "license")
_JSON_FILES = ("agents.json", "data/agents.json")
_FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)
# People write colons and number signs in these without the quotes that YAML needs.
_UNQUOTED = re.compile(r"""^(name|description|vibe):[ \t]+(?=[^\s"'>|\[{])""", re.MULTILINE)


class Reading(NamedTuple):
    specialists: list[Specialist]
    faults: list[Fault]  # of the files or entries that were left out


def read(path: Path) -> Reading:
    """A folder, an agents.json or one Markdown file."""
    if not path.is_dir():
        return _from_json(path) if path.suffix.lower() == ".json" else _from_markdown(path.parent, [path])
    found = _from_markdown(path, list(_markdown_files(path)))
    packed = [path / name for name in _JSON_FILES if (path / name).is_file()]
    return _from_json(packed[0]) if packed and not found.specialists else found


def _markdown_files(root: Path) -> Iterator[Path]:
    for folder, inner, files in os.walk(root):
        inner[:] = sorted(name for name in inner if not name.startswith(".") and name.lower() not in _NOT_DIVISIONS)
        for name in sorted(files):
            file = Path(folder, name)
            if (
                name.lower().endswith(".md")
                and not name.lower().startswith((".", *_NOT_SPECIALISTS))
                and file.is_file()
            ):
                yield file


def _from_markdown(root: Path, files: list[Path]) -> Reading:
    _check_count(len(files), root)
    found: dict[str, Specialist] = {}
    faults = []
    for file in files:
        place = file.relative_to(root)
        shown = place.as_posix().encode(errors="replace").decode()
        try:
            if fields := _front_matter(read_text(file, _LARGEST_FILE_BYTES)):
                division = shown.partition("/")[0] if len(place.parts) > 1 else _OWN_DIVISION
                _keep(found, _specialist({"division": division} | fields, shown))
        except (ValueError, OSError) as error:
            faults.append(Fault(getattr(error, "strerror", None) or str(error), shown))
    return Reading(list(found.values()), faults)


def _front_matter(text: str) -> dict[str, Any] | None:
    """With the rest of the text as `body`. None where the file is not about a specialist."""
    before, *parts = _FENCE.split(text, maxsplit=2)
    if before.strip() or not parts:
        return None
    if len(parts) < 2 or len(parts[0]) > _LONGEST_FRONT_MATTER:
        raise ValueError("Its front matter does not end with a line of ---")
    if parts[0].count("[") + parts[0].count("{") > _MOST_BRACKETS:
        raise ValueError(f"Its front matter has more than {_MOST_BRACKETS} brackets")
    pasted = parts[0].replace("\N{NO-BREAK SPACE}", " ")  # as text from a web page has
    reader = YAML(typ="base", pure=True)
    reader.composer.warn_double_anchors = False
    try:
        fields = reader.load(_UNQUOTED.sub(r"\1: >-\n ", pasted))
    except ReaderError:
        raise ValueError("Its front matter has a control character") from None
    except (YAMLError, RecursionError, TypeError) as error:
        raise ValueError(f"Its front matter is not YAML: {getattr(error, 'problem', None) or 'unreadable'}") from None
    if not isinstance(fields, dict):
        raise ValueError("Its front matter has no lines like `name: Buyer`")
    fields = {str(key).lower(): value for key, value in fields.items()}
    return fields | {"body": parts[1]} if {"name", "description"} & fields.keys() else None


def _from_json(file: Path) -> Reading:
    content = read_json(file, _LARGEST_JSON_BYTES)
    rows = content.get("agents") if isinstance(content, dict) else content
    if not isinstance(rows, list):
        fix = "Each has slug, name, description, division and body."
        raise InputError([Fault("It holds no list of specialists", file.name, fix=fix)])
    _check_count(len(rows), file)
    found: dict[str, Specialist] = {}
    faults = []
    for number, row in enumerate(rows, 1):
        fields = row if isinstance(row, dict) else {}
        try:
            _keep(found, _specialist(fields, _line(fields, "source_path")))
        except ValueError as error:
            faults.append(Fault(str(error), file.name, number))
    return Reading(list(found.values()), faults)


def _specialist(fields: Mapping[str, Any], file: str) -> Specialist:
    name = _line(fields, "name") or _line(fields, "slug")
    slug = _line(fields, "slug") or slug_of(name)
    description, body = _line(fields, "description"), _text(fields.get("body"), "body").strip()
    if not slug:
        raise ValueError("It has no name")
    if not (description or body):
        raise ValueError("It has neither a description nor a body")
    given = fields.get("examples") or []
    examples = tuple(
        _text(each, "example") for each in (given if isinstance(given, list) else [given])[:_MOST_EXAMPLES]
    )
    division = _line(fields, "division") or _OWN_DIVISION
    return Specialist(slug, name, division, description, file, _line(fields, "vibe"), examples, body)


def _line(fields: Mapping[str, Any], name: str) -> str:
    return " ".join(_text(fields.get(name), name).split())


def _text(value: object, name: str) -> str:
    if isinstance(value, dict | list):
        raise ValueError(f"Its {name} is not text. Put it in quotes")
    text, longest = "" if value is None else str(value), _LONGEST.get(name, 2000)
    if len(text) > longest:
        raise ValueError(f"Its {name} is longer than {longest:,} characters")
    return text.replace("\0", "").encode(errors="replace").decode()  # neither store takes a NUL or half a character


def _keep(found: dict[str, Specialist], specialist: Specialist) -> None:
    if first := found.get(specialist.slug):
        raise ValueError(f"The slug {specialist.slug!r} is taken by {first.file or 'an earlier entry'}")
    found[specialist.slug] = specialist


def _check_count(count: int, path: Path) -> None:
    if count > MOST_SPECIALISTS:
        raise InputError([Fault(f"It has more than {MOST_SPECIALISTS:,} entries", path.name)])
