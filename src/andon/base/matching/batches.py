"""A file of requests: JSON Lines, with a `query` in each line."""

import json
from pathlib import Path

from andon.base.errors import Fault, InputError
from andon.base.text_files import read_text

_LARGEST_BYTES = 50_000_000
_MOST_FAULTS = 20


def read_queries(file: Path) -> list[str]:
    try:
        lines = read_text(file, _LARGEST_BYTES).split("\n")
    except ValueError as error:
        raise InputError([Fault(str(error), file.name)]) from None
    queries = {row: _query(line) for row, line in enumerate(lines, 1) if line.strip()}
    if faulty := [row for row, query in queries.items() if query is None][:_MOST_FAULTS]:
        fix = 'Write each line like {"query": "review this contract"}.'
        raise InputError([Fault("The line has no query", file.name, row, fix=fix) for row in faulty])
    return [query for query in queries.values() if query is not None]


def _query(line: str) -> str | None:
    try:
        query = json.loads(line)["query"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return query.encode(errors="replace").decode() if isinstance(query, str) else None
