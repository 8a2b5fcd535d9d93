from datetime import UTC, datetime
from string import Formatter

import pytest

from andon.base.languages import ENGLISH, LANGUAGES, VIETNAMESE, _n
from andon.base.money import Money
from andon.faces.web import catalogs
from andon.ledger.messages import NEEDS_SECOND, NOT_RESENT


def placeholders(*texts):
    return {name for text in texts for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("code", sorted(LANGUAGES.keys() - {"en"}))
def test_each_catalog_has_every_text_with_its_placeholders(code):
    """`make catalogs` adds what is missing, to be filled in."""
    missing, mismatched = [], []
    for path, texts in catalogs.needed(code).items():
        known = catalogs.translations(path)
        for text in texts:
            if not all(known.get(text, ("",))):
                missing.append(text)
            elif placeholders(*known[text]) != placeholders(text.forms[-1]):
                mismatched.append(text)
    assert (missing, mismatched) == ([], [])


def test_a_stored_sentence_reads_in_either_language():
    message = NOT_RESENT(reason=NEEDS_SECOND(above=Money(123_450, "EUR")))
    assert ENGLISH.say(message) == str(message).replace("EUR ", "EUR\xa0")
    assert "Trên 1.234,50\xa0EUR, cần thêm" in VIETNAMESE.say(message)


@pytest.mark.parametrize(
    ("value", "english", "vietnamese"),
    [
        (12345.5, "12,345.5", "12.345,5"),
        (Money(1_500_000, "VND"), "VND\xa01,500,000", "1.500.000\xa0VND"),
        (Money(-1005, "KWD"), "KWD\xa0-1.005", "-1,005\xa0KWD"),
        (datetime(2026, 11, 6, 16, tzinfo=UTC), "6 Nov 2026, 16:00", "06/11/2026, 16:00"),
        (datetime(2027, 1, 1, tzinfo=UTC), "31 Dec 2026, 24:00", "31/12/2026, 24:00"),
        (
            _n("Rejected {count} proposal.", "Rejected {count} proposals.", count=1),
            "Rejected 1 proposal.",
            "Đã từ chối 1 đề xuất.",
        ),
    ],
)
def test_values_are_spelled_as_the_language_does(value, english, vietnamese):
    assert (ENGLISH.say(value), VIETNAMESE.say(value)) == (english, vietnamese)


def test_catalogs_that_share_a_text_agree_on_it():
    """They are merged, so a word with two meanings needs two English wordings."""
    seen = {}
    for path in catalogs.needed("vi"):
        for text, forms in catalogs.translations(path).items():
            seen.setdefault((text.id, text.forms[-1]), set()).add(forms)
    assert {text: each for text, each in seen.items() if len(each) > 1} == {}
