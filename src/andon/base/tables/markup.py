"""What a workbook's XML says that calamine does not pass on.

Without it 5% would read as 0.05, the id 00123 as 123, and midnight as a bare date.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree
from zipfile import ZipFile

from andon.base.tables import limits

PERCENT, WITH_TIME, UNCALCULATED = "%", "h", "#UNCALCULATED!"

_BUILT_IN = {"9": "0%", "10": "0.00%", "22": "m/d/yy h:mm"}
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_ADDRESS = re.compile(rb' r="([A-Z]{1,3})(\d+)"')
_FILLED_COLUMN = re.compile(rb' r="([A-Z]{1,3})\d+"[^<>]*(?<!/)>')
_CELL = re.compile(rb"<table:(?:covered-)?table-cell")
_ROWS_REPEATED = re.compile(rb'[^<>]*number-rows-repeated="(\d+)"')
_COLUMNS_REPEATED = re.compile(rb'number-columns-repeated="(\d+)"')
_NO_RESULT = re.compile(rb"<f(?: [^<>]*)?(?:/>|>[^<>]*</f>)(?:<v ?/>|<v></v>)?</c>")


@dataclass(frozen=True)
class SheetMarkup:
    width: int
    height: int  # 0 where it is far within the limit
    cells: list[tuple[int, int, str]]  # row, column, and UNCALCULATED, PERCENT, WITH_TIME or a run of zeros


class Markup:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        links = self._xml("xl/_rels/workbook.xml.rels")
        targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
        self._parts = {
            sheet.get("name"): targets[value]
            for sheet in self._xml("xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
            for key, value in sheet.attrib.items()
            if key.endswith("}id")
        }
        self._styles = dict(self._marked_styles()) if "xl/styles.xml" in archive.namelist() else {}

    def size(self, sheet: str) -> int:
        return self._archive.getinfo(self._parts[sheet]).file_size

    def sheet(self, name: str) -> SheetMarkup:
        xml = self._archive.read(self._parts[name])
        styled = re.finditer(rb' s="(%b)"' % b"|".join(self._styles), xml) if self._styles else ()
        found = [(match.start(), self._styles[match[1]]) for match in styled]
        found += [
            (match.start() - 1, UNCALCULATED)
            for match in _NO_RESULT.finditer(xml)
            if b't="str"' not in _tag(xml, match.start() - 1)
        ]
        cells = [(*place, mark) for position, mark in found if (place := _place(_tag(xml, position)))]
        width = max((_column(letters) + 1 for letters in set(_FILLED_COLUMN.findall(xml))), default=0)
        # Only a row whose number has this many digits can put the sheet past its limit.
        digits = len(str(limits.SHEET_CELLS // max(width, 1)))
        far_rows = re.findall(rb' r="[A-Z]{1,3}(\d{%d,})"[^<>]*(?<!/)>' % digits, xml)
        return SheetMarkup(width, max(map(int, far_rows), default=0), cells)

    def _xml(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._archive.read(part))

    def _marked_styles(self) -> Iterator[tuple[bytes, str]]:
        styles = self._xml("xl/styles.xml")
        own = {code.get("numFmtId", ""): code.get("formatCode", "") for code in styles.iterfind("{*}numFmts/{*}numFmt")}
        codes = _BUILT_IN | own
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            code = _LITERALS.sub("", codes.get(style.get("numFmtId", ""), "")).lower()
            if PERCENT in code:
                yield b"%d" % number, PERCENT
            elif "h" in code and "d" in code:
                yield b"%d" % number, WITH_TIME
            elif re.fullmatch("00+", code):
                yield b"%d" % number, code


def open_document_spans(archive: ZipFile) -> Iterator[tuple[int, int]]:
    """Each sheet's width and height. A few bytes may repeat a cell more often than memory can hold it."""
    for sheet in archive.read("content.xml").split(b"</table:table>"):
        width = height = rows = 0
        for row in sheet.split(b"<table:table-row")[1:]:
            rows += int(found[1]) if (found := _ROWS_REPEATED.match(row)) else 1
            if (last := row.rfind(b"office:value-type")) >= 0:
                filled = row[: row.find(b">", last)]
                repeats = sum(int(count) - 1 for count in _COLUMNS_REPEATED.findall(filled))
                width, height = max(width, len(_CELL.findall(filled)) + repeats), rows
        yield width, height


def _tag(xml: bytes, inside: int) -> bytes:
    return xml[xml.rfind(b"<", 0, inside) : xml.find(b">", inside)]


def _place(tag: bytes) -> tuple[int, int] | None:
    address = _ADDRESS.search(tag)
    return (int(address[2]) - 1, _column(address[1])) if address else None


def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1
