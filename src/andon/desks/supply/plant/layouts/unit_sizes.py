"""How many of one unit make another, from the layout's standard units and the exported ones."""

from collections.abc import Iterator

from andon.desks.supply.plant.layouts.exported import Exported
from andon.desks.supply.plant.units import unit_name


class UnitSizes:
    def __init__(self, exported: Exported) -> None:
        self._sizes: dict[str, tuple[str, float]] = {}  # each unit's family, and its size within it
        # What comes first prevails, and a site may have changed a standard unit.
        for unit, size, base in (*_exported(exported), *_standard(exported)):
            self._join(unit_name(unit), size, unit_name(base))

    def ratio(self, unit: str, stock_unit: str) -> float | None:
        """The stock units in one `unit`."""
        (family, size), (stock_family, stock_size) = self._of(unit_name(unit)), self._of(unit_name(stock_unit))
        # An export gives a dozen as 1 / 0.08333333333333333.
        return float(f"{size / stock_size:.12g}") if family == stock_family else None

    def _of(self, name: str) -> tuple[str, float]:
        return self._sizes.setdefault(name, (name, 1.0))

    def _join(self, unit: str, size: float, base: str) -> None:
        (old, own_size), (new, base_size) = self._of(unit), self._of(base)
        if old != new:
            scale = size * base_size / own_size
            self._sizes |= {name: (new, n * scale) for name, (family, n) in self._sizes.items() if family == old}


def _exported(exported: Exported) -> Iterator[tuple[str, float, str]]:
    for unit, base, size, inverse, kind in (
        exported["units"].select("uom", "base", "size", "inverse_size", "type").rows()
    ):
        if not size and inverse:
            # Odoo shows the ratio of a bigger unit either way up, depending on the field.
            size = max(inverse, 1 / inverse) if kind == "bigger" else 1 / inverse
        if unit and base and size:
            yield unit, size, base


def _standard(exported: Exported) -> Iterator[tuple[str, float, str]]:
    for base, sizes in exported.layout.data.get("units", {}).items():
        for unit, size in {base: 1, **sizes}.items():
            yield from ((spelling, size, base) for spelling in exported.layout.spellings(unit))
