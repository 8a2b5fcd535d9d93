"""CSV and TSV files to cells."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter
from itertools import groupby
from pathlib import Path

import numpy as np
import polars as pl
from charset_normalizer.api import from_bytes

from andon.base.errors import Fault, InputError
from andon.base.tables import limits
from andon.base.tables.grid import Sheet, tidy

_SEPARATORS = ",;\t|"
_HINT = re.compile(rb'"?sep=([,;\t|])"?(?=\n)')
_ORDINARY = bytes(range(0x21, 0x7F)).replace(b'"', b"").replace(b"'", b"") + b"\n"
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252", "cp1251", "cp932", "cp949", "gb18030"]
# Some exports write ="00123", so that a spreadsheet keeps the zeros.
_KEPT_AS_TEXT = r'^="([^"]*)"$'
# The writer puts an apostrophe before text that a spreadsheet would run.
_ESCAPED_FORMULA = r"^'('*\s*[=+\-@])"


def read_delimited(path: Path) -> Sheet:
    data, encoding = _utf8(path)
    hint = _HINT.match(data)
    data = data[hint.end() :] if hint else data
    if not data or data.isspace():
        raise InputError([Fault("The file is empty", path.name, fix="Export it again, or remove it.")])
    sample = data[:65_536].decode(errors="ignore")
    separator = hint[1].decode() if hint else _separator(sample)
    unusual = data.translate(None, _ORDINARY + separator.encode())
    width = max(map(len, _first_rows(sample, separator)), default=1)
    if b'"' in unusual and not _quotes_enclose_fields(data, separator):
        data, width = _rewritten(data, separator, path.name)
    try:
        cells = _parse(data, separator, width, path.name)
    except pl.exceptions.PolarsError:
        data, width = _rewritten(data, separator, path.name)
        cells = _parse(data, separator, width, path.name)
    if b'"' in unusual and b'="' in data:
        cells = cells.select(pl.all().str.replace(_KEPT_AS_TEXT, "$1"))
    if b"'" in unusual:
        cells = cells.select(pl.all().str.replace(_ESCAPED_FORMULA, "$1"))
    cells = tidy(cells, padded=bool(unusual), printable_ascii=not unusual.translate(None, b" \"'"))
    return Sheet(path.name, path.stem, path.stem, cells, separator, encoding=encoding)


def _utf8(path: Path) -> tuple[bytes, str]:
    if path.stat().st_size > limits.TEXT_FILE_BYTES:
        problem = f"The file is larger than {limits.TEXT_FILE_BYTES // 10**6:,} MB"
        raise InputError([Fault(problem, path.name, fix="Export fewer rows or columns.")])
    # Tables are not prose, so no reading is dropped for looking messy, and bytes that are valid UTF-8 are that.
    readings = from_bytes(path.read_bytes(), threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    text = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if text is None:
        raise InputError([Fault("The file is not text", path.name, fix="Save it as CSV in UTF-8, or as a workbook.")])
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


def _rewritten(data: bytes, separator: str, file: str) -> tuple[bytes, int]:
    """The same rows with regular quoting, and the number of fields in the longest."""
    unpadded = re.sub(rf'" +(?=[{re.escape(separator)}\n]|\Z)', '"', data.decode())
    output, width, done = io.StringIO(), 1, 0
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
