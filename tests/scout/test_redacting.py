"""What may leave of a turn."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from andon.base.matching.entries import Entry
from andon.base.matching.words import words
from andon.desks.scout.redacting import Redactor, _listed

ENTRIES = [
    Entry("a", "Hunter", "Finds leads, grants and bills in Shopify. By Zofia Wrona.", examples=("mail it to Oksana",)),
    Entry("b", "Wood Price Tracker", "Tracks the price of timber at west coast mills.", examples=("ask john smith",)),
]
REDACTOR = Redactor(ENTRIES)


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    ("turn", "outgoing"),
    [
        ("Reconciling the customer's invoices", "reconcile customer invoice"),
        ("track the price of timber", "track price timber"),
        ("find leads in Shopify", "find leads shopify"),
        ("an invoice for Shopify", "invoice"),
        ("send Maria's invoice", "send invoice"),
        ("invoice sales@timber.example, +1 555 0100 and https://timber.example/order", "invoice"),
        ("refund GB82 COAST 1234 5698 for order_report", "refund"),
        ("write to timber dot coast", "write"),
        ("Email Bill about the invoice", "email invoice"),
        ("invoice Grant Wood and Hunter Mills", "invoice"),
        ("invoice Mr. Timber", "invoice"),
        ("invoice John Timber", "invoice"),
        ("invoice Zofia Wrona and Oksana", "invoice"),
        ("an invoice for Coast Timber, Inc.", "invoice"),
        ("deliver to 14 Timber Coast Road", "deliver"),
        ("the password is timber coast. Fix the login", "password fix login"),
    ],
)
def test_names_addresses_and_identifiers_stay_even_where_the_catalog_has_their_words(turn, outgoing, case):
    assert REDACTOR.outgoing(case(turn)) == outgoing


def test_a_long_turn_gives_few_words_and_the_catalogs_come_first():
    sent = REDACTOR.outgoing(", ".join(sorted(_listed("tasks")) * 20) + ", the timber").split()
    assert len(sent) == 32
    assert "timber" in sent


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["timber", "Invoices", "Mr.", "Inc", "dot", "7", "is", "name", "\n"])))
def test_whatever_is_typed_only_listed_words_leave(pieces):
    listed = _listed("tasks") | set(words(" ".join(f"{each.name} {each.description}" for each in ENTRIES)))
    assert set(REDACTOR.outgoing(" ".join(pieces)).split()) <= listed | {"ask"}
