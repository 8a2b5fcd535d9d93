"""A folder, a workbook or one text file to sheets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from andon.base.errors import Fault, InputError
from andon.base.progress import Progress, unwatched
from andon.base.tables import limits
from andon.base.tables.delimited import read_delimited
from andon.base.tables.grid import Sheet, no_cells

__all__ = ["Sheet", "Sheets", "read_sheets"]

_TEXT = (".csv", ".tsv", ".tab", ".txt")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_OTHER_WORKBOOKS = (".xlsb", ".numbers")


@dataclass(frozen=True)
class Sheets:
    sheets: tuple[Sheet, ...]
    other_files: tuple[str, ...]
    oldest_saved: float  # when the oldest of the files was last changed


def read_sheets(path: Path, progress: Progress = unwatched, *, in_slices: bool = False) -> Sheets:
    """A file that cannot be read gives a sheet with a fault, since it may be one that nobody needs.

    With `in_slices`, sheets must be typed by `slices.type_in_slices`, which reads the rest of a long file.
    """
    try:
        files = _files(path)
        readable = {
            file: file.stat()
            for file in files
            if file.suffix.lower() in _TEXT + _WORKBOOKS + _OTHER_WORKBOOKS and file.is_file()
        }
    except OSError as error:
        raise InputError([Fault(f"It cannot be opened: {error.strerror}", str(path))]) from None
    sheets: list[Sheet] = []
    done, total = 0, sum(status.st_size for status in readable.values()) or 1
    for file, status in readable.items():
        progress("Reading the tables", done, total)
        sheets += _sheets_or_fault(file, _part_of(progress, done, status.st_size, total), in_slices)
        done += status.st_size
    others = tuple(file.name for file in files if file not in readable)
    return Sheets(tuple(sheets), others, min((status.st_mtime for status in readable.values()), default=0))


def _part_of(progress: Progress, before: int, size: int, total: int) -> Callable[[float], None]:
    return lambda share: progress("Reading the tables", before + share * size, total)


def _files(path: Path) -> list[Path]:
    if not path.exists():
        fault = Fault("There is no such file or folder", str(path), fix="Give a folder of tables, or a workbook.")
        raise InputError([fault], code="not_found")
    if not path.is_dir():
        return [path]
    # A spreadsheet leaves a lock file beside each file that is open.
    files = sorted(file for file in path.iterdir() if not file.name.startswith((".", "~$")))
    if len(files) > limits.FILES:
        problem = f"The folder has more than {limits.FILES} files"
        raise InputError([Fault(problem, str(path), fix="Put the tables in a folder of their own.")])
    return files


def _sheets_or_fault(file: Path, on_share: Callable[[float], None], in_slices: bool) -> list[Sheet]:
    try:
        return list(_sheets(file, on_share, in_slices))
    except InputError as error:
        fault = error.faults[0]
    except OSError as error:
        fault = Fault(f"The file cannot be opened: {error.strerror or error}", file.name)
    return [Sheet(file.name, file.stem, file.stem, no_cells(), "" if file.suffix.lower() in _WORKBOOKS else ",", fault)]


def _sheets(file: Path, on_share: Callable[[float], None], in_slices: bool) -> Iterator[Sheet]:
    if file.suffix.lower() in _TEXT:
        yield read_delimited(file, in_slices=in_slices)
        return
    if file.suffix.lower() in _OTHER_WORKBOOKS:
        raise InputError([Fault("This kind of workbook is not read", file.name, fix="Save it as .xlsx or CSV.")])
    from andon.base.tables.workbooks import read_workbook

    yield from read_workbook(file, on_share)
