"""Views as lines of plain text. In a pipe each row is one line; at a terminal they are fitted to its width."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from decimal import Decimal
from enum import Enum
from itertools import zip_longest

from rich.cells import cell_len

from andon.base.errors import AndonError, InputError
from andon.base.messages import spell
from andon.base.money import Money
from andon.base.views import Block, Cell, Facts, Heading, Table, Verbatim, View

GAP = "  "
NARROWEST_WRAPPED_COLUMN = 24

_BREAKS = re.compile("[\t\n\v\f\r\x85\u2028\u2029]+")
# Escape codes drive the terminal, and direction overrides reorder what follows them.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Any text as one line that can do nothing but be read."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], _BREAKS.sub(" ", text))


def refusal_lines(error: AndonError) -> list[str]:
    lines = [str(fault) for fault in error.faults] if isinstance(error, InputError) else str(error).split("\n")
    if isinstance(error, InputError) and len(lines) > 1:
        lines.insert(0, f"The input has {len(lines):,} faults.")
    opening = "" if error.code == "interrupted" else "Error: "
    return [("  " if number else opening) + printable(line) for number, line in enumerate(lines)]


def lines_of(view: View, width: int | None) -> Iterator[str]:
    previous: Block | None = None
    for block in view:
        if lines := list(_block(block, width)):
            apart = any(isinstance(each, Heading | Facts | Table | Verbatim) for each in (previous, block))
            if apart and previous is not None and (isinstance(block, Heading) or not isinstance(previous, Heading)):
                yield ""
            yield from lines
            previous = block


def _block(block: Block, width: int | None) -> Iterator[str]:
    match block:
        case Heading():
            title = printable(str(block.text))
            yield from (title, "=" * min(cell_len(title), width or cell_len(title)))
        case Facts():
            yield from _facts([(printable(label), _cell(v)) for label, v in block.pairs if v is not None], width)
        case Table():
            shown = block.rows[: block.limit]
            if shown:
                yield from _table([printable(title) for title in block.columns], shown, width)
            if left := len(block.rows) - len(shown):
                rest = block.rest or "Add --json to see them all."
                yield from _wrap(printable(f"... and {left:,} more. {rest}"), width)
        case Verbatim():
            yield from map(printable, block.expandtabs(4).splitlines())
        case _:
            yield from _wrap(printable(str(block)), width)


def _cell(value: Cell) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case Enum():
            return printable(str(value.value))
        case Decimal():
            return f"{value:,f}"
        case _:
            return printable(spell(value))  # type: ignore[arg-type]  # dates and paths read as their `str`


def _facts(pairs: Sequence[tuple[str, str]], width: int | None) -> Iterator[str]:
    labels = max((cell_len(label) for label, _ in pairs), default=0) + 1
    rest = width and max(width - labels - len(GAP), NARROWEST_WRAPPED_COLUMN)
    for label, value in pairs:
        yield from _row([[f"{label}:"], _wrap(value, rest)], [labels, 0], [False, False])


def _table(titles: list[str], rows: Sequence[Sequence[Cell]], width: int | None) -> Iterator[str]:
    texts = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(titles, *texts, strict=True)]
    to_right = [any(map(_is_number, column)) for column in zip(*rows, strict=True)]
    widest = widths.index(max(widths))
    excess = sum(widths) + len(GAP) * (len(widths) - 1) - width if width else 0
    if excess > 0:
        widths[widest] -= excess
        if widths[widest] < NARROWEST_WRAPPED_COLUMN:
            yield from _stacked(titles, texts, width)
            return
    for row in (titles, ["-" * each for each in widths], *texts):
        cells = [[text] for text in row]
        if excess > 0:
            cells[widest] = _wrap(row[widest], widths[widest])
        yield from _row(cells, widths, to_right)


def _stacked(titles: list[str], rows: list[list[str]], width: int | None) -> Iterator[str]:
    """A table too wide to wrap, as a block of facts for each row."""
    for number, row in enumerate(rows):
        if number:
            yield ""
        yield from _facts([(title, text) for title, text in zip(titles, row, strict=True) if text], width)


def _row(cells: list[list[str]], widths: list[int], to_right: list[bool]) -> Iterator[str]:
    for line in zip_longest(*cells, fillvalue=""):
        yield GAP.join(map(_pad, line, widths, to_right)).rstrip()


def _pad(text: str, width: int, to_right: bool) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if to_right else text + padding


def _wrap(text: str, width: int | None) -> list[str]:
    if width is None or len(text) <= width:
        return [text]
    # Ids, paths and commands stay whole, so that they can be copied.
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def _is_number(value: Cell) -> bool:
    return isinstance(value, int | float | Decimal | Money) and not isinstance(value, bool)
