"""The sizes that are known without loading Pint are Pint's."""

import subprocess
import sys
from fractions import Fraction

import pint
import pytest

from symreg.units import pint_units, vocabulary


@pytest.fixture(scope="module")
def registry():
    return pint.UnitRegistry(non_int_type=Fraction)


def test_everyday_sizes_are_those_of_pint(registry):
    for name, size in pint_units.SIZES.items():
        factor, base = registry.get_base_units(name, check_nonmult=False)
        assert (size.scale, dict(size.atoms)) == (factor, dict((1 * base).unit_items())), name


def test_the_zero_of_each_temperature_is_that_of_pint(registry):
    zeros = {name: registry.Quantity(Fraction(0), name).to("kelvin").magnitude for name in vocabulary.TEMPERATURES}
    assert zeros == pint_units.ZEROS_IN_KELVIN


def test_no_physical_unit_alone_is_a_number():
    assert [name for name in vocabulary.PHYSICAL if not pint_units._in_base_units(name).atoms] == []


def test_deriving_with_everyday_units_or_no_conversion_loads_no_pint_numpy_or_catalogue():
    program = (
        "import sys; from symreg.cli import main;"
        "main(['derive', 'y = 2 + 3x + x^2', '--unit', 'y=mmHg', '--unit', 'x=hours', '--at', 'x=30 minutes']);"
        "print(sorted({'pint', 'numpy', 'symreg.catalogue.entries'} & sys.modules.keys()))"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "3.75 mmHg" in printed
    assert printed.endswith("[]\n")
