import re

import pytest

from symreg.notation import number_grammar

PATTERNS = {
    "formula": number_grammar.IN_FORMULA,
    "measurement": number_grammar.IN_MEASUREMENT,
    "table": number_grammar.IN_TABLE,
    "data": number_grammar.IN_DATA,
    "point": number_grammar.in_spreadsheet("."),
    "comma": number_grammar.in_spreadsheet(","),
}


@pytest.mark.parametrize(
    ("digits", "places"),
    [
        ("12", "formula measurement table data point comma"),
        (".5", "formula measurement table data point"),
        ("2.5e-3", "formula measurement table data"),
        ("1,234.5", "formula measurement table point"),
        ("1,234,567", "formula measurement point"),
        ("1.234,5", "comma"),
        ("2,5", "table comma"),
        ("5.", "data point"),
        ("1'234", "point comma"),
        (r"1\,234", "formula"),
        ("1/3", "measurement"),
        ("1,23,456", "point"),
        ("1,23,45", ""),
    ],
)
def test_each_place_accepts_its_own_spellings(digits, places):
    assert [place for place, pattern in PATTERNS.items() if re.fullmatch(pattern, digits)] == places.split()
