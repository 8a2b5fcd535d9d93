import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from andon.base.messages import Message, Phrase, spell
from andon.base.money import Money

SYDNEY = ZoneInfo("Australia/Sydney")
CRATES = Phrase("test.messages.crates", "{count} crates for {name}.", one="One crate for {name}.")
NOTE = Phrase("test.messages.note", "Note: {value}")


def test_a_count_of_one_takes_the_singular():
    assert [str(CRATES(count=count, name="Dock 2")) for count in (0, 1, 2)] == [
        "0 crates for Dock 2.",
        "One crate for Dock 2.",
        "2 crates for Dock 2.",
    ]


def test_braces_in_a_value_stay_text():
    assert str(CRATES(count=2, name="{count} {0.__class__}")) == "2 crates for {count} {0.__class__}."


def test_an_id_belongs_to_one_phrase():
    with pytest.raises(ValueError, match="taken"):
        Phrase(NOTE.id, "Something else")
    assert str(NOTE(value="kept")) == "Note: kept"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("00123", "00123"),
        (0, "0"),
        (1200, "1,200"),
        (0.1 + 0.2, "0.3"),
        (1234.5678901, "1,234.56789"),
        (Money(150, "SGD"), "SGD 1.50"),
        (datetime(2026, 3, 2, 8, 5, tzinfo=SYDNEY), "2026-03-02 08:05"),
        (datetime(2026, 3, 1, tzinfo=SYDNEY), "2026-02-28 24:00"),
        (("A", 2, Money(5, "JPY")), "A, 2, JPY 5"),
        (CRATES(count=1, name="B"), "One crate for B."),
    ],
)
def test_a_value_reads_the_same_before_and_after_it_is_stored(value, text):
    message = NOTE(value=value)
    restored = Message.from_record(json.loads(json.dumps(message.to_record())))
    assert spell(value) == text
    assert restored == message
    assert str(restored) == f"Note: {text}"


def test_the_stored_form_holds_the_id_and_values_and_no_wording():
    message = NOTE(value=(Money(150, "SGD"), datetime(2026, 3, 2, 8, tzinfo=SYDNEY)))
    assert message.to_record() == {
        "id": "test.messages.note",
        "values": {"value": [{"minor": 150, "currency": "SGD"}, {"time": "2026-03-02T08:00:00+11:00"}]},
    }
