"""Converting units, by pint."""

from pint import PintError, UnitRegistry

_REGISTRY = UnitRegistry()
_SIGNIFICANT = 9  # digits, so that rounding in a conversion is no difference


def in_base_units(value: float, unit: str) -> tuple[float, str]:
    """A unit that pint cannot convert is its own base unit."""
    try:
        base = _REGISTRY.Quantity(value, unit).to_base_units()
    except (PintError, OverflowError):
        return value, unit
    return float(f"{base.magnitude:.{_SIGNIFICANT}g}"), str(base.units)
