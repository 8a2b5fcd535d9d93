import json
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from types import MappingProxyType
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from andon.base.encoding import to_json
from andon.base.messages import Phrase
from andon.base.money import Money
from tests.cli.workshop import Grade

WAITS = Phrase("tests.encoding.waits", "It waits for {po}.")


@dataclass(frozen=True, slots=True)
class Box:
    holds: object


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (WAITS(po="PO-7"), "It waits for PO-7."),
        (Money(1250, "USD"), 1250),
        (datetime(2027, 3, 1, 8, tzinfo=ZoneInfo("Australia/Sydney")), "2027-03-01T08:00:00+11:00"),
        (date(2027, 3, 1), "2027-03-01"),
        (Grade.FINE, "fine"),
        (Decimal("2.50"), 2.5),
        (Path("plan.xlsx"), "plan.xlsx"),
        (MappingProxyType({"a": (Box(None),)}), {"a": [{"holds": None}]}),
        ([np.int64(3), np.bool_(True), np.array([0.5])], [3, True, [0.5]]),
    ],
)
def test_each_kind_of_value_has_one_json_form(value, expected):
    assert json.loads(to_json(Box(value))) == {"holds": expected}


@pytest.mark.parametrize("value", [float("nan"), object()], ids=["nan", "object"])
def test_what_json_cannot_hold_is_never_printed(value):
    with pytest.raises((TypeError, ValueError)):
        to_json(Box(value))
