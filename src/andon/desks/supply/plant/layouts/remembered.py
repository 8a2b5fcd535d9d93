"""The headers that a user has mapped to columns, kept in the data folder."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from andon.base import settings
from andon.base.errors import Fault, InputError

FOLDER = "layouts"
REMEMBERED_FILE = "columns.toml"

Remembered = Mapping[str, Mapping[str, str]]  # for each table, the column that each header means


def read_remembered(data_dir: Path | None) -> dict[str, dict[str, str]]:
    if data_dir is None or not (file := data_dir / FOLDER / REMEMBERED_FILE).is_file():
        return {}
    tables = read_toml(file)
    for table, columns in tables.items():
        if not isinstance(columns, dict) or not all(isinstance(column, str) for column in columns.values()):
            fix = 'Write a table\'s name in square brackets, and under it lines like "Wanted by" = "due".'
            raise InputError([Fault("is not a table of headers", str(file), value=table, fix=fix)], code="bad_layout")
    return tables


def write_remembered(data_dir: Path, tables: Remembered) -> None:
    lines = ["# Written by `andon supply map`: under each table, a header and the column that it means."]
    for table, columns in tables.items():
        lines += ["", f"[{_quoted(table)}]"] if columns else []
        lines += [f"{_quoted(header)} = {_quoted(column)}" for header, column in columns.items()]
    file = data_dir / FOLDER / REMEMBERED_FILE
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.parent.mkdir(exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}.part")
    draft.write_text("\n".join(lines) + "\n", "utf-8")
    draft.replace(file)


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return settings.read_toml(file)
    except (OSError, ValueError) as error:
        fault = Fault(f"It cannot be read: {error}", str(file), fix="Mend or remove the file.")
        raise InputError([fault], code="bad_layout") from None


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
