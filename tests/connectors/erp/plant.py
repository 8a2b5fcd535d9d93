"""The small plant that every ERP is given. A pump takes a controller and 250 g of resin, and 6 of 12 are short."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

COMPANY, ZONE = "Pump Works", "Europe/Berlin"
SLOW, QUICK = "Slow Parts", "Quick & Söhne"
EUROS_PER_DOLLAR = 0.8
STOCK = {"CTRL": 6, "RESIN": 100.25}
# Supplier, item, days, price, currency, and whether it is sold by the dozen.
OFFERS = (
    (SLOW, "CTRL", 30, 30, "EUR", False),
    (QUICK, "CTRL", 2, 600, "USD", True),
    (SLOW, "RESIN", 5, 1.125, "EUR", False),
    (QUICK, "BOLT", 2, 3, "USD", True),
)
UNITS = {"PUMP": "each", "CTRL": "each", "BOLT": "each", "RESIN": "kg"}
PUMPS, DUE_DAYS = 12, 14
ON_ORDER, ON_ORDER_DAYS = 8, 25


def day(days=0):
    return datetime.now(ZoneInfo(ZONE)).date() + timedelta(days)
