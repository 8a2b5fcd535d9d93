"""The mapping files: what an ERP calls its lists, fields, statuses and units."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import Template
from typing import Any

import polars as pl

from andon.base.errors import Fault, InputError
from andon.base.tables.specs import name_key, nearest
from andon.desks.supply.plant.layouts.kinds import KINDS
from andon.desks.supply.plant.layouts.order_file import PLACEHOLDERS
from andon.desks.supply.plant.layouts.remembered import FOLDER, REMEMBERED_FILE, read_toml

_SHIPPED = Path(__file__).with_name("mappings")
_RULES = (
    "blank_means_no",
    "decimal_hours",
    "first_bom_wins",
    "latest_price_wins",
    "prices_in_purchase_unit",
    "untracked_parents_are_phantoms",
)
_CALENDAR = {"name": "Working week", "days": "Mon-Fri", "hours": [["08:00", "17:00"]]}

# The shape of a file. "*" stands for any key, and a list for a list of that shape.
_SHAPES: dict[type, str] = {dict: "a table", list: "a list", str: "text in quotation marks", bool: "true or false"}
_SECTION = {"under": [str], "like": str, "columns": {"*": [str]}}
_LIST = {"holds": str, "needs": [str], "marks": [str], "constants": {"*": str}, "lines": {"*": _SECTION}} | _SECTION
_FILE = {
    "title": str,
    "link_names": [str],
    "link_ids": [str],
    "ids": {"*": str},
    "rules": dict.fromkeys(_RULES, bool),
    "calendar": {"name": str, "days": str, "hours": [[str]]},
    "lists": {"*": _LIST},
    "words": {"*": {"*": {"*": [str]}}},
    "units": {"*": {"*": float}},
    "order_file": {"as_exported": {"*": str}, "order": {"*": str}, "line": {"*": str}},
    "translations": {"*": [str]},
}


@dataclass(frozen=True, eq=False)
class Section:
    """A list's own columns, or those of one set of its child rows."""

    kind: str  # blank where the records only head their lines
    under: Sequence[str]
    columns: Mapping[str, Sequence[str]]


@dataclass(frozen=True, eq=False)
class ExportList:
    title: str
    needs: Sequence[Sequence[str]]  # one field of each group
    marks: Sequence[str]  # a file with none of these fields is not this list
    constants: Mapping[str, str]
    record: Section
    lines: Sequence[Section]

    @property
    def sections(self) -> tuple[Section, ...]:
        return (self.record, *self.lines)

    @property
    def kinds(self) -> list[str]:
        return [section.kind for section in self.sections if section.kind]


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    files: Sequence[Path]
    data: Mapping[str, Any]

    @property
    def title(self) -> str:
        return str(self.data.get("title", self.name))

    @property
    def calendar(self) -> Mapping[str, Any]:
        return {**_CALENDAR, **self.data.get("calendar", {})}

    @cached_property
    def lists(self) -> tuple[ExportList, ...]:
        return tuple(self._list(title, entry) for title, entry in self.data.get("lists", {}).items())

    def follows(self, rule: str) -> bool:
        return bool(self.data.get("rules", {}).get(rule))

    def has_field(self, kind: str, field: str) -> bool:
        return any(field in part.columns for each in self.lists for part in each.sections if part.kind == kind)

    def spellings(self, english: str) -> list[str]:
        """A label or word in each language. Stars around a word carry over to its translations."""
        core = english.strip("*")
        return [english, *(english.replace(core, word) for word in self._translations.get(name_key(core), ()))]

    def meanings(self, kind: str, field: str, texts: pl.Series) -> pl.Series:
        """What each text means by the words of that field. Null where none fits."""
        distinct = texts.drop_nulls().unique()
        plain, found = distinct.str.normalize("NFKC"), distinct.clear(len(distinct))
        for meaning, words in reversed(self.data.get("words", {}).get(kind, {}).get(field, {}).items()):
            if words and len(distinct):
                pattern = "|".join(_pattern(word) for english in words for word in self.spellings(english))
                found = found.set(plain.str.contains(f"(?i)^(?:{pattern})$"), meaning)
        return texts.replace_strict(distinct, found, default=None, return_dtype=pl.String)

    @cached_property
    def _translations(self) -> dict[str, list[str]]:
        by_key: dict[str, list[str]] = {}
        for english, words in self.data.get("translations", {}).items():
            by_key.setdefault(name_key(english), []).extend(words)
        return by_key

    def _list(self, title: str, entry: Mapping[str, Any]) -> ExportList:
        return ExportList(
            title,
            [group.split("|") for group in entry.get("needs", ())],
            entry.get("marks", ()),
            entry.get("constants", {}),
            self._section(entry.get("holds", ""), entry),
            [self._section(kind, lines) for kind, lines in entry.get("lines", {}).items()],
        )

    def _section(self, kind: str, entry: Mapping[str, Any]) -> Section:
        model = self.data["lists"].get(entry.get("like"), {})
        borrowed = model.get("lines", {}).get(kind, model).get("columns", {})
        return Section(kind, entry.get("under", [""]), borrowed | entry.get("columns", {}))


def _pattern(word: str) -> str:
    """A star stands for any text. A word without one may be spaced and punctuated in any way."""
    if "*" in word:
        return ".*".join(map(pl.escape_regex, word.split("*")))
    return "[[:punct:] ]*".join([*re.findall(r"[^\W_]+", word), ""])


def load_layouts(data_dir: Path | None) -> tuple[Layout, ...]:
    """The shipped layouts and the user's. Files whose names begin alike, up to the first point, make one layout."""
    own = sorted((data_dir / FOLDER).glob("[!.]*.toml")) if data_dir else []
    files: dict[str, list[Path]] = {}
    for file in (*sorted(_SHIPPED.glob("*.toml"), reverse=True), *own):
        if file.name != REMEMBERED_FILE:
            files.setdefault(file.name.partition(".")[0], []).append(file)
    return tuple(_layout(name, paths) for name, paths in files.items())


def _layout(name: str, files: Sequence[Path]) -> Layout:
    data: dict[str, Any] = {}
    for file in files:
        if file.parent == _SHIPPED:
            data = _merged(data, tomllib.loads(file.read_text("utf-8")))
            continue
        given = read_toml(file)
        problems = list(_misshapen(given, _FILE, ""))
        if not problems:
            data = _merged(data, given)
            problems = list(mistakes(Layout(name, files, data)))
        if problems:
            raise InputError([Fault(problem, str(file)) for problem in problems], code="bad_layout")
    return Layout(name, files, data)


def _merged(base: Mapping[str, Any], added: Mapping[str, Any]) -> dict[str, Any]:
    """Added spellings come before the earlier ones. Any other value replaces the earlier one."""
    merged = dict(base)
    for key, value in added.items():
        if isinstance(value, dict) and key in base:
            value = _merged(base[key], value)
        elif isinstance(value, list) and key in base and key not in ("hours", "needs"):
            value = value + base[key]
        merged[key] = value
    return merged


def _misshapen(value: object, shape: Any, where: str) -> Iterator[str]:
    if isinstance(shape, dict) and isinstance(value, dict):
        for key, part in value.items():
            if key in shape or "*" in shape:
                yield from _misshapen(part, shape.get(key, shape.get("*")), f"{where}.{key}".lstrip("."))
            else:
                yield _unknown(f"{where}.{key}".lstrip("."), key, list(shape))
    elif isinstance(shape, list) and isinstance(value, list):
        for part in value:
            yield from _misshapen(part, shape[0], where)
    elif shape is float:
        if not isinstance(value, int | float) or not 0 < value < float("inf"):
            yield f"{where} must be a number above 0"
    elif type(value) is not shape:
        yield f"{where} must be {_SHAPES.get(type(shape)) or _SHAPES[shape]}"


def mistakes(layout: Layout) -> Iterator[str]:
    """What a layout names that does not exist."""
    for export_list in layout.lists:
        yield from _list_mistakes(export_list)
    if not layout.calendar["hours"] or any(len(hours) != 2 for hours in layout.calendar["hours"]):
        yield "calendar.hours must be pairs of a start and an end"
    for part in ("order", "line"):
        for header, template in layout.data.get("order_file", {}).get(part, {}).items():
            for name in set(Template(template).get_identifiers()) - PLACEHOLDERS:
                yield _unknown(f"${name} in order_file.{part}.{header}", name, sorted(PLACEHOLDERS))


def _list_mistakes(export_list: ExportList) -> Iterator[str]:
    where = f"lists.{export_list.title}"
    kinds = export_list.kinds
    if not kinds or not export_list.needs:
        yield f"{where} must have `needs`, and `holds` or `lines`"
    elif unknown := [kind for kind in kinds if kind not in KINDS]:
        yield from (_unknown(f"The kind {kind} in {where}", kind, list(KINDS)) for kind in unknown)
    else:
        mapped = {field for section in export_list.sections for field in section.columns}
        for section in export_list.sections:
            known = [name for kind in ([section.kind] if section.kind else kinds) for name in KINDS[kind].by_name]
            yield from (_unknown(f"The field {f} in {where}", f, known) for f in section.columns if f not in known)
        for field in {*export_list.marks, *(field for group in export_list.needs for field in group)} - mapped:
            yield f"{where} asks for the field {field}, but gives no headers for it"


def _unknown(what: str, name: str, known: Sequence[str]) -> str:
    guess = nearest(name, known)
    return f"{what} is not known. " + (f"It may be {guess}" if guess else f"Use one of: {', '.join(known)}")
