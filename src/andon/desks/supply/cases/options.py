"""The options of a case as they were shown, to and from the JSON in which they are kept.

A field that a stored option lacks reads as None, so the reports may gain optional fields.
"""

from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from andon.base.messages import Message
from andon.desks.supply.cases import records
from andon.desks.supply.cases.records import Case
from andon.desks.supply.reports import OptionReport
from andon.ledger.transaction import Transaction


def of_case(tx: Transaction, case: Case) -> list[OptionReport]:
    return [_reader(OptionReport)(record) for record in records.summaries(tx, case)]


def to_record(value: Any) -> Any:
    match value:
        case Message():
            return value.to_record()
        case datetime():
            return value.isoformat()
        case list() | tuple():
            return [to_record(each) for each in value]
        case _ if is_dataclass(value):
            return {field.name: to_record(getattr(value, field.name)) for field in fields(value)}
        case _:
            return value.item() if hasattr(value, "item") else value  # numpy's scalars


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    if kind is Message:
        return Message.from_record
    if kind is datetime:
        return datetime.fromisoformat
    if get_origin(kind) is UnionType:
        read = _reader(get_args(kind)[0])
        return lambda record: None if record is None else read(record)
    if get_origin(kind) is Sequence:
        read = _reader(get_args(kind)[0])
        return lambda record: [read(each) for each in record or ()]
    if isinstance(kind, type) and is_dataclass(kind):
        readers = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
        return lambda record: kind(**{name: read(record.get(name)) for name, read in readers.items()})
    return lambda record: record
