"""Wide arrays behave as Python's integers do."""

import operator
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symreg import LimitError
from symreg.data.wide import Wide, powers_of_ten

# Carries and overflow happen beside the powers of two at which digits and machine words end.
edges = st.builds(
    lambda sign, bits, offset: sign * (2**bits + offset),
    st.sampled_from([-1, 1]),
    st.sampled_from([0, 20, 31, 40, 60, 61, 62, 63, 64, 80, 200]),
    st.integers(-1, 1),
)
integers = edges | st.integers(-9, 9) | st.integers(-(2**130), 2**130)


def wide(values):
    return Wide.of(np.array(values, dtype=object))


@given(st.lists(integers, min_size=1, max_size=5))
def test_values_come_back_as_they_went_in(values):
    array = wide(values)
    assert list(array.integers()) == [array.item(at) for at in range(len(array))] == values
    assert list(array[1:].integers()) == values[1:]
    assert list(array.over(7)) == [value / 7 for value in values]


@pytest.mark.parametrize("first", [operator.add, operator.mul])
@pytest.mark.parametrize("second", [operator.add, operator.mul])
@given(st.lists(st.tuples(integers, integers), min_size=1, max_size=3), integers)
def test_arithmetic_agrees_with_python(first, second, pairs, constant):
    left, right = map(wide, zip(*pairs, strict=True))
    result = second(first(left, right), Wide.constant(constant))
    expected = [second(first(*pair), constant) for pair in pairs]
    assert list(result.integers()) == expected
    assert list(result.signs()) == [(value > 0) - (value < 0) for value in expected]
    assert result.bound >= max(map(abs, expected))
    assert np.abs(result.digits()).max() <= 2**20


@pytest.mark.parametrize("dtype", [np.int8, np.int32, np.int64, np.uint64])
def test_the_ends_of_a_machine_type_do_not_wrap(dtype):
    ends = [np.iinfo(dtype).min, np.iinfo(dtype).max]
    array = Wide.of(np.array(ends, dtype=dtype))
    assert list((array * array.times(-1)).integers()) == [-(end**2) for end in ends]


def test_a_long_array_converts_to_nearly_the_nearest_floats():
    values = [(-3) ** (k % 90) for k in range(5000)]
    np.testing.assert_allclose(wide(values).over(1000), [value / 1000 for value in values], rtol=1e-15)


def test_growth_is_limited():
    with pytest.raises(LimitError):
        wide([10**4000]) * wide([10**4000])


@pytest.mark.parametrize("bits", [5, 61, 63, 64, 79, 80, 100, 127])
def test_words_in_twos_complement_are_read_whole(bits):
    draw = random.Random(bits)
    values = [-(2**bits), 2**bits - 1, -1, 0, *(draw.randrange(-(2**bits), 2**bits) for _ in range(50))]
    words = np.array([[value >> shift & 2**64 - 1 for value in values] for shift in (0, 64)], dtype=np.uint64)
    whole = Wide.of_words(words)
    assert whole.integers().tolist() == values
    assert whole.extremes() == (min(values), max(values))


@pytest.mark.parametrize("bits", [3, 30, 45, 54, 61, 150])
def test_powers_of_ten_products_and_combinations_are_pythons(bits):
    draw = random.Random(bits)
    parts = [[draw.randrange(-(2**bits), 2**bits) for _ in range(200)] for _ in range(3)]
    wides, factors = [Wide.of(np.array(part, dtype=object)) for part in parts], [-(3**bits), 7, 0]
    assert (wides[0] * wides[1]).integers().tolist() == [a * b for a, b, _ in zip(*parts, strict=True)]
    assert (Wide.constant(-999) * wides[0]).integers().tolist() == [-999 * a for a in parts[0]]
    expected = [factors[0] * a + 7 * b for a, b, _ in zip(*parts, strict=True)]
    assert Wide.combination(wides, factors).integers().tolist() == expected
    for most in (1, 9, 18, 40):
        powers = [draw.randint(0, most) for _ in range(200)]
        expected = [value * 10**power for value, power in zip(parts[0], powers, strict=True)]
        found = wides[0].times_chosen(powers_of_ten(most), np.array(powers), max(map(abs, expected)))
        assert found.integers().tolist() == expected
