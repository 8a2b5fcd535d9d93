from decimal import Decimal

import pytest

from andon.base.money import Money


@pytest.mark.parametrize(
    ("major", "currency", "minor"),
    [
        (12.34, "EUR", 1234),
        (1200, "JPY", 1200),
        (1.234, "KWD", 1234),
        (5, "", 500),
        (Decimal("98765432109876.54"), "USD", 9_876_543_210_987_654),
    ],
)
def test_minor_units_follow_the_currency(major, currency, minor):
    money = Money.of(major, currency)
    assert money.minor == minor
    assert money.major == Decimal(str(major))


@pytest.mark.parametrize(
    ("major", "currency", "minor"),
    [(1.005, "EUR", 101), (2.675, "EUR", 268), (1.0049, "EUR", 100), (-1.005, "EUR", -101), (2.5, "JPY", 3)],
)
def test_a_half_rounds_away_from_zero_as_it_was_typed(major, currency, minor):
    assert Money.of(major, currency).minor == minor


def test_a_price_below_a_cent_is_rounded_only_in_the_total():
    assert Money.of(0.0035 * 10_000, "USD") == Money(3500, "USD")


@pytest.mark.parametrize(
    ("money", "text"),
    [
        (Money(123_456_789, "EUR"), "EUR 1,234,567.89"),
        (Money(0, "EUR"), "EUR 0.00"),
        (Money(-5, "USD"), "USD -0.05"),
        (Money(1200, "JPY"), "JPY 1,200"),
        (Money(1500, "BHD"), "BHD 1.500"),
        (Money(150, ""), "1.50"),
    ],
)
def test_money_is_shown_with_its_currency_and_all_its_decimals(money, text):
    assert str(money) == text
