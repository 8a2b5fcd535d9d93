"""The lists that an ERP's API gives, read by the same layouts as its exports."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

import polars as pl

from andon.base.tables.grid import Sheet, tidy
from andon.base.tables.specs import EXACT
from andon.desks.supply.plant.layouts.mapping import Layout, load_layouts
from andon.desks.supply.plant.layouts.recognition import Claim, Match, Recogniser

Record = dict[str, Any]


class LiveLayout:
    """A field is named as the ERP names it, and a child row's as "lines/field"."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._lists = {each.title: each for each in layout.lists}

    def known(self, title: str, fields: Iterable[str]) -> list[str]:
        """Those of a site's fields that the list reads."""
        names = list(fields)
        return [names[place] for place in sorted({claim.position for claim in self._claims(title, names)})]

    def match(self, title: str, fields: Sequence[str], records: Sequence[Record]) -> Match:
        """A record holds each set of its child rows as a list of records. They are laid out as an export has them."""
        own, children = split_fields(fields)
        heights = [max((1, *(len(record[child]) for child in children))) for record in records]
        columns = {name: _spread(([record.get(name)] for record in records), heights) for name in own}
        for child, names in children.items():
            rows = _spread((record[child] for record in records), heights)
            columns |= {f"{child}/{name}": [row and row.get(name) for row in rows] for name in names}
        cells = {str(place): [name, *map(_text, columns[name])] for place, name in enumerate(fields)}
        sheet = Sheet(title, title, title, tidy(pl.DataFrame(cells, dict.fromkeys(cells, pl.String))))
        return Match(sheet, self._layout, self._lists[title], 0, self._claims(title, fields))

    def _claims(self, title: str, fields: Sequence[str]) -> list[Claim]:
        return self._recogniser.claims(fields).get(self._lists[title], [])

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser(self._layout, {})


def built_in(name: str, data_dir: Path) -> LiveLayout:
    """With what the user has added to it."""
    return LiveLayout(next(layout for layout in load_layouts(data_dir) if layout.name == name))


def split_fields(fields: Iterable[str]) -> tuple[list[str], dict[str, list[str]]]:
    """A record's own fields, and those of each set of child rows."""
    groups: dict[str, list[str]] = {}
    for field in fields:
        child, _, name = field.rpartition("/")
        groups.setdefault(child, []).append(name)
    return groups.pop("", []), groups


def _spread(groups: Iterable[Sequence[Any]], heights: Sequence[int]) -> list[Any]:
    return [
        each for group, height in zip(groups, heights, strict=True) for each, _ in zip_longest(group, range(height))
    ]


def _text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float | Decimal):
        # Marked as a workbook's numbers are, so that 1.125 is never taken for 1,125.
        return str(int(value)) if value % 1 == 0 else f"{Decimal(str(value)).normalize():f}{EXACT}"
    return str(value)
