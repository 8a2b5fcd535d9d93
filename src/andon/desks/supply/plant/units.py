"""Units of measure. An item is counted in whole units unless its unit is one of these."""

from andon.base.tables.specs import name_key

# Each group spells one unit.
_MEASURES = """
kg kgm kilo kilogram kilogramme kilogramm; g gr gram gramme gramm; mg milligram; t ton tonne metricton;
lb pound; oz ounce;
l lt ltr litre liter; ml millilitre milliliter; cl centilitre centiliter; dl decilitre; hl hectolitre;
gal gallon galus usgallon gallonliquidus; gallonuk; qt quart qtus; pt pint; floz fluidounce flozus fluidounceus;
m mtr metre meter lm lfm linearmetre linearmeter runningmetre runningmeter; dm decimetre decimeter;
cm centimetre centimeter zentimeter; mm millimetre millimeter; km kilometre kilometer;
in inch; ft foot feet lf linearfoot linearfeet; yd yard; mi mile;
m2 sqm qm squaremetre squaremeter quadratmeter; cm2 squarecentimetre squarecentimeter; mm2;
ft2 sqft squarefoot squarefeet; in2 sqin squareinch; yd2 sqyd squareyard;
m3 cbm cubicmetre cubicmeter kubikmeter; dm3; cm3 cc ccm cubiccentimetre cubiccentimeter;
ft3 cuft cubicfoot cubicfeet; in3 cubicinch; yd3 cubicyard; bf boardfoot boardfeet;
h hr hour stunde stunden; min minute; day tag; kwh kilowatthour
"""
_EACH = ("", "each", "ea", "unit", "pc", "piece", "no", "stk", "stück", "einheit", "einheiten")
_UNITS = {name: group.split()[0] for group in _MEASURES.split(";") for name in group.split()} | dict.fromkeys(
    _EACH, "each"
)
_MEASURE_NAMES = frozenset(_UNITS.values()) - {"each"}


def unit_name(uom: str) -> str:
    """One name for all the spellings of a unit."""
    key = name_key(uom)
    singular = key.removesuffix("es") if key.endswith(("xes", "ches")) else key.removesuffix("s") or key
    return _UNITS.get(key) or _UNITS.get(singular, singular)


def is_measure(uom: str) -> bool:
    return unit_name(uom) in _MEASURE_NAMES
