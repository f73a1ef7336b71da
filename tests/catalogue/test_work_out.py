"""The search through the catalogue: its answers, its units, and what it refuses."""

import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from symreg import ModelError, SymregError, Unit, UnitError, formulas, work_out
from symreg.catalogue.quantities import QUANTITIES


@pytest.mark.parametrize(
    ("wanted", "givens", "exact"),
    [
        ("adjusted_r_squared", {"sse": 120, "sst": 600, "n": 25, "k": 3}, Fraction(27, 35)),
        ("sst", {"sse": 120, "r_squared": 0.8}, 600),
        ("r_squared", {"F": 12, "n": 25, "k": 3}, Fraction(36, 57)),
        ("n", {"r_squared": 0.8, "adjusted_r_squared": 0.77, "k": 3}, 24),
        ("r", {"r_squared": 0.64, "slope": -2}, Fraction(-4, 5)),
        ("slope", {"x": [1, 2, 3], "y": [1, 2, 2]}, Fraction(1, 2)),
        ("mse", {"sigma": 1.5}, Fraction(9, 4)),
        ("R2", {"SS_reg": 30, "TSS": 40}, Fraction(3, 4)),
        ("F", {"sse_reduced": 100, "sse": 60, "q": 2, "df": 30}, 10),
        ("sample_size", {"sigma": 12, "margin": 2}, 139),  # (1.96 × 6)² is 138.3
    ],
)
def test_an_answer_is_exact(wanted, givens, exact):
    assert work_out(wanted, **givens).expr == exact


def test_a_root_stays_exact_through_a_chain():
    assert work_out("t", slope=3, mse=2, sxx=4).expr == 3 * sympy.sqrt(2)
    assert work_out("F", slope=3, mse=2, sxx=4, n=10).expr == 18


def test_the_chain_is_the_shortest():
    steps = work_out("r_squared", sse=120, sst=600, n=25, k=3, F=28).steps
    assert sum(step.left is not None for step in steps) == 1


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
@pytest.mark.parametrize("pooled", [True, False])
def test_two_means_agree_with_scipy(alternative, pooled):
    ours = work_out("p_value", xbar1=10, xbar2=8, s1=2, s2=3, n1=10, n2=12, pooled=pooled, alternative=alternative)
    theirs = stats.ttest_ind_from_stats(10, 2, 10, 8, 3, 12, equal_var=pooled, alternative=alternative)
    assert float(ours) == pytest.approx(theirs.pvalue, rel=1e-12)


def test_a_known_sigma_takes_z_and_a_sample_deviation_t():
    known, estimated = (work_out("margin", n=16, **{name: 4}) for name in ("sigma", "s_x"))
    assert (float(known), float(estimated)) == pytest.approx((stats.norm.ppf(0.975), stats.t.ppf(0.975, 15)))


def test_a_line_is_assumed_only_where_nothing_says_otherwise():
    line = work_out("df", n=20, slope=2)
    assert (line, line.assumptions) == (18, ("the model is a straight line with an intercept",))
    assert work_out("df", n=20, slope=2, k=3) == 16
    with pytest.raises(ModelError, match="does not follow"):
        work_out("r_squared", r=0.5, n=20, df=16)


@pytest.mark.parametrize(
    ("wanted", "givens", "value", "unit"),
    [
        ("slope", {"r": 0.8, "s_x": "2 hours", "s_y": "10 points"}, 4, "points per hour"),
        ("fitted", {"intercept": "5 dollars", "slope": "2 dollars per hour", "x_0": "30 minutes"}, 6, "dollars"),
        ("z_score", {"x_0": "68 °F", "xbar": "15 °C", "s_x": "9 °F"}, 1, ""),
        ("sigma", {"sse": 36, "df": 4, "units": {"y": "cm"}}, 3, "cm"),
        ("sse", {"r_squared": "75%", "sst": "8 m^2"}, 2, "m^2"),
    ],
)
def test_units_follow_from_the_givens(wanted, givens, value, unit):
    answer = work_out(wanted, **givens)
    assert (answer.expr, answer.unit) == (value, Unit(unit))


@pytest.mark.parametrize(
    "givens",
    [{"xbar": "3 hours", "s_x": "2 kg", "x_0": "1 hour"}, {"xbar": 3, "s_x": "2 hours", "x_0": "30 minutes"}],
)
def test_units_that_disagree_or_are_unclear_are_refused(givens):
    with pytest.raises(UnitError):
        work_out("z_score", **givens)


@pytest.mark.parametrize(
    ("wanted", "givens", "message"),
    [
        ("sigma", {"sse": 120, "n": 25}, "It would with k, .*df"),
        ("r", {"r_squared": 0.64}, "0.8 or -0.8"),
        ("x_0", {"leverage": 0.3, "n": 10, "xbar": 2, "sxx": 5}, "two values"),
        ("r_squared", {"sse": 120, "sst": 600, "ss_regression": 400}, "would make ss_regression 480"),
        ("intercept", {"r": 0.8, "s_x": 2, "s_y": 10, "slope": 5, "xbar": 1, "ybar": 2}, "conflict"),
        ("mse", {"sse": 700, "sst": 600, "df": 3}, "conflict"),
        ("slope", {"sxx": 1, "syy": 1, "sxy": 2}, "conflict"),
        ("mse", {"ssr": 7, "df": 3}, "ss_regression or sse"),
        ("t", {"slope": 2, "mu_0": 1}, "different kinds"),
        ("standard_error", {"mse": 4, "leverage": 0.2}, "mean at this point, or of one observation"),
        ("margin", {"standard_error": 1, "df": 5, "level": 95}, "'95%'"),
        ("df", {"n": 10.5, "k": 1}, "whole number"),
        ("slop", {}, "Did you mean slope"),
    ],
)
def test_a_refusal_names_its_cause(wanted, givens, message):
    with pytest.raises(ModelError, match=message):
        work_out(wanted, **givens)


def test_rounded_output_is_no_conflict():
    """R's summary of mpg ~ wt + hp in mtcars."""
    printed = {"n": 32, "k": 2, "df": 29, "sigma": 2.593, "r_squared": 0.8268, "adjusted_r_squared": 0.8148, "F": 69.21}
    assert float(work_out("sse", **printed)) == pytest.approx(195.05, abs=0.1)


def test_results_and_entries_pickle():
    answer = work_out("confidence_limits", slope=2.5, standard_error=0.8, n=20)
    assert repr(pickle.loads(pickle.dumps(answer)).steps) == repr(answer.steps)
    assert pickle.loads(pickle.dumps(formulas["slope"])).expr == formulas["slope"].expr


NAMES = st.sampled_from(sorted(QUANTITIES))
VALUES = st.sampled_from([0, 1, 2, 5, 30, -1, 0.5, 0.05, -0.3, 1e-9, 1e30, "2 kg", "5%", "x", [1, 2]])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(name for name in formulas if formulas[name].symbols)), st.data())
def test_any_givens_give_a_result_or_one_of_our_errors(entry, data):
    wanted, *others = data.draw(st.permutations(list(formulas[entry].symbols)))
    givens = {name: data.draw(VALUES) for name in (*others, *data.draw(st.lists(NAMES, max_size=2)))}
    try:
        answer = work_out(wanted, **givens)
    except SymregError as error:
        assert error.problem
    else:
        assert repr(answer) and answer.markdown()


def test_a_root_of_givens_in_squared_units_has_the_plain_units():
    assert str(work_out("se_slope", sxx="36 squared hours", mse="9 squared points")) == "0.5 points per hour"
