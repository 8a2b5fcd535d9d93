"""What a name that a person typed stands for in a plant: a purchase order, a supplier or an item."""

from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from andon.base.columns import Flags, Texts
from andon.base.errors import Fault
from andon.desks.supply.plant.model import Plant

_MOST_SUGGESTED = 5


class Named(NamedTuple):
    lines: Flags  # the purchase order's, or the open ones of the supplier or item
    suppliers: Flags
    items: Flags


def find(plant: Plant, name: str) -> Named | None:
    """An exact match wins over one in another letter case, and then the first of `_names` that has one."""
    orders, columns = plant.purchase_orders, _names(plant)
    for spelling in (str, str.casefold):
        for position, texts in enumerate(columns):
            wanted, found = spelling(name.strip()), [np.zeros(len(each), dtype=bool) for each in columns]
            found[position] |= np.array([spelling(text) == wanted != "" for text in texts.tolist()], dtype=bool)
            if found[position].any():
                lines, suppliers, items = found[0], found[1] | found[2], found[3] | found[4]
                theirs = np.isin(orders.supplier, np.flatnonzero(suppliers)) | items[orders.item]
                return Named(lines | theirs, suppliers, items)
    return None


def unknown(plant: Plant, name: str) -> Fault:
    """People know a part or a firm by a word of its name, so names that hold it are suggested first."""
    known = {text.casefold(): text for texts in _names(plant) for text in texts.tolist() if text}
    typed = name.strip().casefold()
    near = sorted((each for each in known if typed in each), key=len) or get_close_matches(typed, known)
    shown = [repr(known[each]) for each in near[:_MOST_SUGGESTED]]
    rest = [f"one of {len(near) - len(shown):,} more"] * (len(near) > len(shown))
    fix = f"Did you mean {' or '.join(shown + rest)}?" if near else None
    return Fault("is not an open purchase order, a supplier or an item of this plant", value=name, fix=fix)


def _names(plant: Plant) -> tuple[Texts, ...]:
    return plant.purchase_orders.po, plant.suppliers.id, plant.suppliers.name, plant.items.id, plant.items.name
