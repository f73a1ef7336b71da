"""Φ and φ are the standard normal's functions, unless the text means something else by them."""

import pytest

from symreg import check
from symreg.manuscripts.manuscript import check_file


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ("Φ(-x) = 1 - Φ(x)", "exact"),
        ("Φ(a - b) + Φ(b - a) = 1", "exact"),
        ("Φ'(x) = φ(x)", "exact"),
        ("d/dx Φ(a + b x) = b φ(a + b x)", "exact"),
        ("d/dx φ(x) = -x φ(x)", "exact"),
        ("Φ^{-1}(1 - p) = -Φ^{-1}(p)", "exact"),
        ("Φ(1.96) = 0.975", "rounded"),
        ("Φ(-10) = 7.6199 × 10^(-24)", "rounded"),
        ("Φ^{-1}(0.975) = 1.959963985", "rounded"),
        ("2 φ(0) = 0.7979", "rounded"),
        ("Φ(-x) = Φ(x)", "wrong"),
        ("Φ(1.96) = 0.95", "wrong"),
        ("d/dx Φ(2x) = φ(2x)", "wrong"),
    ],
)
def test_the_checker_knows_the_normal_distribution(step, verdict):
    assert check(step).verdict == verdict


@pytest.mark.parametrize("step", ["φ_j(-x) = φ_j(x)", "Φ(L) = 1 - φ L", "φ(0) = 1", "Φ(x) = x^2", "Φ_1(0) = 0.5"])
def test_other_uses_of_the_letters_are_left_alone(step):
    assert check(step).verdict == "unchecked"


def test_a_definition_replaces_the_normal_distribution():
    assert check("Φ(2) = 4", given="Φ(x) = x^2").verdict == "exact"
    assert check("Φ(-x) = 1 - Φ(x)", given="Φ(x) = x^2").verdict == "wrong"


def test_a_manuscript_follows_a_derivative_through_its_definitions(tmp_path):
    rows = r"p_i &= \Phi(b x_i) \\ \ell &= \sum_i \log(p_i) \\ \frac{d\ell}{db} &= \sum_i x_i \phi(b x_i)/p_i"
    (path := tmp_path / "probit.md").write_text(f"$$\\begin{{aligned}} {rows} \\end{{aligned}}$$\n")
    assert [placed.step.verdict for placed in check_file(path).steps] == ["exact"]
