"""What the sample company makes, from what, and on which machines."""

from dataclasses import dataclass, field

MOTORS = "Voltmere Motors"
CONTROLS = "Quillon Controls"
STEEL = "Ferrowick Steel"
CASTINGS = "Tarnhold Castings"
FASTENERS = "Rivenby Fasteners"
BEARINGS = "Osmerry Bearings"
MOULDINGS = "Polmarsh Mouldings"
WIRE = "Wexcombe Wire"
FILTERS = "Sedgemere Filters"
COATINGS = "Umberlea Coatings"
PACKAGING = "Cartonvale Packaging"

LEAD_WORKING_DAYS = {
    MOTORS: 30,
    CONTROLS: 20,
    STEEL: 5,
    CASTINGS: 15,
    FASTENERS: 3,
    BEARINGS: 7,
    MOULDINGS: 10,
    WIRE: 8,
    FILTERS: 6,
    COATINGS: 4,
    PACKAGING: 3,
}

# Each work centre's machines and calendar.
CENTRES = {
    "Laser cutting": (1, "Two shifts"),
    "Forming": (2, "Day shift"),
    "Welding": (2, "Day shift"),
    "Powder coating": (1, "Two shifts"),
    "Balancing": (1, "Day shift"),
    "Wiring": (2, "Day shift"),
    "Final assembly": (3, "Day shift"),
    "Test bay": (1, "Two shifts"),
}
CALENDARS = {"Day shift": ("08:00", "16:30"), "Two shifts": ("08:00", "23:00")}

FAMILIES = {"AX": "Axial fan", "PF": "Plug fan", "RF": "Roof fan", "HR": "Heat recovery unit"}
# Each diameter in millimetres, and the watts of its motor.
SIZES = {315: 250, 355: 370, 400: 550, 450: 750, 500: 1100, 560: 1500, 630: 2200, 710: 3000}
DRIVES = {"AC": "three-phase", "EC": "variable speed"}

_CASINGS = {"AX": "Flanged casing", "PF": "Mounting frame", "RF": "Roof cowl", "HR": "Insulated cabinet"}

Step = tuple[str, float, float]  # work centre, minutes to set up, minutes for each unit


@dataclass(frozen=True)
class Bought:
    name: str
    supplier: str
    price: float
    uom: str = "each"
    pack: int = 1


@dataclass(frozen=True)
class Made:
    name: str
    components: dict[str, float]
    steps: list[Step] = field(default_factory=list)  # none: a kit, which is picked and never built


class Catalogue:
    """Each method adds an item with all that it is made from, and gives its number."""

    def __init__(self) -> None:
        self.bought: dict[str, Bought] = {}
        self.made: dict[str, Made] = {}
        self.products = [
            self._product(family, size, drive) for family in FAMILIES for size in SIZES for drive in DRIVES
        ]

    def explode(self, item: str, quantity: float) -> list[tuple[str, float]]:
        """The bought parts in so many of an item."""
        if item in self.bought:
            return [(item, quantity)]
        components = self.made[item].components.items()
        return [part for component, each in components for part in self.explode(component, each * quantity)]

    def _buy(self, item: str, name: str, supplier: str, price: float, uom: str = "each", pack: int = 1) -> str:
        self.bought[item] = Bought(name, supplier, round(price, 2), uom, pack)
        return item

    def _make(self, item: str, name: str, components: dict[str, float], *steps: Step) -> str:
        self.made[item] = Made(name, components, list(steps))
        return item

    def _product(self, family: str, size: int, drive: str) -> str:
        fans = 2 if family == "HR" else 1
        components: dict[str, float] = {
            self._casing(family, size): 1,
            self._impeller(family, size): fans,
            self._drive(size, drive): fans,
            self._fixings(size): 1,
            self._buy(f"CTN-{size}", f"Carton and pallet, size {size}", PACKAGING, size / 45, pack=10): 1,
            self._buy("LBL-RATING", "Rating plate, anodised", FASTENERS, 0.85, pack=100): 1,
        }
        if family == "HR":
            components[self._buy(f"HEX-{size}", f"Counterflow exchanger, size {size}", FILTERS, size / 2.1)] = 1
            components[self._buy(f"FLT-{size}", f"Panel filter ePM1, size {size}", FILTERS, size / 28, pack=6)] = 2
        elif family == "PF":
            components[self._buy(f"INL-{size}", f"Spun inlet cone, {size} mm", CASTINGS, size / 19, pack=5)] = 1
        else:
            components[self._buy(f"GRD-{size}", f"Wire finger guard, {size} mm", WIRE, size / 34, pack=10)] = 1
        steps = ("Final assembly", 20, fans * round(18 + size / 25)), ("Test bay", 10, 12 * fans)
        return self._make(f"{family}-{size}-{drive}", f"{FAMILIES[family]} {size}, {DRIVES[drive]}", components, *steps)

    def _casing(self, family: str, size: int) -> str:
        gauge = 1.5 if size < 450 else 2.0 if size < 630 else 3.0
        sheet = self._buy(f"SHT-GV-{gauge * 10:.0f}", f"Galvanised sheet, {gauge} mm", STEEL, 1.42, "kg", 250)
        colour = {"RF": "7016", "HR": "9002"}.get(family, "7035")
        components: dict[str, float] = {
            sheet: round(size**2 / 30_000 * gauge * (3 if family == "HR" else 1), 1),
            self._buy(f"PWD-{colour}", f"Polyester powder, RAL {colour}", COATINGS, 8.9, "kg", 20): round(
                size / 1500, 2
            ),
            self._buy(f"ARM-{size}", f"Motor support arm, size {size}", WIRE, size / 120, pack=20): 4,
        }
        if family == "HR":
            components[self._buy("INS-MW-30", "Mineral wool slab, 30 mm", FILTERS, 6.4, pack=12)] = size // 100
        steps = (
            ("Laser cutting", 15, 7),
            ("Forming", 25, 12),
            ("Welding", 15, round(size / 24)),
            ("Powder coating", 30, 9),
        )
        return self._make(f"CAS-{family}-{size}", f"{_CASINGS[family]}, size {size}", components, *steps)

    def _impeller(self, family: str, size: int) -> str:
        bore = _shaft(size)
        hub = self._buy(f"HUB-{size}", f"Cast hub for {size} mm, bore {bore}", CASTINGS, size / 24, pack=10)
        bush = self._buy(f"BSH-{bore}", f"Taper bush, {bore} mm", BEARINGS, bore / 4.5, pack=10)
        balancing = ("Balancing", 15, 11)
        if family == "AX":
            blade = self._buy(f"BLD-{size}", f"Aerofoil blade, glass-filled, {size} mm", MOULDINGS, size / 130, pack=50)
            return self._make(f"IMP-AX-{size}", f"Axial impeller, {size} mm", {hub: 1, bush: 1, blade: 7}, balancing)
        sheet = self._buy("SHT-AL-20", "Aluminium sheet 5754, 2.0 mm", STEEL, 5.1, "kg", 100)
        components = {hub: 1, bush: 1, sheet: round(size**2 / 70_000, 1)}
        steps = ("Laser cutting", 15, 5), ("Forming", 20, 8), ("Welding", 15, 14), balancing
        return self._make(f"IMP-BC-{size}", f"Backward-curved impeller, {size} mm", components, *steps)

    def _drive(self, size: int, drive: str) -> str:
        watts, shaft = SIZES[size], _shaft(size)
        power = f"{watts / 1000:g} kW"
        price = (62 + watts / 14) * (2.1 if drive == "EC" else 1)
        components: dict[str, float] = {
            self._buy(f"MTR-{drive}-{watts}", f"{drive} motor, {power}, IP55", MOTORS, price, pack=2): 1,
            self._buy(f"AVM-{shaft}", f"Anti-vibration mount, {shaft * 2} Shore", BEARINGS, shaft / 11, pack=40): 4,
            self._buy("CBL-4G15", "Screened cable 4G1.5", WIRE, 1.95, "m", 100): 1.5,
            self._buy("GLD-M20", "Cable gland M20, nylon", MOULDINGS, 0.42, pack=100): 2,
        }
        if drive == "EC":
            components[self._control_box(watts)] = 1
        else:
            components[self._buy("ISO-16A", "Rotary isolator, 16 A", CONTROLS, 11.8, pack=10)] = 1
        return self._make(f"DRV-{drive}-{watts}", f"{drive} drive unit, {power}", components, ("Wiring", 10, 16))

    def _control_box(self, watts: int) -> str:
        amps = 4 if watts < 750 else 8 if watts < 2200 else 12
        components: dict[str, float] = {
            self._buy(f"PCB-SC-{amps}", f"Speed controller board, {amps} A", CONTROLS, 31 + 4 * amps, pack=5): 1,
            self._buy("SNS-DP-500", "Pressure sensor, 500 Pa", CONTROLS, 17.6, pack=10): 1,
            self._buy("ENC-IP65", "Enclosure, polycarbonate, IP65", MOULDINGS, 7.3, pack=20): 1,
            self._buy("TRM-25", "Spring terminal, 2.5 mm²", WIRE, 0.38, pack=100): 8,
        }
        return self._make(f"CBX-{amps}", f"Control box, {amps} A", components, ("Wiring", 15, 20))

    def _fixings(self, size: int) -> str:
        thread = "M6" if size < 450 else "M8" if size < 630 else "M10"
        kinds = {"BLT": ("Hex bolt", 0.16, 12), "NUT": ("Lock nut", 0.07, 12), "WSH": ("Washer", 0.03, 24)}
        components: dict[str, float] = {
            self._buy(f"{code}-{thread}", f"{name} {thread}, stainless", FASTENERS, price, pack=500): count
            for code, (name, price, count) in kinds.items()
        }
        return self._make(f"KIT-{thread}", f"Fixing kit {thread}", components)


def _shaft(size: int) -> int:
    return 14 if size < 400 else 19 if size < 500 else 24 if size < 630 else 28
