"""Example tables for a user to fill in, as a workbook with help or as a folder of CSV files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from andon.base.errors import AndonError, ConflictError
from andon.base.tables.specs import HELP_SHEET, Column, Kind, Table
from andon.base.tables.writing import write_tables, write_workbook


def example_sheets(
    tables: Mapping[str, Table], rows: Mapping[str, str], known: Table, settings: Mapping[str, str]
) -> dict[str, pl.DataFrame]:
    """Every table with every column, and every setting that is `known`. `rows` has each table's example as CSV."""
    names = list(known.by_name)
    sheets = {"settings": pl.DataFrame({"setting": names, "value": [settings.get(name) for name in names]})}
    for name, table in tables.items():
        if name not in sheets:
            header, *lines = (line.strip().split(",") for line in rows.get(name, "").strip().split("\n"))
            records = [dict(zip(header, line, strict=True)) for line in lines]
            sheets[name] = pl.DataFrame([_cells(column, records) for column in table.columns])
    return sheets


def write_template(
    path: Path,
    sheets: Mapping[str, pl.DataFrame],
    tables: Mapping[str, Table],
    known: Table,
    advice: Sequence[str],
    *,
    overwrite: bool,
) -> None:
    is_workbook = path.suffix.lower() == ".xlsx"
    if path.suffix.lower() in (".csv", ".tsv", ".xls", ".ods"):
        raise AndonError(
            f"{path} cannot hold the template. Give a name that ends in .xlsx, or a folder.", code="bad_input"
        )
    for target in [path] if is_workbook else [path / f"{name}.csv" for name in sheets]:
        if target.exists() and not overwrite:
            raise ConflictError(f"{target} is already there. Give another name, or add --overwrite.")
    if is_workbook:
        hints = {name: {column.name: column.help for column in table.columns} for name, table in tables.items()}
        write_workbook({HELP_SHEET: _help(tables, known, advice), **sheets}, path, hints=hints)
    else:
        write_tables(sheets, path)


def _help(tables: Mapping[str, Table], known: Table, advice: Sequence[str]) -> pl.DataFrame:
    rows: list[tuple[str, str, str, str]] = [("", "", "", line) for line in advice]
    for name, table in tables.items():
        rows.append((name, "", "", table.help))
        needs = {column: " or ".join(group) if group[1:] else "yes" for group in table.needs for column in group}
        columns = known.columns if name == "settings" else table.columns
        rows += [(name, column.name, needs.get(column.name, ""), column.help) for column in columns]
    return pl.DataFrame(rows, schema=["sheet", "column", "required", "meaning"], orient="row")


def _cells(column: Column, records: list[dict[str, str]]) -> pl.Series:
    texts = pl.Series(column.name, [record.get(column.name) or None for record in records], dtype=pl.String)
    if column.kind in (Kind.TIME, Kind.START) and not texts.str.contains(":").any():
        return texts.str.to_date("%Y-%m-%d")
    return texts.cast(pl.Float64) if column.kind in (Kind.NUMBER, Kind.WHOLE, Kind.MONEY) else texts
