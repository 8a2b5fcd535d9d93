"""CSV and TSV files to cells."""

import csv
import io
import os
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl
from charset_normalizer.api import from_bytes

from andon.base.errors import Fault, InputError
from andon.base.tables import limits
from andon.base.tables.grid import Sheet, tidy

SLICE_BYTES = 16_000_000
_SAMPLE_BYTES = 65_536
_LINES_IN_A_CELL = 1_000
_SEPARATORS = ",;\t|"
_HINT = re.compile(rb'"?sep=([,;\t|])"?(?=\n)')
_ORDINARY = bytes(range(0x21, 0x7F)).replace(b'"', b"").replace(b"'", b"") + b"\n"
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252", "cp1251", "cp932", "cp949", "gb18030"]
# Some exports write ="00123", so that a spreadsheet keeps the zeros.
_KEPT_AS_TEXT = r'^="([^"]*)"$'
# The writer puts an apostrophe before text that a spreadsheet would run.
_ESCAPED_FORMULA = r"^'('*\s*[=+\-@])"


def read_delimited(path: Path, *, in_slices: bool = False) -> Sheet:
    """With `in_slices`, the sheet of a long file holds its first rows, and the rest are read when asked for."""
    size = path.stat().st_size
    _check_size(size, limits.SLICED_FILE_BYTES if in_slices else limits.TEXT_FILE_BYTES, path.name)
    with path.open("rb") as file:
        data, encoding = _utf8(_next_slice(file) if in_slices else file.read(), _ENCODINGS, path.name)
        done = file.tell()
    hint = _HINT.match(data)
    data = data[hint.end() :] if hint else data
    if not data or data.isspace():
        raise InputError([Fault("The file is empty", path.name, fix="Export it again, or remove it.")])
    separator = hint[1].decode() if hint else _separator(data[:_SAMPLE_BYTES].decode(errors="ignore"))
    cells, rows = _cells(data, separator, path.name, 0)
    later = partial(_later_slices, path, done, rows, separator, encoding) if done < size else None
    return Sheet(path.name, path.stem, path.stem, cells, separator, encoding=encoding, later=later)


def _later_slices(
    path: Path, done: int, rows: int, separator: str, encoding: str
) -> Iterator[tuple[pl.DataFrame, float]]:
    with path.open("rb") as file:
        file.seek(done)
        while data := _next_slice(file):
            data, encoding = _utf8(data, _ENCODINGS if encoding in ("ascii", "utf_8") else [encoding], path.name)
            cells, rows = _cells(data, separator, path.name, rows)
            yield cells, file.tell() / path.stat().st_size


def _next_slice(file: BinaryIO) -> bytes:
    parts = [file.read(SLICE_BYTES)]
    if b"\0" in parts[0][:100]:
        # UTF-16, in which a byte that looks like a line's end may be half of a letter.
        _check_size(os.fstat(file.fileno()).st_size, limits.TEXT_FILE_BYTES, Path(file.name).name)
        return parts[0] + file.read()
    parts.append(file.readline())
    quotes = sum(part.count(b'"') for part in parts if b'"' in part)
    while quotes % 2 and len(parts) < _LINES_IN_A_CELL:
        parts.append(file.readline())
        quotes += parts[-1].count(b'"')
    return b"".join(parts)


def _cells(data: bytes, separator: str, file: str, rows_before: int) -> tuple[pl.DataFrame, int]:
    """Also the number of the last row."""
    unusual = data.translate(None, _ORDINARY + separator.encode())
    width = max([1, *map(len, _first_rows(data[:_SAMPLE_BYTES].decode(errors="ignore"), separator))])
    if b'"' in unusual and not _quotes_enclose_fields(data, separator):
        data, width = _rewritten(data, separator, file, rows_before)
    try:
        cells = _parse(data, separator, width, file)
    except pl.exceptions.PolarsError:
        data, width = _rewritten(data, separator, file, rows_before)
        cells = _parse(data, separator, width, file)
    if b'"' in unusual and b'="' in data:
        cells = cells.select(pl.all().str.replace(_KEPT_AS_TEXT, "$1"))
    if b"'" in unusual:
        cells = cells.select(pl.all().str.replace(_ESCAPED_FORMULA, "$1"))
    plain = not unusual.translate(None, b" \"'")
    padded = bool(unusual.translate(None, b" ")) or (b" " in unusual and _has_outer_spaces(data, separator))
    return tidy(cells, padded=padded, printable_ascii=plain, first_row=rows_before + 1), rows_before + len(cells)


def _has_outer_spaces(data: bytes, separator: str) -> bool:
    codes = np.frombuffer(b"\n" + data + b"\n", np.uint8)
    spaces = np.flatnonzero(codes == ord(" "))
    return any((codes[spaces + side] == ord(edge)).any() for side in (-1, 1) for edge in (separator, "\n"))


def _check_size(size: int, most: int, file: str) -> None:
    if size > most:
        problem = f"The file is larger than {most // 10**6:,} MB"
        raise InputError([Fault(problem, file, fix="Export fewer rows or columns.")])


def _utf8(raw: bytes, encodings: list[str], file: str) -> tuple[bytes, str]:
    _check_size(len(raw), limits.TEXT_FILE_BYTES, file)
    # Tables are not prose, so no reading is dropped for looking messy, and bytes that are valid UTF-8 are that.
    readings = from_bytes(raw, threshold=100, cp_isolation=encodings, preemptive_behaviour=False)
    text = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if text is None:
        raise InputError([Fault("The file is not text", file, fix="Save it as CSV in UTF-8, or as a workbook.")])
    data = (bytes(text.raw) if text.encoding in ("ascii", "utf_8") else str(text).encode()).removeprefix(BOM_UTF8)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data, text.encoding


def _first_rows(sample: str, separator: str) -> list[list[str]]:
    lines = sample.split("\n", 2 * limits.TITLE_ROWS)[: 2 * limits.TITLE_ROWS]
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _separator(sample: str) -> str:
    """The one that splits most rows running. Decimal commas split the data too, but not the header."""

    def fit(separator: str) -> tuple[int, int, int]:
        widths = [len(row) for row in _first_rows(sample, separator) if row]
        runs = [len(list(rows)) for is_split, rows in groupby(widths, lambda width: width > 1) if is_split]
        alike = Counter(width for width in widths if width > 1).most_common(1) or [(0, 0)]
        return max(runs, default=0), alike[0][1], alike[0][0]

    present = [separator for separator in _SEPARATORS if separator in sample] or [","]
    return max(present, key=fit) if len(present) > 1 else present[0]


def _quotes_enclose_fields(data: bytes, separator: str) -> bool:
    """False where there is a quote such as the inch mark of 5" pipe, from which polars would join rows."""
    codes = np.frombuffer(b"\n" + data + b"\n", np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    outside = np.concatenate([codes[quotes[::2] - 1], codes[quotes[1::2] + 1]])
    return len(quotes) % 2 == 0 and bool(np.isin(outside, list(f'{separator}\n"'.encode())).all())


def _rewritten(data: bytes, separator: str, file: str, rows_before: int) -> tuple[bytes, int]:
    """The same rows with regular quoting, and the number of fields in the longest."""
    unpadded = re.sub(rf'" +(?=[{re.escape(separator)}\n]|\Z)', '"', data.decode())
    output, width, done = io.StringIO(), 1, rows_before
    writer = csv.writer(output, delimiter=separator, lineterminator="\n")
    try:
        for row in csv.reader(io.StringIO(unpadded), delimiter=separator, skipinitialspace=True, strict=True):
            writer.writerow(row)
            width, done = max(width, len(row)), done + 1
    except csv.Error:
        fix = 'Close it at the end of the value, and write a quotation mark inside a value twice ("").'
        raise InputError([Fault("A quotation mark is not closed", file, done + 1, fix=fix)]) from None
    return output.getvalue().encode(), width


def _parse(data: bytes, separator: str, width: int, file: str) -> pl.DataFrame:
    if width > limits.COLUMNS or width * data.count(b"\n") > limits.TEXT_FILE_CELLS:
        problem = f"The file has more than {limits.COLUMNS:,} columns or {limits.TEXT_FILE_CELLS:,} cells"
        raise InputError([Fault(problem, file, fix="Export fewer rows or columns.")])
    schema = {str(position): pl.String for position in range(width)}
    return pl.read_csv(data, has_header=False, separator=separator, schema=schema, missing_columns="insert")
